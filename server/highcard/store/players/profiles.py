"""Reading the leaderboard and a player's profile."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Final

from sqlalchemy import Connection, func, select

from highcard.errors import Refusal
from highcard.game.folding import folded_query
from highcard.players.intervals import mean_interval
from highcard.players.ratings import Record, outcome_against
from highcard.players.seat_results import SeatResult
from highcard.protocol import players as p
from highcard.store.players.changes import handovers_of
from highcard.store.players.projection import RATINGS
from highcard.store.players.schema import claims, holdings, ratings, results
from highcard.store.players.standings import Player, Standing, decode_result, decode_standing
from highcard.store.projection_states import require_whole
from highcard.store.store import Store
from highcard.text.wording import is_inert

_RECENT_GAMES: Final = 20
_RIVALS: Final = 20
_HOLDERS: Final = select(ratings.c.name, ratings.c.key, ratings.c.standing).where(
    holdings.c.name_hash == ratings.c.name_hash,
    holdings.c.key == ratings.c.key,
    holdings.c.until.is_(None),
)
_BEST: Final = _HOLDERS.order_by(ratings.c.provisional, ratings.c.rating.desc(), ratings.c.name)
_TOTAL: Final = select(func.count()).select_from(_HOLDERS.subquery())


class UnknownPlayer(Refusal):
    def __init__(self, name: str) -> None:
        super().__init__("unknown_player", f"nobody has claimed the name {name[:64]!r}")


async def leaderboard(store: Store) -> p.Leaderboard:
    return store.masks.over(await store.database.read(_leaderboard))


async def find_player(store: Store, name: str) -> Player:
    """Return the holder of a name, typed in any case."""
    if not is_inert(name):
        raise UnknownPlayer(name)
    return await store.database.read(partial(_holder, name=store.masks.behind(name)))


async def profile(store: Store, name: str) -> p.Profile:
    player = await find_player(store, name)
    return store.masks.over(await store.database.read(partial(_profile, player=player)))


def _leaderboard(connection: Connection) -> p.Leaderboard:
    require_whole(connection, RATINGS.name)
    rows = connection.execute(_BEST.limit(p.LEADERBOARD_SIZE)).all()
    players = [
        p.RatedPlayer(**_rated(Player(name, key), decode_standing(text)))
        for name, key, text in rows
    ]
    return p.Leaderboard(players, connection.scalar(_TOTAL) or 0)


def _holder(connection: Connection, name: str) -> Player:
    claimed = select(claims.c.name, claims.c.key).filter_by(folded_name=folded_query(name))
    # A mirror has no claims, and knows a name only from its games, perhaps an earlier holder's.
    rated = select(ratings.c.name, holdings.c.key).where(
        ratings.c.folded_name == folded_query(name),
        holdings.c.name_hash == ratings.c.name_hash,
        holdings.c.until.is_(None),
    )
    for query in (claimed, rated):
        if row := connection.execute(query).first():
            return Player(row.name, row.key)
    raise UnknownPlayer(name)


def _profile(connection: Connection, player: Player) -> p.Profile:
    require_whole(connection, RATINGS.name)
    latest = connection.scalar(select(ratings.c.standing).filter_by(**player._asdict()))
    theirs = select(results.c.result, results.c.standing).filter_by(**player._asdict())
    rows = connection.execute(theirs.order_by(results.c.position.desc()).limit(p.PROFILE_GAMES))
    games = [(decode_result(result), after and decode_standing(after)) for result, after in rows]
    history = [
        p.RatingAt(result.ended_at, round(after.rating.mean), after.rating.interval)
        for result, after in reversed(games)
        if after
    ]
    return p.Profile(
        **_rated(player, decode_standing(latest) if latest else Standing()),
        history=history,
        head_to_head=_head_to_head(result for result, after in games if after),
        against_bots=_against_bots(result for result, _ in games),
        recent=[_played(result, after) for result, after in games[:_RECENT_GAMES]],
        changed_hands=handovers_of(connection, player.name),
    )


def _head_to_head(rated: Iterable[SeatResult]) -> list[p.Against]:
    records: dict[tuple[str, str | None], Record] = defaultdict(Record)
    for result in rated:
        for other in result.opponents:
            outcome = outcome_against(result.place, [other.place])
            rival = other.name, other.key
            records[rival] = records[rival].adding(outcome, result.play)
    return _most_played((name, record) for (name, _), record in records.items())


def _against_bots(played: Iterable[SeatResult]) -> list[p.Against]:
    records: dict[str, Record] = defaultdict(Record)
    for result in played:
        bots = [(other.bot, other.place) for other in result.opponents if other.bot]
        if len(bots) == len(result.opponents) and not result.seeded:
            for bot in dict(bots):
                outcome = outcome_against(result.place, [at for one, at in bots if one == bot])
                records[bot] = records[bot].adding(outcome, result.play)
    return _most_played(records.items())


def _most_played(records: Iterable[tuple[str, Record]]) -> list[p.Against]:
    ranked = sorted(records, key=lambda one: (-one[1].games, one[0]))
    return [p.Against(name=name, **_results(record)) for name, record in ranked[:_RIVALS]]


def _played(result: SeatResult, after: Standing | None) -> p.PlayedGame:
    rating = round(after.rating.mean) if after else None
    return p.PlayedGame(
        result.game,
        result.ended_at,
        result.outcome,
        result.score,
        result.resigned,
        result.play,
        result.opponents,
        rating,
    )


def _rated(player: Player, standing: Standing) -> Mapping[str, Any]:
    rating = standing.rating
    return {
        **player._asdict(),
        **_results(standing.tally),
        "rating": round(rating.mean),
        "rating_interval": rating.interval,
        "provisional": rating.is_provisional,
    }


def _results(record: Record) -> Mapping[str, Any]:
    interval = mean_interval(record.games, record.play_total, record.play_squares)
    return {
        "games": record.games,
        "wins": record.wins,
        "ties": record.ties,
        "play": round(record.play_total / record.games, 2) if record.games else None,
        "play_interval": interval and (round(interval[0], 2), round(interval[1], 2)),
    }
