"""The state of a classic game, what each event does to it, and who may see each event."""

from operator import attrgetter
from typing import Any, ClassVar, Final, Self

from msgspec import field
from msgspec.structs import replace

from highcard.cards.card import BY_CODE, FACE_DOWN
from highcard.cards.deck import Deck
from highcard.cards.hand import Hand
from highcard.cards.player import Player
from highcard.errors import Refusal
from highcard.game.events import GameFinished
from highcard.game.state import SHARED_FOLD, Game, fold_ending
from highcard.game.visibility import CREATED, SHARED_SHOWN, Hidden, Shown
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.seat_view import SeatView, Turn

_HIDDEN: Final = Hidden(
    {
        **SHARED_SHOWN,
        e.ClassicCreated: Shown(f"{CREATED} kind packs shuffle repeat_packs", "", "seed"),
        e.DeckRestocked: Shown("packs suits"),
        e.DeckShuffled: Shown("", to_open_spectators="cards"),
        e.CardDealt: Shown("seat slot", "card", "card"),
        e.CardPlayed: Shown("seat turn by", "slot card", "slot card"),
        e.TurnResolved: Shown("turn plays winner"),
        e.ScoreChanged: Shown("seat points total"),
    }
)
_score_of: Final = attrgetter("score")


def _restocked(game: "ClassicGame", event: e.DeckRestocked) -> None:
    game.status = "playing"
    game.deck = Deck(event.packs, suits=event.suits)
    if game.created.kind == "game":
        game.players = [Player(entrant.name) for entrant in game.entrants if entrant]
        game.turn = 1
    else:
        game.hands = [Hand() for _ in game.entrants]


def _shuffled(game: "ClassicGame", event: e.DeckShuffled) -> None:
    game.turn_began_at, game.receipt_due = event.at, event.seq
    if event.cards is None:
        game.deck.arrange([FACE_DOWN] * game.deck.top_card)
    else:
        game.deck.arrange([BY_CODE[code] for code in event.cards])


def _dealt(game: "ClassicGame", event: e.CardDealt) -> None:
    game.deck.deal_card()
    card = FACE_DOWN if event.card is None else BY_CODE[event.card]
    if game.hands:
        game.hands[event.seat].take_card(card)
    else:
        game.players[event.seat].slots[event.slot] = card


def _played(game: "ClassicGame", event: e.CardPlayed) -> None:
    # The card stays in its slot until the turn resolves: most viewers do not know which it is.
    seat = event.seat
    game.chosen[seat] = event
    game.timeouts[seat] = (*game.timeouts[seat], event.seq) if event.by == "clock" else ()


def _resolved(game: "ClassicGame", event: e.TurnResolved) -> None:
    cards, slots = [], []
    for play in event.plays:
        game.players[play.seat].play_card(play.slot)
        cards.append(BY_CODE[play.card])
        slots.append(play.slot)
    game.history += (Turn(tuple(cards), tuple(slots), event.winner),)
    game.chosen = [None] * len(cards)
    game.turn, game.turn_began_at, game.receipt_due = event.turn + 1, event.at, event.seq


def _scored(game: "ClassicGame", event: e.ScoreChanged) -> None:
    game.players[event.seat].score = event.total


class ClassicGame(Game, kw_only=True):
    FOLD: ClassVar = {
        **SHARED_FOLD,
        e.DeckRestocked: _restocked,
        e.DeckShuffled: _shuffled,
        e.CardDealt: _dealt,
        e.CardPlayed: _played,
        e.TurnResolved: _resolved,
        e.ScoreChanged: _scored,
        GameFinished: fold_ending,
    }

    HIDDEN: ClassVar = _HIDDEN

    created: e.ClassicCreated
    deck: Deck = field(default_factory=Deck)
    # By seat: this turn's play, once it is made.
    chosen: list[e.CardPlayed | None] = []
    # A game has players once it starts; `deal` and `deck` have hands instead.
    players: list[Player] = []
    hands: list[Hand] = []
    history: tuple[Turn, ...] = ()

    @classmethod
    def begin(cls, created: Any) -> Self:
        game = super().begin(created)
        game.deck, game.chosen = Deck(created.packs), [None] * created.seats
        return game

    def fork(self) -> Self:
        # A restock replaces the hands, and one command fills them, so they can be shared.
        return replace(
            self,
            deck=self.deck.__copy__(),
            chosen=self.chosen.copy(),
            timeouts=self.timeouts.copy(),
            players=[player.__copy__() for player in self.players],
        )

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(map(_score_of, self.players))

    @property
    def turns(self) -> int:
        created = self.created
        cards = created.packs * Deck.NUM_CARDS_PER_PACK
        return cards // created.seats if created.kind == "game" else 0

    def to_move(self) -> list[int]:
        return [seat for seat, played in enumerate(self.chosen) if played is None]

    def prompt_of(self, seat: int) -> int:
        return self.turn

    def seat_view(self, seat: int, luck: float) -> SeatView:
        return SeatView(
            seat,
            self.turn,
            self.turns,
            self.created.packs,
            tuple(self.players[seat].slots),
            self.scores,
            self.deck.top_card,
            self.history,
            luck,
        )


def classic(game: Game) -> ClassicGame:
    """For what only the classic game has."""
    if not isinstance(game, ClassicGame):
        what = f"game {game.id} is {game.created.title}"
        raise Refusal("bad_request", f"{what}, and this is only for the classic game")
    return game
