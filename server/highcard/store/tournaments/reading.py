"""Reading tournaments' logs back, and what their games have come to."""

from collections.abc import AsyncIterator, Collection, Iterable, Mapping
from functools import partial
from typing import Final, NamedTuple, cast

from msgspec import Struct
from sqlalchemy import Connection, bindparam, exists, func, select

from highcard.errors import Withdrawn
from highcard.ledger.entries import TournamentSealed, tournament_sealed
from highcard.rulesets.highcard.state import Status
from highcard.store import schema
from highcard.store.database import Database
from highcard.store.store import Store
from highcard.store.tournaments import tables
from highcard.streams.chain import Row
from highcard.streams.log import RawLog
from highcard.streams.recorder import is_game_id
from highcard.streams.signing import Seal
from highcard.tournaments.log import UnknownTournament, read_tournament
from highcard.tournaments.state import Tournament
from highcard.tournaments.view import TournamentView, view_of

_IDS_A_QUERY: Final = 500
EVENTS_A_PAGE: Final = 300
_ALL: Final = 2**31 - 2

_events, _seals, _tokens = tables.events.c, tables.seals.c, tables.tokens.c
_list, _games = tables.tournaments.c, schema.games.c
_ID: Final = bindparam("id", type_=schema.KEY)
_IDS: Final = bindparam("ids", type_=schema.KEY, expanding=True)
_SEAL: Final = select(_seals.key, _seals.signature, _seals.imported).where(_seals.tournament == _ID)
_TOKENS: Final = select(_tokens.seq, _tokens.hash).where(
    _tokens.tournament == _ID, _tokens.seq > bindparam("after")
)
_NEXT: Final = select(func.min(_events.tournament)).where(_events.tournament > _ID)
_UNFINISHED: Final = select(_list.tournament, _list.seq).where(
    _list.status.in_(("waiting", "playing"))
)
_STATUSES: Final = select(_games.game, _games.status).where(_games.game.in_(_IDS))
_SEALED_GAMES: Final = select(schema.seals.c.game).where(schema.seals.c.game.in_(_IDS))
_RESTED_ON: Final = select(tables.games.c.game).where(tables.games.c.game.in_(_IDS))


class StoredTournament(Struct, frozen=True):
    """All that a database holds of a tournament's log, or what is new since some event."""

    raw: RawLog
    # The hashes of tokens, by seq.
    tokens: Mapping[int, str] = {}


class Progress(NamedTuple):
    # By id: the last seq of every tournament that has not ended.
    heads: dict[str, int]
    games: dict[str, Status]


def read_stored(
    connection: Connection, database: Database, tournament_id: str, after: int = 0, most: int = _ALL
) -> StoredTournament:
    """Return what follows a seq, withdrawn or not. Only the last page has the seal."""
    wanted = {"id": tournament_id, "after": after}
    events = select(_events.seq, database.as_bytes(_events.body), database.as_bytes(_events.hash))
    events = events.where(_events.tournament == tournament_id, _events.seq > after)
    events = events.order_by(_events.seq).limit(most + 1)
    rows = [cast(Row, row[:]) for row in connection.execute(events)]
    raw = RawLog(tournament_id, rows[:most])
    for key, signature, imported in connection.execute(_SEAL, wanted) if len(rows) <= most else ():
        raw = RawLog(tournament_id, rows, Seal(str(key), str(signature)), imported)
    return StoredTournament(raw, dict(connection.execute(_TOKENS, wanted).all()))


async def fetch_stored(
    store: Store, tournament_id: str, after: int = 0, most: int = _ALL
) -> StoredTournament:
    if not (store.is_current and is_game_id(tournament_id)):
        return StoredTournament(RawLog(tournament_id, []))
    database = store.database
    return await database.read(lambda at: read_stored(at, database, tournament_id, after, most))


async def fetch(store: Store, tournament_id: str) -> RawLog:
    """Return a tournament's log, or raise UnknownTournament or Withdrawn."""
    await refuse_withdrawn(store, tournament_id)
    raw = (await fetch_stored(store, tournament_id)).raw
    if not (raw.rows or raw.seal):
        raise UnknownTournament(tournament_id)
    return raw


async def refuse_withdrawn(store: Store, tournament_id: str) -> None:
    for reason in (await store.withdrawn([tournament_id])).values():
        raise Withdrawn(f"tournament {tournament_id}", reason)


async def fetch_sealed(store: Store, ids: Iterable[str]) -> dict[str, RawLog]:
    """Return those of these that have ended and are not withdrawn."""
    wanted = list(ids)
    withdrawn = await store.withdrawn(wanted)
    found = [(await fetch_stored(store, one)).raw for one in wanted if one not in withdrawn]
    return {raw.id: raw for raw in found if raw.seal}


async def fetch_view(store: Store, tournament_id: str) -> TournamentView:
    tournament = read_tournament(await fetch(store, tournament_id))
    return view_of(tournament, (await progress(store, undecided_games(tournament))).games)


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
            statuses |= dict.fromkeys(
                connection.scalars(_SEALED_GAMES, {"ids": unseen}), "finished"
            )
    return Progress(dict(connection.execute(_UNFINISHED).all()), statuses)


def id_after(connection: Connection, after: str) -> str | None:
    """Step through all tournaments in the order of their ids, without the derived rows."""
    found: str | None = connection.scalar(_NEXT, {"id": after})
    return found


async def every_id(store: Store) -> AsyncIterator[str]:
    last = ""
    while store.is_current and (found := await store.database.read(partial(id_after, after=last))):
        yield found
        last = found


def rested_on(connection: Connection, game_ids: Collection[str]) -> set[str]:
    """Return those of these games that belong to a tournament."""
    return set(connection.scalars(_RESTED_ON, {"ids": list(game_ids)}))


def unsealed_games(connection: Connection) -> list[str]:
    """Return the games that tournaments name, and that are unfinished or not here."""
    game = tables.games.c.game
    is_sealed = exists().where(schema.seals.c.game == game)
    return list(connection.scalars(select(game).where(~is_sealed)))


def tables_left_waiting(connection: Connection) -> list[str]:
    """Return the games that have not started, although their tournament has ended."""
    paired = tables.games.c
    is_over = exists().where(paired.game == _games.game, _seals.tournament == paired.tournament)
    waiting = select(_games.game).where(_games.ended_at.is_(None), _games.status == "waiting")
    return list(connection.scalars(waiting.where(is_over)))


def games_if_ended(connection: Connection, tournament_id: str) -> list[str] | None:
    """Return the games of a tournament that has ended, or None if the id is not such a one's."""
    if not connection.execute(_SEAL, {"id": tournament_id}).all():
        return None
    games = tables.games.c
    return list(connection.scalars(select(games.game).where(games.tournament == tournament_id)))


def entry_for(tournament: Tournament) -> TournamentSealed:
    """Return the ledger's entry for a tournament that has ended."""
    unlisted = tournament.settings.unlisted
    return tournament_sealed(tournament.id, tournament.at, tournament.head, unlisted=unlisted)
