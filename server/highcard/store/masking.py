"""An operator's masks, and the list of all that is blocked, masked or hidden."""

from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, func, select

from highcard.game.lookalike import look_alike
from highcard.store import admin_log, schema
from highcard.store.players.schema import blocked_skeletons
from highcard.store.store import Store

MaskKind = Literal["name", "title"]


class Measure(NamedTuple):
    state: Literal["blocked", "masked", "hidden"]
    kind: Literal["name", "title", "game", "tournament"]
    # A name, or the id of a game or a tournament.
    subject: str


async def set_masked(store: Store, kind: MaskKind, subject: str, *, masked: bool) -> bool:
    """Return whether that changed anything. A name counts as the same as its look-alikes."""
    masks = schema.masks
    async with store.database.writing() as writer:
        await admin_log.lock(writer)
        present = await writer.connection.scalars(select(masks.c.subject).filter_by(kind=kind))
        same = [
            one for one in present if (look_alike if kind == "name" else str.__eq__)(one, subject)
        ]
        if bool(same) == masked:
            return False
        if masked:
            await store.database.insert(writer, masks, [(kind, subject)])
        else:
            lifting = delete(masks).where(masks.c.kind == kind, masks.c.subject.in_(same))
            await writer.connection.execute(lifting)
        await admin_log.record(store, writer, f"{'' if masked else 'un'}mask_{kind}", [subject])
    return True


async def measures(store: Store) -> list[Measure]:
    marks, kinds = schema.withdrawals.c, schema.stream_kinds.c
    kind = select(kinds.kind).where(kinds.game == marks.id).scalar_subquery()
    hidden = select(func.coalesce(kind, "game"), marks.id).where(marks.reason == "hidden")
    blocked = select(blocked_skeletons.c.name).distinct()

    def read(connection: Connection) -> list[Measure]:
        return [
            *sorted(Measure("blocked", "name", name) for name in connection.scalars(blocked)),
            *sorted(Measure("masked", *row) for row in connection.execute(select(schema.masks))),
            *sorted(Measure("hidden", *row) for row in connection.execute(hidden)),
        ]

    return await store.database.read(read)
