"""Finding the entry that a game's proof is about."""

from sqlalchemy import exists, select

from highcard.errors import Refusal, UnknownGame
from highcard.ledger.entries import ref
from highcard.record.recorder import is_game_id
from highcard.store import schema
from highcard.store.ledger.reading import reading_ledger
from highcard.store.store import Store


async def position_to_prove(store: Store, record_id: str) -> int | None:
    """Return None for a game that is sealed but still queued. Refuse any that has no proof."""
    if not is_game_id(record_id):
        raise UnknownGame(record_id)
    if await store.withdrawn([record_id]):
        raise await store.absence(record_id)
    async with reading_ledger(store) as ledger:
        if (position := await ledger.position_of(ref(record_id))) is not None:
            return position
        sealed = exists().where(schema.seals.c.game == record_id)
        started = exists().where(schema.events.c.game == record_id)
        is_sealed, has_events = (await ledger.connection.execute(select(sealed, started))).one()
    if is_sealed:
        return None
    if has_events:
        raise Refusal("not_finished", f"game {record_id} has not ended, so it has no proof")
    raise UnknownGame(record_id)
