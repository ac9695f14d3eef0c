"""What can be asked of a game."""

from typing import Final, Literal

from msgspec import Struct

from highcard.cards.shuffles import ShuffleName

# The ruleset that is meant wherever none is named, and the word that names them all.
CLASSIC: Final = "highcard"
ANY: Final = "any"

OptionValue = bool | int | str
MovedBy = Literal["player", "bot", "clock"]
# A slot in the classic game, and elsewhere some of the strings that a prompt offered.
Choice = int | tuple[str, ...]


class Settings(Struct, frozen=True, kw_only=True):
    """What a game is created with."""

    ruleset: str = CLASSIC
    options: dict[str, OptionValue] = {}
    seats: int = 2
    # How many of the last seats are for the engine's own bots.
    bots: int = 0
    shuffle: ShuffleName = "fair"
    seed: int | None = None
    clock_ms: int = 0
    pace_ms: int = 0
    unlisted: bool = False


class Command(Struct, frozen=True, gc=False):
    pass


class Join(Command, frozen=True):
    name: str
    bot: str | None = None
    entropy: str | None = None
    # A join that is decided again: its name is held only to the rules that never change.
    recorded: bool = False


class Leave(Command, frozen=True):
    seat: int


class Move(Command, frozen=True):
    seat: int
    # The number of what it answers, which in the classic game is the turn.
    prompt: int
    choice: Choice
    by: MovedBy
    signature: str | None = None


class Resign(Command, frozen=True):
    seat: int


# The reason of an abort after which a tournament plays the pairing again.
RESTORED: Final = "the server was restored from a backup, so the deck may be known"


class Abort(Command, frozen=True):
    reason: str
