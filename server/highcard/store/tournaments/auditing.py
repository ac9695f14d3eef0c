"""Auditing a tournament where it is stored, with its games and the rows derived from it."""

from collections.abc import AsyncIterator, Collection
from typing import Final

from sqlalchemy import Connection, select

from highcard.audit import audit
from highcard.ledger.entries import TournamentSealed
from highcard.store.database import Database
from highcard.store.store import Store
from highcard.store.tournaments import tables
from highcard.store.tournaments.projection import ListRow, games_of, list_row
from highcard.store.tournaments.reading import (
    entry_for,
    every_id,
    fetch,
    read_stored,
)
from highcard.streams.differences import first_difference
from highcard.streams.report import Check, failed, passed
from highcard.tournaments.audit import TournamentAudit, TournamentReport
from highcard.tournaments.log import CorruptTournament, read_tournament
from highcard.tournaments.state import Tournament

_AT_ONCE: Final = 100


async def audit_tournament(
    store: Store, tournament_id: str, *, keys: Collection[str] = ()
) -> TournamentReport:
    await fetch(store, tournament_id)
    return await _audit(store, tournament_id, keys)


async def audit_tournaments(
    store: Store, *, keys: Collection[str] = ()
) -> AsyncIterator[TournamentReport]:
    """Audit every one, unlisted and hidden ones too."""
    async for tournament_id in every_id(store):
        yield await _audit(store, tournament_id, keys)


def sealed_after(
    connection: Connection, database: Database, after: str, limit: int
) -> dict[str, TournamentSealed | None]:
    """Return a page of ended tournaments, each with its due entry, or None if it is damaged."""
    sealed = tables.seals.c.tournament
    entries: dict[str, TournamentSealed | None] = {}
    later = select(sealed).where(sealed > after).order_by(sealed).limit(limit)
    for tournament_id in connection.scalars(later).all():
        try:
            raw = read_stored(connection, database, tournament_id).raw
            entries[tournament_id] = entry_for(read_tournament(raw))
        except CorruptTournament:
            entries[tournament_id] = None
    return entries


async def _audit(store: Store, tournament_id: str, keys: Collection[str]) -> TournamentReport:
    raw, derived = await store.database.read(
        lambda at: (read_stored(at, store.database, tournament_id).raw, _derived(at, tournament_id))
    )
    auditor = TournamentAudit(raw, keys, must_end=False)
    for start in range(0, len(auditor.games), _AT_ONCE):
        wanted = auditor.games[start : start + _AT_ONCE]
        found = await store.fetch(wanted, hidden=True)
        for game in found.values():
            auditor.add_game(audit(game.raw, keys=keys))
        for game_id in await store.withdrawn(set(wanted) - found.keys()):
            auditor.add_withdrawn(game_id)
    report = auditor.report()
    if report.tournament:
        report.checks.append(_check_derived(report.tournament, derived))
    return report


def _derived(connection: Connection, tournament_id: str) -> dict[str, object]:
    listed, games = tables.tournaments, tables.games.c
    row = connection.execute(select(listed).where(listed.c.tournament == tournament_id)).first()
    ids = connection.scalars(select(games.game).where(games.tournament == tournament_id))
    return {"tournaments": row and ListRow(*row)._asdict(), "tournament_games": sorted(ids)}


def _check_derived(tournament: Tournament, found: dict[str, object]) -> Check:
    expected = {
        "tournaments": list_row(tournament)._asdict(),
        "tournament_games": sorted(games_of(tournament.rounds)),
    }
    if found == expected:
        return passed("derived", "the rows that lists read follow from the events")
    message = "the rows that lists read do not follow from the events (db rebuild repairs them)"
    return failed("derived", None, message, *first_difference(expected, found))
