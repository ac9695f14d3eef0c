"""Judging a downloaded log by itself, and by its entry."""

from collections.abc import AsyncIterator, Callable, Collection, Sequence

from highcard.audit import Report, audit
from highcard.game.receipts import Note
from highcard.ledger.entries import GameSealed, Sealing, TournamentSealed
from highcard.streams.log import RawLog
from highcard.streams.report import Check
from highcard.tournaments.audit import TournamentAudit

# Given games' ids, it yields each log that is to be had, and the id of each that is withdrawn.
Games = Callable[[Sequence[str]], AsyncIterator[RawLog | str]]


def audit_game(
    entry: GameSealed, raw: RawLog, keys: Collection[str] = (), notes: Sequence[Note] = ()
) -> Report:
    report = audit(raw, keys=keys, notes=notes)
    if report.log and (game := report.log.state).ending:
        _hold_to(entry, raw, report, game.ending.at, unlisted=game.created.unlisted)
    return report


async def audit_tournament(
    entry: TournamentSealed, raw: RawLog, games: Games, keys: Collection[str] = ()
) -> Report:
    auditor = TournamentAudit(raw, keys)
    async for game in games(auditor.games):
        if isinstance(game, str):
            auditor.add_withdrawn(game)
        else:
            auditor.add_game(audit(game, keys=keys))
    report = auditor.report()
    if tournament := report.tournament:
        _hold_to(entry, raw, report, tournament.at, unlisted=tournament.settings.unlisted)
    return report


def _hold_to(entry: Sealing, raw: RawLog, report: Report, ended_at: str, *, unlisted: bool) -> None:
    if raw.rows[-1][2].hex() != entry.head:
        report.checks.append(Check("ledger", "failed", "it is not the one that the ledger holds"))
    elif unlisted or ended_at != entry.at:
        misstated = "its entry misstates when it ended, or that it is listed"
        report.checks.append(Check("ledger", "failed", misstated))
