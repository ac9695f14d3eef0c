"""Folding the ledger into who held each name, and into the holders' results."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Final, Literal

import msgspec
from sqlalchemy import Connection, delete, exists, func, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.errors import CorruptGame
from highcard.game.events import GameCreated, PlayerJoined
from highcard.game.seat_proofs import SEAT_PROOF_PREFIX, proven_key
from highcard.ledger import entries as e
from highcard.players.seat_results import seat_results
from highcard.rulesets.formats import read_game
from highcard.store import schema
from highcard.store.database import WriteConnection
from highcard.store.ledger.reading import PAGE, Ledger, Status
from highcard.store.players.schema import AWAITS_RATING, claims, holdings, ratings, results
from highcard.store.players.standings import as_text, rate_again_from, rate_next_games
from highcard.store.projection import Projection, Step, catch_up
from highcard.store.projection_states import state_of
from highcard.store.schema import ledger_awaited
from highcard.store.store import Store

_TABLES: Final = (holdings, results, ratings)
# Reading a game and splitting its score takes a millisecond or two, during which plays wait.
_GAMES_A_STEP: Final = 8
# Enough to see the whole seating of most games at the first look.
_EVENTS_A_LOOK: Final = 3


class _Seating(msgspec.Struct):
    """An event from before a game's start. No other can be read as this."""

    type: Literal["player_joined", "player_left"]
    entropy: str = ""


_ANY_NAME: Final = select(exists().select_from(claims) | exists().select_from(holdings))
_ANY_TO_RATE: Final = select(exists().where(AWAITS_RATING))


async def follow_ledger(store: Store, ledger: Status) -> None:
    """Catch the ratings up. This costs no write until somebody claims a name."""

    def is_behind(connection: Connection) -> bool:
        state = state_of(connection, RATINGS.name)
        if not state or state.status != "ready" or connection.scalar(_ANY_TO_RATE):
            return True
        could_matter = ledger.mirror_of or connection.scalar(_ANY_NAME)
        return bool(could_matter) and state.position != str(ledger.size)

    if await store.database.read(is_behind):
        await catch_up(store, RATINGS)


async def games_with_proofs(connection: AsyncConnection, game_ids: Collection[str]) -> set[str]:
    """Return those of these games on which a rating or a profile may rest."""
    events, decode = schema.events.c, msgspec.json.Decoder(_Seating).decode
    found, seating, first = set[str](), set(game_ids), 2
    while seating:
        last = first + _EVENTS_A_LOOK - 1
        wanted = events.game.in_(seating), events.seq.between(first, last)
        rows = await connection.execute(select(events.game, events.seq, events.body).where(*wanted))
        seating, first = set(), last + 1
        for game, seq, body in rows:
            with suppress(ValueError, RecursionError):
                if decode(body).entropy.startswith(SEAT_PROOF_PREFIX):
                    found.add(game)
                elif seq == last:
                    seating.add(game)
    return found


async def _advance(store: Store, writer: WriteConnection, position: str) -> Step | None:
    connection = writer.connection
    if not position:
        for table in _TABLES:
            await connection.execute(delete(table))
        return Step("0", 0, [])
    if await rate_next_games(connection):
        return Step(position, 0, [])
    start = int(position)
    # A mirror cannot get past a game that it has yet to fetch.
    missing = await connection.scalar(select(func.min(ledger_awaited.c.position)))
    stop = start + PAGE if missing is None else min(start + PAGE, missing)
    page = await Ledger(connection).entries(start, stop)
    folded = await _fold(store, writer, page)
    return Step(str(start + folded), folded, []) if page else None


async def _fold(store: Store, writer: WriteConnection, page: Sequence[e.Numbered]) -> int:
    """Return how many of the entries were folded, which is fewer if they were much work."""
    connection, games_read = writer.connection, 0
    has_names = any(isinstance(entry, e.NameClaimed) for _, entry in page) or (
        await connection.scalar(select(exists().select_from(holdings)))
    )
    if not has_names:
        return len(page)
    played_here = [game for _, entry in page if (game := _played_here(entry))]
    with_proofs = await games_with_proofs(connection, played_here)
    for done, (position, entry) in enumerate(page, 1):
        if isinstance(entry, e.NameClaimed | e.NameReleased):
            await _change_hands(connection, position, entry)
        elif isinstance(entry, e.RecordWithdrawn | e.RecordRestored):
            games_read += await _withdraw_or_restore(store, writer, entry)
        elif isinstance(entry, e.GameSealed) and entry.game in with_proofs:
            await _add_results(store, writer, position, entry.game)
            games_read += 1
        if games_read == _GAMES_A_STEP:
            return done
    return len(page)


def _played_here(entry: e.LedgerEntry | None) -> str | None:
    return entry.game if isinstance(entry, e.GameSealed) and not entry.imported else None


async def _change_hands(
    connection: AsyncConnection, position: int, entry: e.NameClaimed | e.NameReleased
) -> None:
    ongoing = update(holdings).filter_by(name_hash=entry.name, until=None)
    await connection.execute(ongoing.values(until=position))
    if isinstance(entry, e.NameClaimed):
        holding = {"name_hash": entry.name, "since": position, "key": entry.key}
        await connection.execute(insert(holdings), holding)


async def _withdraw_or_restore(
    store: Store, writer: WriteConnection, entry: e.RecordWithdrawn | e.RecordRestored
) -> bool:
    """Return whether the entry is about a game that could count."""
    connection = writer.connection
    for position, sealing in (await Ledger(connection).about([entry.ref]))[entry.ref]:
        if game_id := _played_here(sealing):
            its_seats = results.c.position == position
            matters = select(exists().where(its_seats, results.c.rated))
            was_rated = await connection.scalar(matters)
            if was_rated:
                await rate_again_from(connection, position)
            await connection.execute(delete(results).where(its_seats))
            if isinstance(entry, e.RecordRestored):
                await _add_results(store, writer, position, game_id)
                if await connection.scalar(matters):
                    await rate_again_from(connection, position)
            return True
    return False


async def _add_results(store: Store, writer: WriteConnection, position: int, game_id: str) -> None:
    """A game that is gone or damaged counts for nobody; an audit says which it is."""
    stored = (await store.fetch([game_id], hidden=True)).get(game_id)
    game = None
    with suppress(CorruptGame):
        game = read_game(stored.raw).state if stored else None
    if not game or game.status != "finished" or game.created.kind != "game":
        return
    seats = [entrant for entrant in game.entrants if entrant]
    keys = [await _holders_key(writer.connection, position, game.created, seat) for seat in seats]
    names = [seat.name for seat in seats]
    rows = [
        (position, seat, names[seat], keys[seat], one.ruleset, as_text(one), one.is_rated, None)
        for seat, one in seat_results(game, keys).items()
    ]
    await store.database.insert(writer, results, rows)


async def _holders_key(
    connection: AsyncConnection, position: int, created: GameCreated, joined: PlayerJoined
) -> str | None:
    """Return the key that proves this seat, if it held the name at this point of the ledger."""
    if not (key := proven_key(created, joined)):
        return None
    held = select(holdings.c.key).filter_by(name_hash=e.name_hash(joined.name), key=key)
    then = holdings.c.since < position, or_(holdings.c.until.is_(None), holdings.c.until > position)
    return key if await connection.scalar(held.where(*then)) else None


RATINGS: Final = Projection("ratings", 3, _TABLES, _advance)
