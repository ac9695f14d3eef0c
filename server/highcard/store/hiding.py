"""An operator's hiding and unhiding of records. Each is an entry in the ledger."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Final, NamedTuple

from sqlalchemy import select

from highcard.errors import BadInput, CorruptGame
from highcard.game.folding import folded, folded_query
from highcard.ledger.entries import RecordRestored, RecordWithdrawn, ref
from highcard.rulesets.formats import read_game
from highcard.store import admin_log, schema, withdrawals
from highcard.store.ledger_queue import queue_entries
from highcard.store.list_rows import games_of
from highcard.store.projection import PAUSE_SECONDS
from highcard.store.reading import read_withdrawals
from highcard.store.store import Store
from highcard.system.clock import timestamp
from highcard.text.wording import is_inert
from highcard.tournaments.log import read_tournament

_PAGE: Final = 128


class PlayersGames(NamedTuple):
    ended: list[str]
    unfinished: list[str]


async def with_its_games(store: Store, record_id: str) -> tuple[str, list[str]]:
    """Return "game" or "tournament", and the ids to withdraw. Only what is sealed has an entry."""
    stream = (await store.fetch([record_id], None, hidden=True)).get(record_id)
    if not stream:
        raise await store.absence(record_id)
    if not stream.raw.seal:
        raise BadInput(
            f"{stream.kind} {record_id} has not ended; first run: highcard admin abort {record_id}"
        )
    games = games_of(read_tournament(stream.raw)) if stream.kind == "tournament" else ()
    sealed = select(schema.seals.c.game).where(schema.seals.c.game.in_(games))
    return stream.kind, [record_id, *await store.database.read(lambda at: at.scalars(sealed).all())]


async def set_hidden(store: Store, ids: Sequence[str], *, hidden: bool) -> int:
    """Hide ended records, or bring them back. Return how many were not so already."""
    count = 0
    for start in range(0, len(ids), _PAGE):
        page = ids[start : start + _PAGE]
        async with store.database.writing() as writer:
            await admin_log.lock(writer)
            await store.database.exclude_writers(writer)
            reasons, at = await writer.connection.run_sync(read_withdrawals, page), timestamp()
            due = [each for each in page if reasons.get(each) == (None if hidden else "hidden")]
            if hidden:
                await withdrawals.hide(store, writer, due)
                await queue_entries(writer, [RecordWithdrawn(at, ref(i), "hidden") for i in due])
            else:
                await withdrawals.unhide(store, writer, due)
                await queue_entries(writer, [RecordRestored(at, ref(i)) for i in due])
            await admin_log.record(store, writer, "hide" if hidden else "unhide", due)
        count += len(due)
        await asyncio.sleep(PAUSE_SECONDS)
    return count


async def shown_games_of(store: Store, name: str) -> PlayersGames:
    """Find a player's games as a search does, but the unlisted ones too."""
    rows, found = schema.player_games.c, PlayersGames([], [])
    theirs = select(rows.game, rows.ended_at).where(rows.folded_name == folded_query(name))
    if is_inert(name):
        async with store.database.reading() as connection:
            await connection.run_sync(store.require_whole_lists)
            for game_id, ended_at in await connection.execute(theirs):
                (found.ended if ended_at else found.unfinished).append(game_id)
    return found


async def hidden_games_of(store: Store, name: str) -> list[str]:
    marks, wanted, found = schema.withdrawals.c, folded_query(name), []
    async with store.database.reading() as connection:
        ids = list(await connection.scalars(select(marks.id).where(marks.reason == "hidden")))
    for start in range(0, len(ids), _PAGE):
        for game_id, game in (await store.fetch(ids[start : start + _PAGE], hidden=True)).items():
            with suppress(CorruptGame):
                entrants = read_game(game.raw).state.entrants
                if any(entrant and folded(entrant.name) == wanted for entrant in entrants):
                    found.append(game_id)
    return found
