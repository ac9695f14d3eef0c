"""Judging a downloaded log by its entry."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from highcard.ledger.entries import GameSealed
from highcard.ledger.inclusion import record_fault
from highcard.record.audit import Report, audit
from highcard.record.audit.report import Check
from highcard.record.log import RawLog
from highcard.record.receipts import Note


def audit_game(
    entry: GameSealed, raw: RawLog, keys: Collection[str] = (), notes: Sequence[Note] = ()
) -> Report:
    report = audit(raw, keys=keys, notes=notes)
    game = report.log.game if report.log else None
    if game and game.ending:
        fault = record_fault(entry, raw, game.ending.at, unlisted=game.created.unlisted)
        if fault:
            return replace(report, checks=[*report.checks, Check("ledger", "failed", fault)])
    return report
