"""`audit`: what it prints, and its exit status."""

import asyncio
import os
from collections.abc import (
    Sequence,
)
from contextlib import AbstractContextManager, aclosing, suppress
from pathlib import Path
from typing import Annotated, Any, Final

import msgspec
import typer

from highcard.audit import Report
from highcard.errors import BadInput
from highcard.game.receipts import RECEIPTS_FOLDER
from highcard.ledger.report import LedgerReport
from highcard.services.audit import Audited, audit_all, audit_one
from highcard.services.evidence import Evidence, receipts_in
from highcard.services.source import Source
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard.streams.finding import whole_id
from highcard.streams.report import Check
from highcard.system.collector import collect_rarely
from highcard.system.home import data_folder
from highcard.system.shell import command_line
from highcard.tournaments.audit import TournamentReport
from highcard_clients.cli.audit_text import AuditCounts, failure_line, report_text
from highcard_clients.cli.opening import Place, is_file
from highcard_clients.cli.options import (
    GAME_HELP,
    PATHS_HELP,
    Db,
    Json,
    Keys,
    MaxBytes,
    RulesetFiles,
    Server,
)
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.progress import ProgressBar

app = typer.Typer()

_WORTH_A_BAR: Final = 500


@app.command()
def audit(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAME | PATH...]", help=f"{GAME_HELP}, or a tournament's; or {PATHS_HELP}."
        ),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Audit every game and tournament, and the ledger.")
    ] = False,
    keys: Keys = None,
    rulesets: RulesetFiles = None,
    receipts: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A player's receipts: a file, or a folder of them."),
    ] = None,
    proof: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A game's proof: check that it is in the ledger."),
    ] = None,
    checkpoint: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="With --all: an earlier checkpoint that must still hold."
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=60,
            metavar="N",
            help="Processes that share the work. [default: up to one a CPU]",
        ),
    ] = None,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Verify a game: its chain and seal, the shuffle, and every deal, play and score."""
    if everything == bool(names):
        raise BadInput("give a game or --all" + (", not both" if everything else ""))
    if checkpoint and not everything:
        raise BadInput("--checkpoint goes with --all; for one game, give its --proof")
    if checkpoint and proof:
        raise BadInput("give --checkpoint or --proof, not both: a proof holds a checkpoint")
    names = names or []
    if names[1:] and any(name == "last" or whole_id(name) for name in names if not is_file(name)):
        raise BadInput("give one game, or --all, or files and folders")
    evidence = Evidence(keys or [], receipts, proof, checkpoint, max_bytes, rulesets or [])

    async def run() -> int:
        async with Place(db, server, max_bytes).source(*names) as source:
            collect_rarely()
            if len(names) == 1 and not is_file(names[0]):
                return _print_one(await audit_one(source, names[0], evidence), evidence, as_json)
            return await _print_many(source, names, evidence, jobs, as_json)

    raise typer.Exit(asyncio.run(run()))


async def _print_many(
    source: Source, names: Sequence[str], evidence: Evidence, jobs: int | None, as_json: bool
) -> int:
    """One file that turns out to hold one record gets that record's whole report."""
    counts, held = AuditCounts(), list[Audited | BadInput]()
    may_be_one = len(names) == 1 and not os.path.isdir(names[0])  # noqa: PTH112
    with ProgressBar(wanted=not may_be_one or await source.count() > _WORTH_A_BAR) as bar:
        async with aclosing(audit_all(source, evidence, jobs, bar)) as findings:
            async for finding in findings:
                if isinstance(finding, LedgerReport):
                    counts.ledger = finding
                elif isinstance(finding, BadInput) or not finding.in_tournament:
                    held.append(finding)
                may_be_one = may_be_one and len(held) < 2
                if names and evidence.proof and not may_be_one:
                    raise BadInput("--proof goes with one game's archive, or with --all")
                while held and not may_be_one:
                    _count(counts, held.pop(0), bar, as_json)
    for only in held:
        if isinstance(only, BadInput):
            raise only
        return _print_one(only.report, evidence, as_json)
    return _conclude(counts, evidence, as_json)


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


def _count(
    counts: AuditCounts, finding: Audited | BadInput, bar: ProgressBar, as_json: bool
) -> None:
    if isinstance(finding, BadInput):
        counts.unreadable += 1
        with bar.aside():
            note(str(finding))
        return
    report, place = finding.report, finding.place
    counts.add(report)
    if as_json:
        with bar.aside(), _even_if_unread():
            _print_json(report.as_json() | ({"file": place} if place else {}))
    elif not report.ok:
        with bar.aside(), _even_if_unread():
            result(failure_line(report, place))


def _conclude(counts: AuditCounts, evidence: Evidence, as_json: bool) -> int:
    ledger = counts.ledger
    with _even_if_unread():
        if not as_json:
            result(counts.text())
        # Programs take each line for a game's, so the ledger has one only if it must be seen.
        elif ledger and not ledger.ok:
            failure = Report(None, 0, False, None, False, ledger.checks(), [], None)
            _print_json(failure.as_json() | {"ledger": ledger.as_json()})
    if as_json:
        remarks: list[Check] = ledger.checks() if ledger else []
        note("\n".join([*(f"ledger: {check}" for check in remarks), counts.verdict()]))
    if evidence.receipts and not (counts.has_run("receipts") or counts.failed):
        note(f"warning: {evidence.receipts} holds no receipts of these games")
    return 1 if counts.failed else 2 if counts.unreadable else 0


def _even_if_unread() -> AbstractContextManager[None]:
    """A closed pipe ends a command with success, but an audit must go on to its true verdict."""
    return suppress(SystemExit)


def _print_json(fields: dict[str, Any]) -> None:
    print_json_lines([msgspec.json.encode(fields)])
