"""What an arena is asked to do, and what holds for all its games."""

from typing import Final, NamedTuple

# An entrant is dropped once it has forfeited this many games in a row against one opponent;
FORFEITS_IN_A_ROW: Final = 3
# or this many in all, if they are over a tenth of its games;
FORFEITS_IN_ALL: Final = 5
# or this many by running out of time.
TIMEOUTS_IN_ALL: Final = 10


class Entrant(NamedTuple):
    name: str
    # As the user gave it, and as a log has it: without the folders that lead to it.
    spec: str
    label: str


class Rules(NamedTuple):
    seed: int
    packs: int
    move_seconds: float
    memory_mib: int

    @property
    def start_seconds(self) -> float:
        return 5 + 5 * self.move_seconds


class Plan(NamedTuple):
    entrants: list[Entrant]
    rules: Rules
    deals: int
    until_sure: bool
    jobs: int
    store: bool


class Failure(NamedTuple):
    """Why an entrant forfeited a game."""

    # Words that follow its name: what it did, in which turn, and at which line of which file.
    deed: str
    is_timeout: bool = False
    # Why it is dropped, if this is enough for that.
    last_straw: str | None = None


class Forfeit(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.deed)
        self.failure = failure


class Stopped(BaseException):
    """The arena wants no more results. It passes through a game, as Ctrl-C would."""
