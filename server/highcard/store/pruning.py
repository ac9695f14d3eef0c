"""Deleting ended games. Each is an entry in the ledger, and none that others need goes."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import bindparam, select, tuple_, union
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.errors import StorageFailed
from highcard.ledger.entries import RecordWithdrawn, ref
from highcard.protocol.summary import Summary
from highcard.store import admin_log, schema, withdrawals
from highcard.store.ledger.queries import LedgerDamaged
from highcard.store.ledger.writing import integrate
from highcard.store.ledger_queue import queue_entries
from highcard.store.players.projection import games_with_proofs
from highcard.store.projection import PAUSE_SECONDS
from highcard.store.reading import read_withdrawals
from highcard.store.reservations import reservations
from highcard.store.store import Store
from highcard.system.clock import timestamp

# Few enough that a play waits only some milliseconds behind one transaction.
_DELETED_AT_ONCE: Final = 16
_PAGE: Final = 128
_DAY_SECONDS: Final = 86_400
_ROUND_SECONDS: Final = 60

_games: Final = schema.games.c
_ORDER: Final = (_games.ended_at, _games.created_at, _games.game)
_ENDED: Final = (
    select(*_ORDER, _games.summary)
    .where(tuple_(*_ORDER) > tuple_(bindparam("ended"), bindparam("created"), bindparam("game")))
    .where(_games.ended_at < bindparam("before"))
    .order_by(*_ORDER)
    .limit(_PAGE)
)
_decode_summary: Final = msgspec.json.Decoder(Summary).decode


class Choice(NamedTuple):
    """One page of the games that a pruning is about."""

    ids: list[str]
    spared: int


async def choose(
    store: Store, is_wanted: Callable[[Summary], bool], before: str, since: str = ""
) -> AsyncIterator[Choice]:
    """Go through the games that ended in a period, oldest first. Hidden ones are not among them."""
    place = {"ended": since, "created": "", "game": ""}
    while True:
        async with store.database.reading() as connection:
            await connection.run_sync(store.require_whole_lists)
            rows = (await connection.execute(_ENDED, place | {"before": before})).all()
            ids = []
            for *_, game_id, summary in rows:
                with suppress(ValueError, TypeError):
                    ids += [game_id] if is_wanted(_decode_summary(summary)) else []
            spared = await _needed(connection, ids)
        if not rows:
            return
        yield Choice([game_id for game_id in ids if game_id not in spared], len(spared))
        place = dict(zip(place, rows[-1], strict=False))


async def delete(
    store: Store, ids: Sequence[str], on_page: Callable[[int], None] | None = None
) -> int:
    """Prune chosen games, but none that has since been withdrawn or come to be needed."""
    # A game's entry is made from its events.
    await integrate(store)
    count = 0
    for start in range(0, len(ids), _DELETED_AT_ONCE):
        page = ids[start : start + _DELETED_AT_ONCE]
        async with store.database.writing() as writer:
            await admin_log.lock(writer)
            withdrawn = await writer.connection.run_sync(read_withdrawals, page)
            kept = withdrawn.keys() | await _needed(writer.connection, page)
            due, at = [game_id for game_id in page if game_id not in kept], timestamp()
            await withdrawals.prune(store, writer, due)
            await queue_entries(writer, [RecordWithdrawn(at, ref(i), "pruned") for i in due])
            await admin_log.record(store, writer, "prune", due)
        count += len(due)
        if on_page:
            on_page(len(page))
        await asyncio.sleep(PAUSE_SECONDS)
    return count


async def keep_pruning(store: Store, days: float, is_wanted: Callable[[Summary], bool]) -> None:
    """Prune such games for ever, as they come to be so many days old. No archive is kept."""
    done_until = ""
    while True:
        before = timestamp(max(0, time.time() - days * _DAY_SECONDS))
        # The server logs either elsewhere, and its games must go on. The next round tries again.
        with suppress(StorageFailed, LedgerDamaged):
            async for choice in choose(store, is_wanted, before, done_until):
                if choice.ids:
                    await delete(store, choice.ids)
            done_until = before
        await asyncio.sleep(min(_ROUND_SECONDS, max(1, days * _DAY_SECONDS)))


async def _needed(connection: AsyncConnection, ids: Sequence[str]) -> set[str]:
    """Return those of these games that ratings or tournaments rest on."""
    ended, running = schema.tournament_games.c, reservations.c
    in_tournaments = union(
        select(ended.game).where(ended.game.in_(ids)),
        select(running.game).where(running.game.in_(ids), running.tournament),
    )
    return {*await connection.scalars(in_tournaments), *await games_with_proofs(connection, ids)}
