"""Tables whose seats are kept for given holders: rematches, and the games of tournaments."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Boolean, Column, Index, Table, Text, bindparam, func, select

from highcard.store import schema
from highcard.store.database import Conflict, Database

reservations: Final = Table(
    "reservations",
    schema.metadata,
    Column("game", schema.KEY, primary_key=True),
    Column("scope", schema.KEY, nullable=False),
    Column("holders", Text, nullable=False),
    Column("tournament", Boolean, nullable=False),
    Index("reservations_by_scope", "scope"),
    sqlite_with_rowid=False,
)

_OF_GAMES: Final = select(reservations).where(
    reservations.c.game.in_(bindparam("ids", expanding=True))
)
_STATUS: Final = select(schema.games.c.status).where(schema.games.c.game == reservations.c.game)
_WITHDRAWAL: Final = select(schema.withdrawals.c.reason).where(
    schema.withdrawals.c.id == reservations.c.game
)
_IN_SCOPE: Final = select(
    reservations.c.game, func.coalesce(_WITHDRAWAL.scalar_subquery(), _STATUS.scalar_subquery())
).where(reservations.c.scope == bindparam("scope"))
_COPIED_AT_ONCE: Final = 500


class Reservation(NamedTuple):
    # The game or the tournament in which the holders got their tokens.
    scope: str
    # Each holder's name, by the hash of their token in that scope.
    holders: dict[str, str]
    tournament: bool = False


async def reserve(database: Database, game_id: str, reservation: Reservation) -> None:
    """Store a reservation before its game, so that the table is never open to all."""
    scope, holders, tournament = reservation
    row = (game_id, scope, msgspec.json.encode(holders).decode(), tournament)
    try:
        async with database.writing() as writer:
            await database.insert(writer, reservations, [row])
    except Conflict:
        # An earlier try, or another server, has stored the same.
        return


async def reservations_of(database: Database, game_ids: Sequence[str]) -> dict[str, Reservation]:
    if not game_ids:
        return {}
    rows = await database.read(lambda at: at.execute(_OF_GAMES, {"ids": game_ids}).all())
    return {
        game_id: Reservation(scope, msgspec.json.decode(holders), tournament)
        for game_id, scope, holders, tournament in rows
    }


async def reserved_in(database: Database, scope: str) -> dict[str, str | None]:
    """Return each reserved game's status, or why it was withdrawn; None if it is not stored."""
    return dict(await database.read(lambda at: at.execute(_IN_SCOPE, {"scope": scope}).all()))


async def copy(source: Database, target: Database) -> None:
    """Add the reservations that the target lacks."""
    after, game = "", reservations.c.game
    while True:
        page = select(reservations).where(game > after).order_by(game).limit(_COPIED_AT_ONCE)
        async with source.reading() as connection:
            rows = (await connection.execute(page)).all()
        if not rows:
            return
        held = await reservations_of(target, [row.game for row in rows])
        async with target.writing() as writer:
            await target.insert(writer, reservations, [r for r in rows if r.game not in held])
        after = rows[-1].game
