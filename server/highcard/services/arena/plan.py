"""What an arena is asked to do."""

from math import comb
from typing import Final, NamedTuple

from highcard.services.arena.entrants import Entrant

# A tournament's log is held in memory, and its export must be one that an audit reads.
MAX_GAMES: Final = 300_000


class Conditions(NamedTuple):
    """What holds for all its games."""

    seed: int
    packs: int
    move_seconds: float
    memory_mib: int
    confined: bool = True

    @property
    def start_seconds(self) -> float:
        return 5 + 5 * self.move_seconds


class Plan(NamedTuple):
    entrants: list[Entrant]
    conditions: Conditions
    deals: int
    until_sure: bool = False
    jobs: int = 1

    @property
    def games(self) -> int:
        return 2 * comb(len(self.entrants), 2) * self.deals
