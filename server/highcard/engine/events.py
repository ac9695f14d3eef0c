"""The events of format 2, beside those that every game has. Lists of cards run from the bottom up.

They speak of piles, prompts, notes and scores, so that a reader needs no code for any one game.
"""

from typing import Literal

from highcard.errors import Refusal
from highcard.game.commands import Command, Move, OptionValue
from highcard.game.events import (
    Commanded,
    GameAborted,
    GameCreated,
    GameFinished,
    Moved,
    PlayerJoined,
    PlayerLeft,
    PlayerResigned,
    Shuffled,
)
from highcard.game.events import SeatAsked as SeatAsked
from highcard.game.receipts import MoveSent
from highcard.streams.stream import Event

SeenBy = Literal["nobody", "owner", "everyone"]
Look = Literal["hand", "stack", "spread"]
Codes = tuple[str, ...]


class PileGameCreated(GameCreated, tag="game_created", frozen=True, kw_only=True):
    ruleset: str
    ruleset_version: int
    title: str
    lowest_wins: bool
    options: dict[str, OptionValue]
    ruleset_sha256: str | None = None
    # Whether an option differs from its default. Ratings must tell that without the ruleset.
    house_rules: bool = False


class PileMade(Event, tag="pile_made", frozen=True):
    """`pile` is its name, and for a seat's pile also a colon and that seat."""

    pile: str
    seen_by: SeenBy
    look: Look
    count: int
    seat: int | None = None
    cards: Codes | None = None


class PileShuffled(Shuffled, tag="pile_shuffled", frozen=True):
    pile: str
    cards: Codes | None = None

    def top_first(self) -> Codes:
        return (self.cards or ())[::-1]


class CardsMoved(Event, tag="cards_moved", frozen=True):
    source: str
    target: str
    count: int
    cards: Codes | None = None


class CardsShown(Event, tag="cards_shown", frozen=True):
    """They are shown to the seat `to`, or else to everyone, and stay where they are."""

    pile: str
    count: int
    to: int | None = None
    cards: Codes | None = None


class MoveMade(Moved, tag="move_made", frozen=True):
    prompt: int
    kind: str
    choice: tuple[str, ...] | None = None
    signature: str | None = None

    def command(self) -> Move:
        if self.choice is None:
            raise Refusal("bad_request", "it names no choice")
        return Move(self.seat, self.prompt, self.choice, self.by, self.signature)

    def note(self, game_id: str) -> MoveSent:
        return MoveSent(game_id, self.seat, self.prompt, self.choice or ())


class NoteSet(Event, tag="note_set", frozen=True):
    """With no value, the note is taken away."""

    name: str
    seat: int | None = None
    value: str | None = None


class Announced(Event, tag="announced", frozen=True):
    """With a seat, the text follows its player's name."""

    text: str
    seat: int | None = None


class ScoresChanged(Event, tag="scores_changed", frozen=True):
    points: tuple[int, ...]
    totals: tuple[int, ...]


class ReplaceRuleset(Command, frozen=True):
    version: int
    sha256: str


class RulesetReplaced(Commanded, tag="ruleset_replaced", frozen=True):
    """The game goes on under a changed file, which gives the same events up to here."""

    ruleset_version: int
    ruleset_sha256: str

    def command(self) -> ReplaceRuleset:
        return ReplaceRuleset(self.ruleset_version, self.ruleset_sha256)


class PileGameFinished(GameFinished, tag="game_finished", frozen=True):
    places: tuple[int, ...]


PileEvent = (
    PileGameCreated
    | PlayerJoined
    | PlayerLeft
    | PlayerResigned
    | PileMade
    | PileShuffled
    | CardsMoved
    | CardsShown
    | SeatAsked
    | MoveMade
    | NoteSet
    | Announced
    | ScoresChanged
    | RulesetReplaced
    | PileGameFinished
    | GameAborted
)
