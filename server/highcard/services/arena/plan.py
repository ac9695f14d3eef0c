"""What an arena is asked to do."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from highcard.game.commands import CLASSIC, OptionValue
from highcard.game.ruleset import Ruleset
from highcard.services.arena.entrants import Entrant
from highcard.tournaments.schedules import arena_groups
from highcard.tournaments.state import Group, house_name

# A tournament's log is held in memory, and its export must be one that an audit reads.
MAX_GAMES: Final = 300_000
# The first batches are small, so that a bad entrant is soon found and Ctrl-C finds whole rounds.
_FIRST_BATCH: Final = 2
_LARGEST_BATCH: Final = 32


class Conditions(NamedTuple):
    """What holds for all its games."""

    seed: int
    # Its name or its file, which each referee loads for itself.
    ruleset: str
    options: dict[str, OptionValue]
    seats: int
    move_seconds: float
    memory_mib: int
    confined: bool = True

    @property
    def start_seconds(self) -> float:
        return 5 + 5 * self.move_seconds

    @property
    def is_classic(self) -> bool:
        return (self.ruleset, self.seats) == (CLASSIC, 2)

    @property
    def packs(self) -> int:
        return int(self.options["packs"]) if self.ruleset == CLASSIC else 1


class Plan(NamedTuple):
    entrants: list[Entrant]
    ruleset: Ruleset
    conditions: Conditions
    deals: int
    until_sure: bool = False
    jobs: int = 1

    def games(self, entrants: int) -> int:
        seats = self.conditions.seats
        return seats * len(arena_groups(range(entrants), seats, 1)) * self.deals

    def seated(self, group: Group) -> tuple[Entrant, ...]:
        bot = self.ruleset.usual_strategy
        return tuple(
            Entrant(house_name(one), bot, bot) if one < 0 else self.entrants[one] for one in group
        )

    def batches(self, entrants: Sequence[int]) -> Iterator[tuple[Group, range]]:
        """They depend on nothing else, so a strategy that keeps state always meets the same."""
        seats, first, size = self.conditions.seats, 1, _FIRST_BATCH
        while first <= self.deals:
            # Only pairs stay together from one deal to the next.
            deals = range(first, min(first + (size if seats == 2 else 1), self.deals + 1))
            for group in arena_groups(entrants, seats, first):
                yield group, deals
            first, size = deals.stop, min(2 * size, _LARGEST_BATCH)
