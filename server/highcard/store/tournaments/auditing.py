"""Checking the rows that are derived from a stored tournament."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import Connection, select

from highcard.store.store import Store
from highcard.store.tournaments import tables
from highcard.store.tournaments.projection import ListRow, games_of, list_row
from highcard.store.tournaments.reading import (
    read_stored,
)
from highcard.streams.differences import first_difference
from highcard.streams.log import RawLog
from highcard.streams.report import Check, failed, passed
from highcard.tournaments.state import Tournament


async def with_derived_check(
    store: Store, tournament_id: str
) -> tuple[RawLog, Callable[[Tournament], Check]]:
    """Return a log, and the check of the rows that were derived from it at that moment."""
    raw, derived = await store.database.read(
        lambda at: (read_stored(at, store.database, tournament_id).raw, _derived(at, tournament_id))
    )
    return raw, partial(_check_derived, found=derived)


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
