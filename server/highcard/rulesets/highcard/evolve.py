"""Build state from events: for a live table, a restart, a replay, an audit and a client alike.

Nothing here shuffles, chooses or checks a rule. The state is updated in place, since
reading logs back is the hottest loop there is; `Game.fork` keeps an earlier state.
"""

from collections.abc import Callable, Iterable
from typing import Any, Final

from highcard.cards.card import BY_CODE, FACE_DOWN
from highcard.cards.deck import Deck
from highcard.cards.hand import Hand
from highcard.cards.player import Player
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.seat_view import Turn
from highcard.rulesets.highcard.state import Game


def begin(created: e.GameCreated) -> Game:
    """Return the state after a game's first event."""
    seats = created.seats
    return Game(
        created=created,
        status="waiting",
        seq=created.seq,
        at=created.at,
        deck=Deck(created.packs),
        entrants=(None,) * seats,
        chosen=[None] * seats,
        timeouts=[()] * seats,
    )


def evolve(game: Game, *events: e.Event) -> None:
    """Apply the next events."""
    for event in events:
        _HANDLERS[type(event)](game, event)
    if events:
        game.seq, game.at = event.seq, event.at


def rebuild(events: Iterable[e.Event]) -> Game:
    """Return the state after a log, or any prefix of one."""
    log = iter(events)
    created = next(log, None)
    if not isinstance(created, e.GameCreated):
        raise ValueError("a log starts with game_created")
    game = begin(created)
    evolve(game, *log)
    return game


def _seat(game: Game, seat: int, entrant: e.PlayerJoined | None) -> None:
    entrants = list(game.entrants)
    entrants[seat] = entrant
    game.entrants = tuple(entrants)


def _joined(game: Game, event: e.PlayerJoined) -> None:
    _seat(game, event.seat, event)


def _left(game: Game, event: e.PlayerLeft) -> None:
    _seat(game, event.seat, None)


def _resigned(game: Game, event: e.PlayerResigned) -> None:
    game.resigned |= {event.seat}


def _restocked(game: Game, event: e.DeckRestocked) -> None:
    game.status = "playing"
    game.deck = Deck(event.packs, suits=event.suits)
    if game.created.kind == "game":
        game.players = [Player(entrant.name) for entrant in game.entrants if entrant]
        game.turn = 1
    else:
        game.hands = [Hand() for _ in game.entrants]


def _shuffled(game: Game, event: e.DeckShuffled) -> None:
    if event.cards is None:
        game.deck.arrange([FACE_DOWN] * game.deck.top_card)
    else:
        game.deck.arrange([BY_CODE[code] for code in event.cards])


def _dealt(game: Game, event: e.CardDealt) -> None:
    game.deck.deal_card()
    card = FACE_DOWN if event.card is None else BY_CODE[event.card]
    if game.hands:
        game.hands[event.seat].take_card(card)
    else:
        game.players[event.seat].slots[event.slot] = card


def _played(game: Game, event: e.CardPlayed) -> None:
    # The card stays in its slot until the turn resolves: most viewers do not know which it is.
    seat = event.seat
    game.chosen[seat] = event
    game.timeouts[seat] = (*game.timeouts[seat], event.seq) if event.by == "clock" else ()


def _resolved(game: Game, event: e.TurnResolved) -> None:
    cards, slots = [], []
    for play in event.plays:
        game.players[play.seat].play_card(play.slot)
        cards.append(BY_CODE[play.card])
        slots.append(play.slot)
    game.history += (Turn(tuple(cards), tuple(slots), event.winner),)
    game.chosen = [None] * len(cards)
    game.turn = event.turn + 1


def _scored(game: Game, event: e.ScoreChanged) -> None:
    game.players[event.seat].score = event.total


def _ended(game: Game, event: e.Ending) -> None:
    game.status = "finished" if isinstance(event, e.GameFinished) else "aborted"
    game.ending = event


_HANDLERS: Final[dict[type, Callable[[Game, Any], None]]] = {
    e.PlayerJoined: _joined,
    e.PlayerLeft: _left,
    e.PlayerResigned: _resigned,
    e.DeckRestocked: _restocked,
    e.DeckShuffled: _shuffled,
    e.CardDealt: _dealt,
    e.CardPlayed: _played,
    e.TurnResolved: _resolved,
    e.ScoreChanged: _scored,
    e.GameFinished: _ended,
    e.GameAborted: _ended,
}
