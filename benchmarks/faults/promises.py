"""What the server told its clients, which the log must bear out."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

Event = dict[str, Any]


@dataclass
class GamePromises:
    """One game's."""

    # For each reply to a create, a join or a play: the fields of the event that it vouches for.
    acknowledged: list[Event] = field(default_factory=list)
    # As JSON, once for each way in which some viewer saw an event.
    pushed: set[bytes] = field(default_factory=set)


@dataclass
class Promises:
    games: defaultdict[str, GamePromises] = field(default_factory=lambda: defaultdict(GamePromises))
    # Refusals, gaps and waits without end, as the clients met them.
    complaints: list[str] = field(default_factory=list)
    resent: int = 0

    @property
    def plays(self) -> int:
        claims = (claim for game in self.games.values() for claim in game.acknowledged)
        return sum(claim["type"] == "card_played" for claim in claims)
