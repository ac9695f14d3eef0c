"""`db prune`: games go into an archive file, and only then out of the database."""

import gzip
import hashlib
from pathlib import Path
from typing import IO

from highcard.audit import audit
from highcard.errors import CorruptGame, HighcardError
from highcard.protocol.summary import Summary
from highcard.store import pruning
from highcard.store.drafts import new_file
from highcard.store.opening import open_store
from highcard.store.store import Store
from highcard.store.stored import StoredGame
from highcard.streams.archive import parse_archive
from highcard.streams.log import read_game
from highcard.system.progress import progress_bar
from highcard.text.moments import moment
from highcard.text.wording import counted
from highcard_clients.cli.database.upkeep import fail_on
from highcard_clients.cli.output import note, result


class _Archive:
    """Takes the games that pass their audit, and knows what the file must hold."""

    def __init__(self, file: IO[bytes] | gzip.GzipFile) -> None:
        self.ids: list[str] = []
        self.problems: list[str] = []
        self.digest = hashlib.sha256()
        self._file = file

    def add(self, game: StoredGame) -> None:
        game_id = game.raw.id
        try:
            log = read_game(game.raw)
        except CorruptGame as damage:
            self.problems.append(damage.message)
            return
        data = b"\n".join(log.lines()) + b"\n"
        report = audit(parse_archive(data))
        if report.ok:
            self._file.write(data)
            self.digest.update(data)
            self.ids.append(game_id)
        else:
            self.problems.append(f"game {game_id} fails its audit: {report.failure}")


async def prune(db: str | None, before: str, path: Path, *, bots_only: bool) -> None:
    until, opener = moment(before), gzip.open if path.suffix == ".gz" else open
    async with open_store(db, write=True, create=False) as store:
        with new_file(path, "db prune") as draft, opener(draft, "wb") as file:
            archive = _Archive(file)
            spared = await _fill(archive, store, until, bots_only=bots_only)
        with opener(path, "rb") as file:
            if hashlib.file_digest(file, "sha256").digest() != archive.digest.digest():
                raise HighcardError(f"{path} does not read back as written; nothing was pruned")
        if archive.ids:
            pruned = await _delete(store, archive.ids)
            result(f"Pruned {counted(pruned, 'game')} into {path}.\n")
            note("`highcard import` brings them back. Their space is used again for new games.")
        else:
            path.unlink()
            result(f"No game that ended before {before} can be pruned, so no file was written.\n")
    if spared:
        note(f"Kept {counted(spared, 'game')} that ratings or tournaments rest on.")
    fail_on(archive.problems)


async def _fill(archive: _Archive, store: Store, until: str, *, bots_only: bool) -> int:
    def is_wanted(game: Summary) -> bool:
        return not bots_only or bool(game.players and all(seat.bot for seat in game.players))

    spared = 0
    with progress_bar("Archiving", None) as bar:
        async for choice in pruning.choose(store, is_wanted, until):
            for game in (await store.fetch(choice.ids)).values():
                archive.add(game)
            spared += choice.spared
            bar.advance(len(choice.ids))
    return spared


async def _delete(store: Store, ids: list[str]) -> int:
    with progress_bar("Deleting", len(ids)) as bar:
        return await pruning.delete(store, ids, bar.advance)
