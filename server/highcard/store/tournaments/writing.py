"""Adding to tournaments' logs. Of two writers at one seq, the key lets one win."""

from typing import Final

from msgspec.structs import replace
from sqlalchemy import bindparam, select

from highcard.store.database import Conflict, WriteConnection
from highcard.store.ledger.queue import queue_entries
from highcard.store.store import Store
from highcard.store.tournaments import tables
from highcard.store.tournaments.projection import write_rows
from highcard.store.tournaments.reading import (
    StoredTournament,
    entry_for,
    every_id,
    fetch_stored,
)
from highcard.streams.chain import GENESIS, link
from highcard.streams.log import RawLog
from highcard.tournaments.events import PairingMade
from highcard.tournaments.log import CorruptTournament, decode_event, read_tournament
from highcard.tournaments.state import Tournament

_events: Final = tables.events.c
_LAST: Final = (
    select(_events.seq, _events.hash)
    .where(_events.tournament == bindparam("id"))
    .order_by(_events.seq.desc())
    .limit(1)
)


async def append(store: Store, change: StoredTournament, after: Tournament) -> bool:
    """Store the events that lead to a state. Return False if they do not follow on."""
    try:
        async with store.database.writing() as writer:
            return await _write(store, writer, change, after)
    except Conflict:
        return False


async def add_tournament(store: Store, raw: RawLog) -> None:
    """Store a whole tournament. Raise Conflict if its id is taken."""
    async with store.database.writing() as writer:
        await add_sealed(store, writer, raw)


async def add_sealed(store: Store, writer: WriteConnection, raw: RawLog) -> None:
    """The same in the caller's transaction."""
    if not await _write(store, writer, StoredTournament(raw), read_tournament(raw)):
        raise Conflict(f"the database already holds a tournament {raw.id}")


async def copy(source: Store, target: Store) -> list[str]:
    """Add to the target whatever it lacks. Return the problem with each that was left out."""
    problems = []
    async for tournament_id in every_id(source):
        try:
            if not await _copy_one(await fetch_stored(source, tournament_id), target):
                problems.append(f"the target holds a different tournament {tournament_id}")
        except CorruptTournament as damage:
            problems.append(damage.message)
    return problems


async def _copy_one(stored: StoredTournament, target: Store) -> bool:
    raw, tournament = stored.raw, read_tournament(stored.raw)
    held = (await fetch_stored(target, tournament.id)).raw.rows
    if len(held) >= len(raw.rows):
        return held[len(raw.rows) - 1] == raw.rows[-1]
    tokens = {seq: hashed for seq, hashed in stored.tokens.items() if seq > len(held)}
    tail = replace(raw, rows=raw.rows[len(held) :])
    return await append(target, StoredTournament(tail, tokens), tournament)


async def _write(
    store: Store, writer: WriteConnection, change: StoredTournament, after: Tournament
) -> bool:
    raw, insert, tournament_id = change.raw, store.database.insert, after.id
    last = (await writer.connection.execute(_LAST, {"id": tournament_id})).first()
    seq, head = last or (0, GENESIS)
    first_seq, first_body, first_hash = raw.rows[0]
    if first_seq != seq + 1 or link(head, first_body) != first_hash:
        return False
    rows = [(tournament_id, seq, body.decode(), digest) for seq, body, digest in raw.rows]
    await insert(writer, tables.events, rows)
    await insert(writer, tables.tokens, [(tournament_id, *row) for row in change.tokens.items()])
    events = (decode_event(body) for _, body, _ in raw.rows)
    games = {event.game for event in events if isinstance(event, PairingMade) and event.game}
    await write_rows(store, writer, after, games)
    if seal := raw.seal:
        await insert(
            writer, tables.seals, [(tournament_id, seal.key, seal.signature, raw.imported)]
        )
        await queue_entries(writer, [entry_for(after)])
    return True
