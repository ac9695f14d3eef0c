"""Reading the leaderboard and a player's profile."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Final

from sqlalchemy import Connection, func, select

from highcard.errors import Refusal
from highcard.game.commands import ANY, CLASSIC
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
_BEST: Final = _HOLDERS.order_by(
    ratings.c.provisional, ratings.c.rating.desc(), ratings.c.name
).limit(p.LEADERBOARD_SIZE)
_TOTALS: Final = _HOLDERS.with_only_columns(ratings.c.ruleset, func.count()).group_by(
    ratings.c.ruleset
)


class UnknownPlayer(Refusal):
    def __init__(self, name: str) -> None:
        super().__init__("unknown_player", f"nobody has claimed the name {name[:64]!r}")


async def leaderboard(store: Store, ruleset: str) -> p.Leaderboard:
    """For `any`, return the best of one ruleset after another."""
    return store.masks.over(await store.database.read(partial(_leaderboard, ruleset=ruleset)))


async def find_player(store: Store, name: str) -> tuple[str, str]:
    """Return a name that was typed in any case, and the key that holds it."""
    if not is_inert(name):
        raise UnknownPlayer(name)
    return await store.database.read(partial(_holder, name=store.masks.behind(name)))


async def profile(store: Store, name: str, ruleset: str) -> p.Profile:
    """For `any`, it is about the ruleset that they last played."""
    if not is_inert(ruleset):
        raise Refusal("bad_request", "a ruleset's name is one word")
    player = Player(*await find_player(store, name), ruleset)
    return store.masks.over(await store.database.read(partial(_profile, player=player)))


def _leaderboard(connection: Connection, ruleset: str) -> p.Leaderboard:
    require_whole(connection, RATINGS.name)
    counts = dict(connection.execute(_TOTALS).all())
    rulesets = sorted(counts, key=lambda one: (one != CLASSIC, one))
    chosen = [one for one in rulesets if ruleset in (one, ANY)]
    players = [
        p.RatedPlayer(**_rated(Player(name, key, one), decode_standing(text)))
        for one in chosen
        for name, key, text in connection.execute(_BEST.where(ratings.c.ruleset == one))
    ]
    return p.Leaderboard(players, sum(counts[one] for one in chosen), rulesets)


def _holder(connection: Connection, name: str) -> tuple[str, str]:
    claimed = select(claims.c.name, claims.c.key).filter_by(folded_name=folded_query(name))
    # A mirror has no claims, and knows a name only from its games, perhaps an earlier holder's.
    rated = select(ratings.c.name, holdings.c.key).where(
        ratings.c.folded_name == folded_query(name),
        holdings.c.name_hash == ratings.c.name_hash,
        holdings.c.until.is_(None),
    )
    for query in (claimed, rated):
        if row := connection.execute(query).first():
            return row.name, row.key
    raise UnknownPlayer(name)


def _profile(connection: Connection, player: Player) -> p.Profile:
    require_whole(connection, RATINGS.name)
    holder = {"name": player.name, "key": player.key}
    played = select(results.c.ruleset).filter_by(**holder).group_by(results.c.ruleset)
    rulesets = connection.scalars(played.order_by(func.max(results.c.position).desc())).all()
    if player.ruleset == ANY:
        player = player._replace(ruleset=rulesets[0] if rulesets else CLASSIC)
    latest = connection.execute(select(ratings.c.ruleset, ratings.c.standing).filter_by(**holder))
    standings = defaultdict(Standing, {ruleset: decode_standing(text) for ruleset, text in latest})
    theirs = select(results.c.result, results.c.standing).filter_by(**player._asdict())
    rows = connection.execute(theirs.order_by(results.c.position.desc()).limit(p.PROFILE_GAMES))
    games = [(decode_result(result), after and decode_standing(after)) for result, after in rows]
    history = [
        p.RatingAt(result.ended_at, round(after.rating.mean), after.rating.interval, result.game)
        for result, after in reversed(games)
        if after
    ]
    return p.Profile(
        **_rated(player, standings[player.ruleset]),
        history=history,
        head_to_head=_most_played(_rivals(result for result, after in games if after), player),
        against_bots=_most_played(_bots(result for result, _ in games), player),
        recent=[_played(result, after) for result, after in games[:_RECENT_GAMES]],
        changed_hands=handovers_of(connection, player.name),
        ratings=[
            p.RatedPlayer(**_rated(player._replace(ruleset=one), standings[one]))
            for one in rulesets
        ],
    )


def _rivals(rated: Iterable[SeatResult]) -> Iterable[tuple[str, Record]]:
    records: dict[tuple[str, str | None], Record] = defaultdict(Record)
    for result in rated:
        for other in result.opponents:
            outcome = outcome_against(result.place, [other.place])
            rival = other.name, other.key
            records[rival] = records[rival].adding(outcome, result.play)
    return [(name, record) for (name, _), record in records.items()]


def _bots(played: Iterable[SeatResult]) -> Iterable[tuple[str, Record]]:
    records: dict[str, Record] = defaultdict(Record)
    for result in played:
        bots = [(other.bot, other.place) for other in result.opponents if other.bot]
        if len(bots) == len(result.opponents) and not result.seeded:
            for bot in dict(bots):
                outcome = outcome_against(result.place, [at for one, at in bots if one == bot])
                records[bot] = records[bot].adding(outcome, result.play)
    return records.items()


def _most_played(records: Iterable[tuple[str, Record]], player: Player) -> list[p.Against]:
    ranked = sorted(records, key=lambda one: (-one[1].games, one[0]))
    return [p.Against(name=name, **_results(record, player)) for name, record in ranked[:_RIVALS]]


def _played(result: SeatResult, after: Standing | None) -> p.PlayedGame:
    rating = round(after.rating.mean) if after else None
    return p.PlayedGame(
        result.game,
        result.ended_at,
        result.outcome,
        result.score,
        result.resigned,
        result.play if result.ruleset == CLASSIC else None,
        result.opponents,
        rating,
    )


def _rated(player: Player, standing: Standing) -> Mapping[str, Any]:
    rating = standing.rating
    return {
        **player._asdict(),
        **_results(standing.tally, player),
        "rating": round(rating.mean),
        "rating_interval": rating.interval,
        "provisional": rating.is_provisional,
    }


def _results(record: Record, player: Player) -> Mapping[str, Any]:
    reviewed = record.games if player.ruleset == CLASSIC else 0
    interval = mean_interval(reviewed, record.play_total, record.play_squares)
    return {
        "games": record.games,
        "wins": record.wins,
        "ties": record.ties,
        "play": round(record.play_total / reviewed, 2) if reviewed else None,
        "play_interval": interval and (round(interval[0], 2), round(interval[1], 2)),
    }
