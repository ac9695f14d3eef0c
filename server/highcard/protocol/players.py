"""Claiming a name, and what the leaderboard and a profile hold."""

from typing import Final

from msgspec import Struct

from highcard.game.commands import CLASSIC
from highcard.players.ratings import Outcome
from highcard.players.seat_results import Opponent
from highcard.protocol.base import BaseRequest
from highcard.protocol.messages import Name
from highcard.streams.signing import Hex32, Hex64

LEADERBOARD_SIZE: Final = 200
# A profile's chart, opponents and results against bots cover this many of the latest games.
PROFILE_GAMES: Final = 1000


class Claim(BaseRequest, tag="claim"):
    name: Name
    key: Hex32
    signature: Hex64


class Results(Struct, kw_only=True):
    games: int
    wins: int
    ties: int
    # The mean a game, with its 95% interval. Null with no game, and the interval with one too.
    # Only the classic game can tell the play from the deal, so it is null in any other.
    play: float | None
    play_interval: tuple[float, float] | None


class RatedPlayer(Results, kw_only=True):
    """The results are those of rated games."""

    name: str
    key: Hex32
    rating: int
    rating_interval: tuple[int, int]
    provisional: bool
    ruleset: str = CLASSIC


class Leaderboard(Struct):
    players: list[RatedPlayer]
    # How many have a rating, since `players` holds only the best.
    total: int
    # Every ruleset in which someone has a rating.
    rulesets: list[str] = []


class Against(Results, kw_only=True):
    """A win here is a better place than this opponent's, whoever won the game."""

    name: str


class PlayedGame(Struct):
    id: str
    ended_at: str
    outcome: Outcome
    score: int
    resigned: bool
    play: float | None
    opponents: list[Opponent]
    # After the game; null unless it was rated.
    rating: int | None


class RatingAt(Struct):
    at: str
    rating: int
    interval: tuple[int, int]
    # The id of the game that led to it. Release 0.2.0 does not send it.
    game: str | None = None


class Handover(Struct):
    """The operator released the name, and then another key claimed it."""

    at: str
    old_key: Hex32
    new_key: Hex32


class Profile(RatedPlayer, kw_only=True):
    """All but `ratings` and `changed_hands` is about one ruleset."""

    history: list[RatingAt]
    head_to_head: list[Against]
    # By strategy, from the games against the server's bots alone.
    against_bots: list[Against]
    recent: list[PlayedGame]
    # Oldest first. Release 0.2.0 does not send it.
    changed_hands: list[Handover] = []
    # One for each ruleset that they have played, the latest first.
    ratings: list[RatedPlayer] = []
