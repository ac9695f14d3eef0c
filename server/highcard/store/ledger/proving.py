"""Reading what a game's proof holds besides its checkpoint."""

from functools import partial
from typing import Final, NamedTuple

from sqlalchemy import Connection, Text, bindparam, exists, select

from highcard.errors import Refusal, UnknownGame, Withdrawn
from highcard.ledger.entries import Sealing, ref
from highcard.ledger.tree import TreeHead, inclusion_path
from highcard.store import schema
from highcard.store.ledger import queries
from highcard.streams.stream import is_game_id

_ID: Final = bindparam("id", type_=Text)
_WITHDRAWAL: Final = select(schema.withdrawals.c.reason).where(schema.withdrawals.c.id == _ID)
# Asked last, since a game's page of `events` is seldom in any cache.
_FATE: Final = select(
    exists().where(schema.seals.c.game == _ID), exists().where(schema.events.c.game == _ID)
)


class Inclusion(NamedTuple):
    entry: bytes
    position: int
    path: list[bytes]


def inclusion_of(
    record_id: str, connection: Connection, head: TreeHead, *, even_withdrawn: bool = False
) -> Inclusion | None:
    """Return None for a game that is sealed but not under this head. Refuse any with no proof."""
    if not is_game_id(record_id):
        raise UnknownGame(record_id)
    if not even_withdrawn and (reason := connection.scalar(_WITHDRAWAL, {"id": record_id})):
        raise Withdrawn(f"game {record_id}", reason)
    for position, entry in queries.about(connection, [ref(record_id)])[ref(record_id)]:
        if isinstance(entry, Sealing) and position < head.size:
            (body,) = queries.bodies(connection, position, position + 1)
            path = inclusion_path(partial(queries.hashes, connection), position, head.size)
            return Inclusion(body, position, path)
    is_sealed, has_events = connection.execute(_FATE, {"id": record_id}).one()
    if is_sealed:
        return None
    if has_events:
        raise Refusal("not_finished", f"game {record_id} has not ended, so it has no proof")
    raise UnknownGame(record_id)
