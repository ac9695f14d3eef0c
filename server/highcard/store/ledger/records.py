"""The games and tournaments that entries are about."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, Final

from sqlalchemy import Connection, Select, bindparam, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.ledger.batches import Packed
from highcard.ledger.entries import GameSealed, Sealing, TournamentSealed
from highcard.store import schema
from highcard.store.database import Database
from highcard.store.ledger import queries
from highcard.store.ledger.sealed_games import game_entries
from highcard.store.store import Store
from highcard.store.tournaments.reading import entry_for, read_stored
from highcard.store.withdrawals import is_shown
from highcard.streams.signing import Seal
from highcard.tournaments.log import CorruptTournament, read_tournament

_IS_SHOWN: Final = select(is_shown(bindparam("id")))


async def due_entries(
    store: Store, connection: AsyncConnection, entries: Iterable[Sealing]
) -> Mapping[str, Sealing]:
    """Return the entries that the stored records of these listed entries should have."""
    games: list[str] = []
    due: dict[str, Sealing] = {}
    for entry in entries:
        if isinstance(entry, GameSealed) and entry.game:
            games.append(entry.game)
        elif isinstance(entry, TournamentSealed) and entry.tournament:
            stored = await connection.run_sync(read_stored, store.database, entry.tournament)
            with suppress(CorruptTournament):
                due[entry.tournament] = entry_for(read_tournament(stored.raw))
    return {**due, **await game_entries(store.database, connection, games)}


async def shown_logs(store: Store, start: int, stop: int) -> dict[int, Packed]:
    """Return the logs of the listed entries in a range, apart from those that are withdrawn."""

    def read(connection: Connection) -> dict[int, Packed]:
        entries = queries.entries(connection, start, stop)
        games = {one.game: at for at, one in entries if isinstance(one, GameSealed) and one.game}
        rows = connection.execute(_packed_games(store.database), {"ids": list(games)})
        logs = {
            games[game_id]: Packed(events, Seal(str(key), str(signature)))
            for game_id, key, signature, events in rows
            if events
        }
        for position, entry in entries:
            if isinstance(entry, TournamentSealed) and entry.tournament:
                raw = read_stored(connection, store.database, entry.tournament).raw
                if raw.seal and connection.scalar(_IS_SHOWN, {"id": entry.tournament}):
                    logs[position] = Packed.of(raw, raw.seal)
        return logs

    return await store.database.read(read)


@lru_cache(maxsize=2)
def _packed_games(database: Database) -> Select[Any, Any, Any, Any]:
    """The database joins the lines, which spares the event loop an object for each event."""
    events, seals = schema.events.c, schema.seals.c
    log = select(events.body).where(events.game == seals.game).order_by(events.seq)
    lines = func.aggregate_strings(log.correlate(schema.seals).subquery().c.body, "\n")
    packed = select(database.as_bytes(lines)).scalar_subquery()
    return select(seals.game, seals.key, seals.signature, packed).where(
        seals.game.in_(bindparam("ids", expanding=True)), is_shown(seals.game)
    )
