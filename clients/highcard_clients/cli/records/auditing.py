"""The work of `audit`."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, aclosing, suppress
from pathlib import Path

import msgspec

from highcard.errors import BadInput
from highcard.record.audit import Report
from highcard.record.receipts import RECEIPTS_FOLDER, Note, parse_notes
from highcard.record.recorder import is_game_id
from highcard.system.home import data_folder
from highcard_clients.cli.output import note, result
from highcard_clients.cli.records.files import read_file
from highcard_clients.cli.records.places import Place
from highcard_clients.cli.records.printing import print_json_lines
from highcard_clients.cli.records.reports import Tally, failure_line, report_text


class Evidence:
    """The keys that were pinned, and a file of receipts or a folder with a file for each game."""

    def __init__(self, keys: Collection[str], receipts: Path | None, max_bytes: int) -> None:
        self.keys = keys
        self.receipts = receipts
        self._max_bytes = max_bytes
        self._folder = receipts if receipts and receipts.is_dir() else None
        self._by_game: dict[str, list[Note]] = defaultdict(list)
        if receipts and not self._folder:
            for kept in read_file(str(receipts), max_bytes, parse_notes):
                self._by_game[kept.game].append(kept)

    def notes(self, game_id: str) -> Sequence[Note]:
        if path := self._folder and _receipts_in(self._folder, game_id):
            return read_file(str(path), self._max_bytes, parse_notes)
        return self._by_game.get(game_id, ())


def audit_one(place: Place, game: str, evidence: Evidence, *, as_json: bool) -> bool:
    async def audited() -> Report:
        async with place.source_of(game) as source:
            return await source.audit(await source.find(game), evidence)

    report = asyncio.run(audited())
    if evidence.receipts and report.ok and not _used_receipts(report):
        raise BadInput(f"{evidence.receipts} holds no receipts of game {report.game}")
    with _even_if_unread():
        if as_json:
            _print_json(report)
        else:
            result(report_text(report))
    kept = _receipts_in(data_folder() / RECEIPTS_FOLDER, report.game)
    if kept and not evidence.receipts:
        note(f"You played in this game. To hold the server to your receipts: --receipts {kept}")
    return report.ok


def audit_all(place: Place, evidence: Evidence, jobs: int | None, *, as_json: bool) -> bool:
    from highcard_clients.cli.progress import progress_bar

    tally = Tally()

    async def audit_each() -> None:
        async with (
            place.library() as library,
            aclosing(library.audit_all(evidence, jobs)) as reports,
        ):
            with progress_bar("Auditing", await library.count()) as bar:
                async for report in reports:
                    tally.add(report)
                    if as_json:
                        with bar.aside(), _even_if_unread():
                            _print_json(report)
                    elif not report.ok:
                        with bar.aside(), _even_if_unread():
                            result(failure_line(report))
                    bar.advance()

    asyncio.run(audit_each())
    if as_json:
        note(tally.verdict())
    else:
        with _even_if_unread():
            result(tally.text())
    if evidence.receipts and not tally.has_run("receipts"):
        note(f"warning: {evidence.receipts} holds no receipts of these games")
    return not tally.failed


def _even_if_unread() -> AbstractContextManager[None]:
    """A closed pipe ends a command with success, but an audit must go on to its true verdict."""
    return suppress(SystemExit)


def _used_receipts(report: Report) -> bool:
    return any(check.name == "receipts" for check in report.checks)


def _print_json(report: Report) -> None:
    print_json_lines([msgspec.json.encode(report.as_json())])


def _receipts_in(folder: Path, game_id: str | None) -> Path | None:
    # The id comes from the log under audit, and must not be able to name another path.
    path = folder / f"{game_id}.jsonl"
    return path if is_game_id(game_id) and path.is_file() else None
