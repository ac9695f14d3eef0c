"""The list of tournaments. It never shows an unlisted or a hidden one."""

import re
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Connection, false, select, tuple_

from highcard.errors import Refusal
from highcard.protocol.summary import StatusFilter
from highcard.store.projections.states import require_whole
from highcard.store.store import Store
from highcard.store.tournaments.projection import TOURNAMENT_LIST
from highcard.store.tournaments.tables import tournaments
from highcard.store.withdrawals import is_shown
from highcard.tournaments.view import TournamentSummary

_CURSOR: Final = re.compile(r"([0-9T:.Z-]{1,32})_([a-z2-7]{16})")
_PREFIX: Final = re.compile("[a-z2-7]*")
_STATUSES: Final = {
    None: ("waiting", "playing", "finished", "aborted"),
    "unfinished": ("waiting", "playing"),
    "ended": ("finished", "aborted"),
}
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
    if not (store.is_current and _PREFIX.fullmatch(query.prefix or "")):
        return TournamentList([], None)
    rows = await store.database.read(lambda connection: _rows(connection, query))
    summaries = []
    for _, _, text in rows[: query.limit]:
        try:
            summaries.append(_decode_summary(text))
        except (ValueError, TypeError):
            # One damaged row must not take the list down. An audit reports it.
            continue
    more = len(rows) > query.limit
    return TournamentList(summaries, "{}_{}".format(*rows[query.limit - 1]) if more else None)


def _rows(connection: Connection, query: TournamentQuery) -> list[tuple[str, str, str]]:
    require_whole(connection, TOURNAMENT_LIST.name)
    row = tournaments.c
    statement = (
        select(row.created_at, row.tournament, row.summary)
        .where(row.unlisted == false(), is_shown(row.tournament))
        .order_by(row.created_at.desc(), row.tournament.desc())
        .limit(query.limit + 1)
    )
    if query.prefix:
        statement = statement.where(row.tournament.between(query.prefix, f"{query.prefix}~"))
    if query.cursor is not None:
        place = _CURSOR.fullmatch(query.cursor)
        if not place:
            raise Refusal("bad_request", "the cursor is not one that a list gave")
        statement = statement.where(tuple_(row.created_at, row.tournament) < place.groups())
    # A status at a time, so that each is one short walk along the index.
    rows: list[tuple[str, str, str]] = []
    for status in _STATUSES.get(query.status) or (query.status,):
        rows += connection.execute(statement.where(row.status == status)).all()
    return sorted(rows, reverse=True)
