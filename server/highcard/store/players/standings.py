"""Rating the results in the ledger's order, and going back when an earlier one changes."""

from collections.abc import Mapping
from itertools import groupby
from operator import attrgetter
from typing import Final, NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.game.folding import folded
from highcard.ledger.entries import name_hash
from highcard.players.ratings import Rating, Record, rate
from highcard.players.seat_results import SeatResult
from highcard.store.players.schema import AWAITS_RATING, ratings, results

# Few enough that a server's plays hardly wait for the writer.
_GAMES_A_STEP: Final = 16
_seats: Final = results.c


class Player(NamedTuple):
    """Who has a rating. Under a new key a name starts afresh, since it may be someone else."""

    name: str
    key: str
    ruleset: str


class Standing(Struct, frozen=True):
    rating: Rating = Rating()
    tally: Record = Record()


decode_standing: Final = msgspec.json.Decoder(Standing).decode
decode_result: Final = msgspec.json.Decoder(SeatResult).decode

_NEXT_GAMES: Final = (
    select(_seats.position).where(AWAITS_RATING).distinct().order_by(_seats.position)
).limit(_GAMES_A_STEP)
_NEXT_SEATS: Final = (
    select(results).where(_seats.position.in_(_NEXT_GAMES)).order_by(_seats.position, _seats.seat)
)
_SET_STANDING: Final = update(results).where(
    _seats.position == bindparam("at"), _seats.seat == bindparam("of")
)


def as_text(value: Struct) -> str:
    return msgspec.json.encode(value).decode()


async def rate_next_games(connection: AsyncConnection) -> int:
    """Rate the first few games that await it, and return how many there were."""
    rows = (await connection.execute(_NEXT_SEATS)).all()
    standings = {
        player: await _latest(connection, player) or Standing()
        for player in {Player(row.name, row.key, row.ruleset) for row in rows}
    }
    games, changes = [list(seats) for _, seats in groupby(rows, attrgetter("position"))], []
    for seats in games:
        players = [Player(row.name, row.key, row.ruleset) for row in seats]
        played = [decode_result(row.result) for row in seats]
        after = rate([standings[one].rating for one in players], [one.place for one in played])
        for row, player, result, rating in zip(seats, players, played, after, strict=True):
            record = standings[player].tally.adding(result.outcome, result.play)
            standings[player] = standing = Standing(rating, record)
            changes.append({"at": row.position, "of": row.seat, "standing": as_text(standing)})
    if changes:
        await connection.execute(_SET_STANDING, changes)
        await _publish(connection, standings)
    return len(games)


async def rate_again_from(connection: AsyncConnection, position: int) -> None:
    """Undo the rating of the game at this position, and of every later one."""
    undone = (_seats.position >= position) & _seats.standing.is_not(None)
    touched = select(_seats.name, _seats.key, _seats.ruleset).where(undone).distinct()
    players = [Player(*row) for row in await connection.execute(touched)]
    await connection.execute(update(results).where(undone).values(standing=None))
    await _publish(connection, {player: await _latest(connection, player) for player in players})


async def _latest(connection: AsyncConnection, player: Player) -> Standing | None:
    rated = (
        select(_seats.standing).filter_by(**player._asdict()).where(_seats.standing.is_not(None))
    )
    text = await connection.scalar(rated.order_by(_seats.position.desc()).limit(1))
    return decode_standing(text) if text else None


async def _publish(connection: AsyncConnection, latest: Mapping[Player, Standing | None]) -> None:
    if not latest:
        return
    theirs = [ratings.c[field] == bindparam(field) for field in Player._fields]
    await connection.execute(delete(ratings).where(*theirs), [one._asdict() for one in latest])
    rows = [
        {
            **player._asdict(),
            "name_hash": name_hash(player.name),
            "folded_name": folded(player.name),
            "provisional": standing.rating.is_provisional,
            "rating": standing.rating.merit,
            "standing": as_text(standing),
        }
        for player, standing in latest.items()
        if standing
    ]
    if rows:
        await connection.execute(insert(ratings), rows)
