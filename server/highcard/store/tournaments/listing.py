"""The list of tournaments. It never shows an unlisted or a hidden one."""

from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Connection, false, select, tuple_

from highcard.protocol.summary import StatusFilter
from highcard.store.paging import AFTER_ALL, PREFIX, STATUSES, page_of, place_of
from highcard.store.projections.states import require_whole
from highcard.store.store import Store
from highcard.store.tournaments.projection import TOURNAMENT_LIST
from highcard.store.tournaments.tables import tournaments
from highcard.store.withdrawals import is_shown
from highcard.tournaments.view import TournamentSummary

_decode_summary: Final = msgspec.json.Decoder(TournamentSummary).decode


class TournamentQuery(msgspec.Struct, frozen=True):
    status: StatusFilter | None = None
    prefix: str | None = None
    limit: int = 50
    cursor: str | None = None


class TournamentList(NamedTuple):
    tournaments: list[TournamentSummary]
    cursor: str | None


async def list_tournaments(store: Store, query: TournamentQuery) -> TournamentList:
    """Return a page, the newest first."""
    if not (store.is_current and PREFIX.fullmatch(query.prefix or "")):
        return TournamentList([], None)
    rows = await store.database.read(lambda connection: _rows(connection, query))
    return TournamentList(*page_of(rows, query.limit, _decode_summary))


def _rows(connection: Connection, query: TournamentQuery) -> list[tuple[str, str, str]]:
    require_whole(connection, TOURNAMENT_LIST.name)
    row = tournaments.c
    statement = (
        select(row.created_at, row.tournament, row.summary)
        .where(row.unlisted == false(), is_shown(row.tournament))
        .where(tuple_(row.created_at, row.tournament) < place_of(query.cursor))
        .order_by(row.created_at.desc(), row.tournament.desc())
        .limit(query.limit + 1)
    )
    if query.prefix:
        statement = statement.where(row.tournament.between(query.prefix, query.prefix + AFTER_ALL))
    # A status at a time, so that each is one short walk along the index.
    rows: list[tuple[str, str, str]] = []
    for status in STATUSES[query.status]:
        rows += connection.execute(statement.where(row.status == status)).all()
    return sorted(rows, reverse=True)
