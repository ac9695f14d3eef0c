"""What can be asked of a game."""

from msgspec import Struct

from highcard.cards.shuffles import ShuffleName
from highcard.rulesets.highcard.events import Kind, PlayedBy


class Settings(Struct, frozen=True, kw_only=True):
    """What a game is created with."""

    kind: Kind = "game"
    seats: int = 2
    packs: int = 1
    # How many of the last seats are for the engine's own bots.
    bots: int = 0
    shuffle: ShuffleName = "fair"
    seed: int | None = None
    clock_ms: int = 0
    pace_ms: int = 0
    unlisted: bool = False
    # For `deck`: deal everything out again, with this many packs.
    repeat_packs: int | None = None


class Join(Struct, frozen=True, gc=False):
    name: str
    bot: str | None = None
    entropy: str | None = None
    # A join that is decided again: its name is held only to the rules that never change.
    recorded: bool = False


class Leave(Struct, frozen=True, gc=False):
    seat: int


class Play(Struct, frozen=True, gc=False):
    seat: int
    turn: int
    slot: int
    by: PlayedBy


class Resign(Struct, frozen=True, gc=False):
    seat: int


class Abort(Struct, frozen=True, gc=False):
    reason: str


class DealOut(Struct, frozen=True, gc=False):
    """Carry out a whole `deal` or `deck`."""


Command = Join | Leave | Play | Resign | Abort | DealOut
