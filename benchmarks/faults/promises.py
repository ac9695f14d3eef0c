"""What the server told its clients, which the log must bear out."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Event = dict[str, Any]


@dataclass
class GamePromises:
    """One game's."""

    # For each reply to a create, a join or a play: the fields of the event that it vouches for.
    acknowledged: list[Event] = field(default_factory=list)
    # As JSON, once for each way in which some viewer saw an event.
    pushed: set[bytes] = field(default_factory=set)


class ToldPairing(NamedTuple):
    round: int
    names: tuple[str, ...]
    game: str | None
    points: tuple[float, ...] | None

    @classmethod
    def of(cls, number: int, pairing: dict[str, Any]) -> "ToldPairing":
        points = pairing["points"] and tuple(pairing["points"])
        return cls(number, tuple(pairing["names"]), pairing["game"], points)


@dataclass
class TournamentPromises:
    entrants: set[str] = field(default_factory=set)
    # Once for each state in which a pairing was pushed.
    pairings: set[ToldPairing] = field(default_factory=set)


@dataclass
class Promises:
    games: defaultdict[str, GamePromises] = field(default_factory=lambda: defaultdict(GamePromises))
    tournaments: defaultdict[str, TournamentPromises] = field(
        default_factory=lambda: defaultdict(TournamentPromises)
    )
    # The key of each name.
    claims: dict[str, str] = field(default_factory=dict)
    # What the feed's reader got: each event's name, and its record.
    fed: list[tuple[str, str]] = field(default_factory=list)
    # Refusals, gaps and waits without end, as the clients met them.
    complaints: list[str] = field(default_factory=list)
    kills: int = 0
    resent: int = 0
    mirror_updates: int = 0

    @property
    def plays(self) -> int:
        claims = (claim for game in self.games.values() for claim in game.acknowledged)
        return sum(claim["type"] in ("card_played", "move_made") for claim in claims)
