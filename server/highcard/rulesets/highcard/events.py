"""The events of format 1, beside those that every game has."""

from collections.abc import Mapping
from typing import Final

from msgspec import Struct

from highcard.cards.shuffles import ShuffleName
from highcard.errors import Refusal
from highcard.game.commands import CLASSIC, Command, Move, OptionValue, Settings
from highcard.game.events import (
    Commanded,
    GameAborted,
    GameCreated,
    GameFinished,
    GameKind,
    Moved,
    PlayerJoined,
    PlayerLeft,
    PlayerResigned,
    Shuffled,
)
from highcard.game.receipts import PlaySent
from highcard.streams.stream import Event

TITLE: Final = "Highcard"


class Dealing(Settings, frozen=True, kw_only=True):
    """The settings of a `deal` or a `deck`."""

    kind: GameKind
    # For `deck`: deal everything out again, with this many packs.
    repeat_packs: int | None = None


class DealOut(Command, frozen=True):
    """Carry out a whole `deal` or `deck`."""


class ClassicCreated(GameCreated, tag="game_created", frozen=True, kw_only=True):
    kind: GameKind
    packs: int
    shuffle: ShuffleName
    repeat_packs: int | None = None

    @property
    def ruleset(self) -> str:
        return CLASSIC

    @property
    def title(self) -> str:
        return TITLE

    @property
    def options(self) -> Mapping[str, OptionValue]:
        return {"packs": self.packs}

    def settings(self) -> Settings:
        table = GameCreated.settings(self)
        if self.kind == "game" and self.repeat_packs is None:
            return table
        shared = {name: getattr(table, name) for name in table.__struct_fields__}
        return Dealing(**shared, kind=self.kind, repeat_packs=self.repeat_packs)


class DeckRestocked(Commanded, tag="deck_restocked", frozen=True):
    packs: int
    suits: tuple[str, ...]

    def command(self) -> DealOut:
        return DealOut()


class DeckShuffled(Shuffled, tag="deck_shuffled", frozen=True):
    cards: tuple[str, ...] | None = None

    def top_first(self) -> tuple[str, ...]:
        return self.cards or ()


class CardDealt(Event, tag="card_dealt", frozen=True):
    seat: int
    slot: int
    card: str | None = None


class CardPlayed(Moved, tag="card_played", frozen=True):
    turn: int
    slot: int | None = None
    card: str | None = None

    def command(self) -> Move:
        if self.slot is None:
            raise Refusal("bad_request", "it names no slot")
        return Move(self.seat, self.turn, self.slot, self.by)

    def note(self, game_id: str) -> PlaySent:
        slot = -1 if self.slot is None else self.slot
        return PlaySent(game_id, self.seat, self.turn, slot, self.card)


class ShownPlay(Struct, frozen=True, gc=False):
    seat: int
    slot: int
    card: str


class TurnResolved(Event, tag="turn_resolved", frozen=True):
    turn: int
    plays: tuple[ShownPlay, ...]
    winner: int | None


class ScoreChanged(Event, tag="score_changed", frozen=True):
    seat: int
    points: int
    total: int


ClassicEvent = (
    ClassicCreated
    | PlayerJoined
    | PlayerLeft
    | PlayerResigned
    | DeckRestocked
    | DeckShuffled
    | CardDealt
    | CardPlayed
    | TurnResolved
    | ScoreChanged
    | GameFinished
    | GameAborted
)
