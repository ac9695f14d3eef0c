"""A player's receipts file, and holding an ended game to it."""

import os
from contextlib import suppress

from highcard.errors import BadInput, HighcardError
from highcard.game.receipts import (
    COPY_SUFFIX,
    RECEIPTS_FOLDER,
    Note,
    Seated,
    Unfinished,
    note_line,
    parse_notes,
)
from highcard.rulesets.catalog import Catalog
from highcard.rulesets.formats import parse_archive
from highcard.streams.report import Report, unreadable
from highcard.system.files import replace_file, sync
from highcard.system.shell import command_line
from highcard_clients.sdk.errors import UnfairGame
from highcard_clients.sdk.private_files import private_path


class ReceiptsFile:
    def __init__(self, game_id: str) -> None:
        self._game_id = game_id
        self._path = private_path(RECEIPTS_FOLDER, f"{game_id}.jsonl")
        self._copy = self._path.with_name(f"{game_id}{COPY_SUFFIX}")
        # The seats whose plays it held when it was opened.
        self.earlier_seats: set[int] = set()
        # The seats that another device may have played too.
        self.shared_seats: set[int] = set()
        # A file that cannot be read is left as it is, and reported when the game is checked.
        with suppress(FileNotFoundError, BadInput):
            self._resume()

    def write(self, note: Note) -> None:
        # One appending write, since players who share a data folder share the file.
        with open(self._path, "ab", buffering=0, opener=_private) as file:
            file.write(note_line(note))

    def check(self, archive: bytes, server_key: str, rulesets: Catalog) -> Report:
        """Audit the game, and compare it with what this player sent and was told."""
        # Imported here, since most clients never hold a seat to the end.
        from highcard.audit import audit

        try:
            notes = parse_notes(self._path.read_bytes())
        except BadInput as error:
            raise HighcardError(f"the game cannot be checked: in {self._path}, {error}") from None
        # It is this note that says that the seat did nothing but what the file holds.
        notes = [n for n in notes if not (isinstance(n, Seated) and n.seat in self.shared_seats)]
        try:
            report = audit(parse_archive(archive), notes=notes, rulesets=rulesets)
        except BadInput as error:
            report = unreadable(self._game_id, str(error))
        if report.ok:
            return report
        fault = f"game {self._game_id} fails its audit: {report.failure}"
        raise self.unfair(fault, archive, str(self._copy), "--key", server_key)

    def unfair(self, fault: str, archive: bytes, *audited: str) -> UnfairGame:
        """Keep the game as it was sent, since its server can hide it, and say what to audit."""
        try:
            sync(self._path)
            if not self._copy.exists():
                replace_file(self._copy, archive + b"\n")
        except OSError as error:
            return UnfairGame(f"{fault}. The game could not be saved: {error}")
        command = command_line("highcard", "audit", *audited, "--receipts", str(self._path))
        return UnfairGame(
            f"{fault}. The game is saved in {self._copy}. To show the fault: {command}"
        )

    def _resume(self) -> None:
        """Make the file one that notes can be added to, if it was torn or saved by an editor."""
        found = self._path.read_bytes()
        notes = [note for note in parse_notes(found) if not isinstance(note, Unfinished)]
        self.earlier_seats = {note.seat for note in notes if isinstance(note, Seated)}
        if (plain := b"".join(map(note_line, notes))) != found:
            replace_file(self._path, plain)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
