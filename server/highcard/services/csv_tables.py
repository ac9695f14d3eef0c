"""Ended games as rows of a table: one for each seat, or one for each move."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from highcard.cards.card import BY_CODE
from highcard.engine.cards import CARDS
from highcard.engine.events import MoveMade
from highcard.engine.state import PileGame, in_hand_order
from highcard.game.events import GameFinished
from highcard.game.results import margin_of, result_of
from highcard.game.seat_proofs import proven_key
from highcard.game.state import GameLog
from highcard.rulesets.highcard.events import CardDealt, CardPlayed
from highcard.rulesets.highcard.review import split
from highcard.rulesets.highcard.state import ClassicGame
from highcard.text.spreadsheet import Cell

Row = tuple[Cell, ...]


class Table(NamedTuple):
    headings: Row
    rows: Callable[[GameLog], Iterator[Row]]


def _seat_rows(log: GameLog) -> Iterator[Row]:
    game, created, scores = log.state, log.state.created, log.state.scores
    finished = isinstance(game.ending, GameFinished)
    parts = split(game) if isinstance(game, ClassicGame) and scores else None
    for joined in filter(None, game.entrants):
        seat = joined.seat
        yield (
            _moment(game.at),
            game.id,
            seat,
            joined.name,
            joined.bot,
            _flag(not log.imported and proven_key(created, joined) is not None),
            result_of(game, seat),
            scores[seat] if scores else None,
            margin_of(game, seat) if finished else None,
            _flag(seat in game.resigned),
            game.turns_played,
            created.seats,
            created.packs or None,
            created.shuffle,
            created.seed,
            _flag(log.imported),
            _moment(created.at),
            parts.deal[seat] if parts else None,
            parts.play[seat] if parts else None,
            created.ruleset,
            game.places[seat] if finished else None,
        )


def _play_rows(log: GameLog) -> Iterator[Row]:
    game = log.state
    return _classic_plays(game, log) if isinstance(game, ClassicGame) else _moves(log)


def _classic_plays(game: ClassicGame, log: GameLog) -> Iterator[Row]:
    ended_at, hands = _moment(game.at), [dict[int, str]() for _ in game.entrants]
    for event in (entry.event for entry in log.entries):
        if isinstance(event, CardDealt):
            hands[event.seat][event.slot] = event.card or ""
        if not isinstance(event, CardPlayed):
            continue
        # A game can end after some seats have played in a turn.
        turn = game.history[event.turn - 1] if event.turn <= len(game.history) else None
        won = turn and turn.winner == event.seat
        yield (
            ended_at,
            game.id,
            event.turn,
            event.seat,
            game.players[event.seat].name,
            event.by,
            event.slot,
            event.card,
            BY_CODE[event.card or ""].points,
            ("win" if won else "tie" if turn.winner is None else "loss") if turn else None,
            sum(card.points for card in turn.cards) if turn and won else 0,
            _moment(event.at),
            " ".join(card for _, card in sorted(hands[event.seat].items())),
            game.created.ruleset,
            "play",
            event.card,
        )
        hands[event.seat].pop(event.slot or 0, None)


def _moves(log: GameLog) -> Iterator[Row]:
    ended_at, game = _moment(log.state.at), PileGame.begin(log.state.created)
    for event in (entry.event for entry in log.entries[1:]):
        if isinstance(event, MoveMade):
            player, choice = game.entrants[event.seat], " ".join(event.choice or ())
            yield (
                ended_at,
                game.id,
                game.turn,
                event.seat,
                player.name if player else None,
                event.by,
                None,
                choice if choice in CARDS else None,
                None,
                None,
                None,
                _moment(event.at),
                _hand_of(game, event.seat),
                game.created.ruleset,
                event.kind,
                choice,
            )
        game.evolve(event)


def _hand_of(game: PileGame, seat: int) -> str:
    piles = (name for name, pile in game.piles.items() if (pile.seat, pile.look) == (seat, "hand"))
    cards = (card for name in piles for card in game.cards[name] if card)
    return " ".join(sorted(cards, key=in_hand_order))


def _moment(at: str) -> str:
    """The one spelling that spreadsheets and databases alike read as a time."""
    return f"{at[:10]} {at[11:19]}"


def _flag(value: bool) -> str:
    return "true" if value else "false"


_SEAT_HEADINGS: Final = (
    "ended_at game seat name bot verified result score margin resigned turns seats packs shuffle "
    "seed imported created_at deal play ruleset place"
)
_PLAY_HEADINGS: Final = (
    "ended_at game turn seat name played_by slot card points result scored played_at "
    "hand ruleset kind choice"
)

TABLES: Final = {
    "games.csv": Table(tuple(_SEAT_HEADINGS.split()), _seat_rows),
    "plays.csv": Table(tuple(_PLAY_HEADINGS.split()), _play_rows),
}
