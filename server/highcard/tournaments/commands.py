"""What can be asked of a tournament."""

from collections.abc import Callable

from msgspec import Struct

from highcard.tournaments.events import Result, SitOutCause, WithdrawalCause
from highcard.tournaments.state import Group


class Enter(Struct, frozen=True):
    name: str
    bot: str | None = None
    proof: str | None = None
    token_hash: str | None = None


class Withdraw(Struct, frozen=True):
    entrant: int
    cause: WithdrawalCause
    reason: str | None = None


class SitOut(Struct, frozen=True):
    entrant: int
    cause: SitOutCause


class Return(Struct, frozen=True):
    entrant: int


class Readmit(Struct, frozen=True):
    entrant: int


class AddOrganiser(Struct, frozen=True):
    pass


class Pause(Struct, frozen=True):
    pass


class Resume(Struct, frozen=True):
    pass


class Start(Struct, frozen=True):
    pass


class PairRound(Struct, frozen=True):
    """`game_for` gives the id of each group's game, in their order. An arena's may have none."""

    game_for: Callable[[Group], str | None]


class Replay(Struct, frozen=True):
    pairing: int
    head: str
    game: str


class Decide(Struct, frozen=True, gc=False):
    pairing: int
    result: Result
    reason: str | None = None


class Finish(Struct, frozen=True):
    reason: str | None = None


class Cancel(Struct, frozen=True):
    reason: str


Command = (
    Enter
    | Withdraw
    | SitOut
    | Return
    | Readmit
    | AddOrganiser
    | Pause
    | Resume
    | Start
    | PairRound
    | Replay
    | Decide
    | Finish
    | Cancel
)
