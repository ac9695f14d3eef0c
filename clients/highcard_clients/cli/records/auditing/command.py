"""What `audit` prints, and its exit status."""

import asyncio
import os.path
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, closing, suppress
from itertools import chain, islice
from typing import Any

import msgspec

from highcard.audit import Report
from highcard.errors import BadInput, Refusal, Withdrawn
from highcard.game.receipts import RECEIPTS_FOLDER
from highcard.ledger.report import LedgerReport
from highcard.streams.finding import whole_id
from highcard.streams.report import Check
from highcard.system.home import data_folder
from highcard.system.progress import Bar, progress_bar
from highcard.tournaments.audit import TournamentReport
from highcard_clients.cli.output import command_line, note, print_json_lines, result
from highcard_clients.cli.records.archive_files import ArchiveFiles
from highcard_clients.cli.records.auditing.in_files import Audited, audit_files
from highcard_clients.cli.records.auditing.reports import Tally, failure_line, report_text
from highcard_clients.cli.records.evidence import Evidence, receipts_in
from highcard_clients.cli.records.places import Place, game_or_tournament, is_file


def audit_named(
    place: Place, names: Sequence[str], evidence: Evidence, jobs: int | None, *, as_json: bool
) -> int:
    if len(names) == 1 and not is_file(names[0]):
        return _print_one(asyncio.run(_audit_kept(place, names[0], evidence)), evidence, as_json)
    if any(name == "last" or whole_id(name) for name in names if not is_file(name)):
        raise BadInput("give one game, or --all, or files and folders")
    with (
        ArchiveFiles(names, place.max_bytes) as files,
        closing(audit_files(files, evidence, jobs)) as everything,
    ):
        findings = (one for one in everything if isinstance(one, BadInput) or not one.in_tournament)
        with progress_bar("Auditing", None, wanted=files.rough_count() > 500):
            first = list(islice(findings, 2))
        if len(first) == len(names) == 1 and not os.path.isdir(names[0]):  # noqa: PTH112
            if isinstance(first[0], BadInput):
                raise first[0]
            return _print_one(first[0].report, evidence, as_json)
        if evidence.proof:
            raise BadInput("--proof goes with one game's archive, or with --all")
        with progress_bar("Auditing", files.count() if sys.stderr.isatty() else None) as bar:
            tally = _tally_files(chain(first, findings), bar, as_json)
    return _conclude(tally, evidence, as_json)


def audit_all(place: Place, evidence: Evidence, jobs: int | None, *, as_json: bool) -> int:
    tally = Tally()

    async def audit_each() -> None:
        async with (
            place.library() as library,
            library.auditor(evidence).everything(jobs) as (total, reports),
        ):
            with progress_bar("Auditing", total) as bar:
                async for report in reports:
                    if isinstance(report, LedgerReport):
                        tally.ledger = report
                    else:
                        _count(tally, report, None, bar, as_json)

    asyncio.run(audit_each())
    return _conclude(tally, evidence, as_json)


async def _audit_kept(place: Place, text: str, evidence: Evidence) -> Report:
    async with place.of(text).library() as library:
        auditor, game_id = library.auditor(evidence), whole_id(text)

        async def game() -> Report:
            return await auditor.game(game_id or await library.find(text))

        try:
            return await game_or_tournament(text, game, lambda: auditor.tournament(text))
        except Refusal as refusal:
            is_gone = refusal.code == "unknown_game" and not isinstance(refusal, Withdrawn)
            if not (is_gone and game_id and (gone := evidence.of_absent(game_id))):
                raise
            return Report(game_id, 0, False, None, False, [gone], [], None)


def _print_one(report: Report, evidence: Evidence, as_json: bool) -> int:
    used_receipts = any(check.name == "receipts" for check in report.checks)
    if evidence.receipts and report.ok and not used_receipts:
        if isinstance(report, TournamentReport):
            raise BadInput("--receipts goes with a game, many games or --all, not a tournament")
        raise BadInput(f"{evidence.receipts} holds no receipts of game {report.game}")
    with _even_if_unread():
        if as_json:
            _print_json(report.as_json())
        else:
            result(report_text(report))
    kept = receipts_in(data_folder() / RECEIPTS_FOLDER, report.game)
    if kept and not evidence.receipts:
        flag = command_line("--receipts", str(kept))
        note(f"You played in this game. To hold the server to your receipts: {flag}")
    return 0 if report.ok else 1


def _tally_files(findings: Iterable[Audited | BadInput], bar: Bar, as_json: bool) -> Tally:
    tally = Tally()
    for finding in findings:
        if isinstance(finding, Audited):
            _count(tally, finding.report, finding.place, bar, as_json)
            continue
        tally.unreadable += 1
        with bar.aside():
            note(str(finding))
        bar.advance()
    return tally


def _count(tally: Tally, report: Report, place: str | None, bar: Bar, as_json: bool) -> None:
    tally.add(report)
    if as_json:
        with bar.aside(), _even_if_unread():
            _print_json(report.as_json() | ({"file": place} if place else {}))
    elif not report.ok:
        with bar.aside(), _even_if_unread():
            result(failure_line(report, place))
    bar.advance()


def _conclude(tally: Tally, evidence: Evidence, as_json: bool) -> int:
    ledger = tally.ledger
    with _even_if_unread():
        if not as_json:
            result(tally.text())
        # Programs take each line for a game's, so the ledger has one only if it must be seen.
        elif ledger and not ledger.ok:
            failure = Report(None, 0, False, None, False, ledger.checks(), [], None)
            _print_json(failure.as_json() | {"ledger": ledger.as_json()})
    if as_json:
        remarks: list[Check] = ledger.checks() if ledger else []
        note("\n".join([*(f"ledger: {check}" for check in remarks), tally.verdict()]))
    if evidence.receipts and not (tally.has_run("receipts") or tally.failed):
        note(f"warning: {evidence.receipts} holds no receipts of these games")
    return 1 if tally.failed else 2 if tally.unreadable else 0


def _even_if_unread() -> AbstractContextManager[None]:
    """A closed pipe ends a command with success, but an audit must go on to its true verdict."""
    return suppress(SystemExit)


def _print_json(fields: dict[str, Any]) -> None:
    print_json_lines([msgspec.json.encode(fields)])
