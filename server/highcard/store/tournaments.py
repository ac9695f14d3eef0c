"""What is read from the list of tournaments, which never shows an unlisted or a hidden one."""

from collections.abc import Collection
from functools import partial
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, exists, false, select, tuple_

from highcard.protocol.summary import StatusFilter
from highcard.store import schema
from highcard.store.database import Conflict, WriteConnection
from highcard.store.list_rows import derive_tournament
from highcard.store.paging import AFTER_ALL, ANY, PREFIX, STATUSES, UNFINISHED, page_of, place_of
from highcard.store.reservations import reservations
from highcard.store.store import Store
from highcard.store.stored import StoredStream
from highcard.streams.log import RawLog
from highcard.streams.stream import Status
from highcard.text.wording import is_inert
from highcard.tournaments.log import read_tournament
from highcard.tournaments.state import Tournament
from highcard.tournaments.view import TournamentSummary, TournamentView, view_of

_IDS_A_QUERY: Final = 500

_list, _games, _seals = schema.tournaments.c, schema.games.c, schema.seals.c
_IDS: Final = bindparam("ids", type_=schema.KEY, expanding=True)
_UNFINISHED: Final = select(_list.tournament, _list.seq).where(_list.status.in_(UNFINISHED))
_STATUSES: Final = select(_games.game, _games.status).where(_games.game.in_(_IDS))
_SEALED: Final = select(_seals.game).where(_seals.game.in_(_IDS))
_decode_summary: Final = msgspec.json.Decoder(TournamentSummary).decode


class TournamentQuery(msgspec.Struct, frozen=True):
    status: StatusFilter | None = None
    prefix: str | None = None
    limit: int = 50
    cursor: str | None = None
    ruleset: str = "highcard"


class TournamentList(NamedTuple):
    tournaments: list[TournamentSummary]
    cursor: str | None


class Progress(NamedTuple):
    # By id: the last seq of every tournament that has not ended.
    heads: dict[str, int]
    games: dict[str, Status]


async def list_tournaments(store: Store, query: TournamentQuery) -> TournamentList:
    """Return a page, the newest first."""
    if not (PREFIX.fullmatch(query.prefix or "") and is_inert(query.ruleset)):
        return TournamentList([], None)
    page = (
        select(_list.created_at, _list.tournament, _list.summary)
        .where(_list.unlisted == false())
        .where(tuple_(_list.created_at, _list.tournament) < place_of(query.cursor))
        .order_by(_list.created_at.desc(), _list.tournament.desc())
        .limit(query.limit + 1)
    )
    if query.prefix:
        page = page.where(_list.tournament.between(query.prefix, query.prefix + AFTER_ALL))
    if query.ruleset != ANY:
        page = page.where(_list.ruleset == query.ruleset)

    def read(connection: Connection) -> list[tuple[str, str, str]]:
        store.require_whole_lists(connection)
        # A status at a time, so that each is one short walk along an index.
        pages = [page.where(_list.status == status) for status in STATUSES[query.status]]
        return [row for one in pages for row in connection.execute(one)]

    summaries, cursor = page_of(await store.database.read(read), query.limit, _decode_summary)
    return TournamentList(store.masks.over(summaries), cursor)


async def fetch_view(store: Store, tournament_id: str) -> TournamentView:
    tournament = read_tournament((await store.history(tournament_id, "tournament")).raw)
    tables = (await progress(store, undecided_games(tournament))).games
    return store.masks.over(view_of(tournament, tables))


async def add_tournament(store: Store, raw: RawLog) -> None:
    """Store a whole tournament. Raise Conflict if its id is taken."""
    async with store.database.writing() as writer:
        await add_sealed(store, writer, raw)


async def add_sealed(store: Store, writer: WriteConnection, raw: RawLog) -> None:
    """The same in the caller's transaction."""
    derived = derive_tournament(read_tournament(raw))
    if await store.write(writer, [StoredStream(raw, derived, kind="tournament")]):
        raise Conflict(f"the database already holds a tournament {raw.id}")


def undecided_games(tournament: Tournament) -> list[str]:
    return [pairing.game for pairing in tournament.undecided().values() if pairing.game]


async def progress(store: Store, game_ids: Collection[str]) -> Progress:
    """Return, from one snapshot, how far tournaments and those of these games that exist are."""
    return await store.database.read(partial(_progress, game_ids=list(game_ids)))


def _progress(connection: Connection, game_ids: list[str]) -> Progress:
    statuses: dict[str, Status] = {}
    for start in range(0, len(game_ids), _IDS_A_QUERY):
        batch = game_ids[start : start + _IDS_A_QUERY]
        statuses.update(connection.execute(_STATUSES, {"ids": batch}).all())
        # A hidden game is in no list, and it still decides its pairing.
        if unseen := [game_id for game_id in batch if game_id not in statuses]:
            statuses |= dict.fromkeys(connection.scalars(_SEALED, {"ids": unseen}), "finished")
    return Progress(dict(connection.execute(_UNFINISHED).all()), statuses)


def tables_left_waiting(connection: Connection) -> list[str]:
    """Return the games that have not started, although their tournament has ended."""
    kept = reservations.c
    is_over = exists().where(kept.game == _games.game, kept.tournament, _seals.game == kept.scope)
    waiting = select(_games.game).where(_games.ended_at.is_(None), _games.status == "waiting")
    return list(connection.scalars(waiting.where(is_over)))
