"""The events. A field that defaults to None is left out of the JSON when it is unset or hidden."""

from typing import Final, Literal, get_args

from msgspec import Struct

from highcard.cards.shuffles import ShuffleName

Kind = Literal["game", "deal", "deck"]
PlayedBy = Literal["player", "bot", "clock"]


class _Event(Struct, tag_field="type", frozen=True, omit_defaults=True, gc=False):
    seq: int
    at: str


class GameCreated(_Event, tag="game_created", frozen=True):
    game: str
    kind: Kind
    format: int
    rules: int
    seats: int
    packs: int
    bots: int
    shuffle: ShuffleName
    clock_ms: int
    pace_ms: int
    unlisted: bool
    open: bool
    commitment: str
    seed: int | None = None
    repeat_packs: int | None = None


class PlayerJoined(_Event, tag="player_joined", frozen=True):
    seat: int
    name: str
    bot: str | None = None
    entropy: str | None = None


class PlayerLeft(_Event, tag="player_left", frozen=True):
    seat: int
    name: str


class PlayerResigned(_Event, tag="player_resigned", frozen=True):
    seat: int
    name: str


class DeckRestocked(_Event, tag="deck_restocked", frozen=True):
    packs: int
    suits: tuple[str, ...]


class DeckShuffled(_Event, tag="deck_shuffled", frozen=True):
    cards: tuple[str, ...] | None = None


class CardDealt(_Event, tag="card_dealt", frozen=True):
    seat: int
    slot: int
    card: str | None = None


class CardPlayed(_Event, tag="card_played", frozen=True):
    seat: int
    turn: int
    by: PlayedBy
    slot: int | None = None
    card: str | None = None


class ShownPlay(Struct, frozen=True, gc=False):
    seat: int
    slot: int
    card: str


class TurnResolved(_Event, tag="turn_resolved", frozen=True):
    turn: int
    plays: tuple[ShownPlay, ...]
    winner: int | None


class ScoreChanged(_Event, tag="score_changed", frozen=True):
    seat: int
    points: int
    total: int


class GameFinished(_Event, tag="game_finished", frozen=True):
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    secret: str


class GameAborted(_Event, tag="game_aborted", frozen=True):
    reason: str
    secret: str


Event = (
    GameCreated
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
Ending = GameFinished | GameAborted

TYPE_NAMES: Final[dict[type, str]] = {
    event_type: event_type.__struct_config__.tag for event_type in get_args(Event)
}
