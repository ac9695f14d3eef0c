"""The review of an ended game. Every figure is by seat, and counts the turns that were resolved."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import add, sub
from typing import Final, NamedTuple

from msgspec import Struct

from highcard.errors import Refusal
from highcard.rulesets.highcard.events import CardPlayed, ClassicCreated
from highcard.rulesets.highcard.review.expectation import still_to_win
from highcard.rulesets.highcard.review.hindsight import best_line
from highcard.rulesets.highcard.review.seat_cards import SeatCards, cards_of
from highcard.rulesets.highcard.state import ClassicGame
from highcard.streams.stream import Event

_DECIMALS: Final = 6
_MOST_SWINGS: Final = 3


class Split(NamedTuple):
    """Each seat's score, as what its cards were worth and what the play added."""

    deal: tuple[float, ...]
    play: tuple[float, ...]


class Swing(Struct, frozen=True):
    """A turn that moved the expected result in one seat's favour."""

    turn: int
    seat: int
    # How far that seat's expected lead over the mean of the others rose.
    points: float
    cards: tuple[str, ...]


class Review(Struct, frozen=True):
    game: str
    turns: int
    # None for a seat that was free when the game was aborted.
    names: tuple[str | None, ...]
    scores: tuple[int, ...]
    deal: tuple[float, ...]
    play: tuple[float, ...]
    best: tuple[int, ...]
    # Row t: the final scores to expect after t real turns, if all play at random from there.
    expected: tuple[tuple[float, ...], ...]
    # By seat: the slot to play in each turn, to score `best`.
    best_slots: tuple[tuple[int, ...], ...]
    # The largest first.
    swings: tuple[Swing, ...]
    # By seat: the turns in which the clock played for it.
    clock_plays: tuple[tuple[int, ...], ...]
    # Whether a resignation or an abort left turns unplayed.
    cut_short: bool


def split(game: ClassicGame) -> Split:
    """Return `deal` and `play` alone, at a small part of the cost of a review."""
    deal = _rounded(still_to_win(_cards_by_seat(game), 0))
    return Split(deal, _play(game.scores or (0,) * len(deal), deal))


def review(events: Sequence[Event]) -> Review:
    """Review a whole log. Refuse a game that still runs, a `deal` and a `deck`."""
    created, *rest = events
    if not isinstance(created, ClassicCreated):
        raise Refusal("bad_request", "only the classic game has a review; `replay` shows any game")
    game = ClassicGame.begin(created)
    game.evolve(*rest)
    *_, finished = review_in_steps(game, events)
    assert finished
    return finished


def review_in_steps(game: ClassicGame, events: Sequence[Event]) -> Iterator[Review | None]:
    """Yield None after each few milliseconds of work at most, and at last the review."""
    dealt = _cards_by_seat(game)
    seats, turns = range(len(dealt)), len(game.history)
    scores = list(_scores_by_turn(game))
    expected, lines = [], []
    for played, so_far in enumerate(scores):
        expected.append(_rounded(map(add, still_to_win(dealt, played), so_far)))
        yield None
    for seat in seats:
        lines.append((yield from best_line(dealt, seat)))
    best, best_slots = zip(*lines, strict=True)
    by_clock = [
        event
        for event in events
        if isinstance(event, CardPlayed) and event.by == "clock" and event.turn <= turns
    ]
    yield Review(
        game=game.id,
        turns=turns,
        names=tuple(entrant.name if entrant else None for entrant in game.entrants),
        scores=scores[-1],
        deal=expected[0],
        play=_play(scores[-1], expected[0]),
        best=best,
        expected=tuple(expected),
        best_slots=best_slots,
        swings=_swings(game, expected),
        clock_plays=tuple(
            tuple(event.turn for event in by_clock if event.seat == seat) for seat in seats
        ),
        cut_short=turns < game.turns,
    )


def _refuse_unless_reviewable(game: ClassicGame) -> None:
    if game.created.kind != "game":
        raise Refusal(
            "bad_request", f"{game.id} is a `{game.created.kind}`, so it has no play to review"
        )
    if not game.ending:
        raise Refusal(
            "not_finished", f"game {game.id} has not ended, and a review would give its cards away"
        )


def _cards_by_seat(game: ClassicGame) -> list[SeatCards]:
    _refuse_unless_reviewable(game)
    return [cards_of(game, seat) for seat in range(game.created.seats)]


def _play(scores: Sequence[int], deal: Sequence[float]) -> tuple[float, ...]:
    return _rounded(map(sub, scores, deal))


def _scores_by_turn(game: ClassicGame) -> Iterator[tuple[int, ...]]:
    scores = [0] * game.created.seats
    yield tuple(scores)
    for turn in game.history:
        if turn.winner is not None:
            scores[turn.winner] += sum(card.points for card in turn.cards)
        yield tuple(scores)


def _swings(game: ClassicGame, expected: Sequence[Sequence[float]]) -> tuple[Swing, ...]:
    swings = []
    for number, (turn, rows) in enumerate(zip(game.history, pairwise(expected), strict=True), 1):
        changes = [after - before for before, after in zip(*rows, strict=True)]
        gain = max(changes)
        points = round(gain - (sum(changes) - gain) / (len(changes) - 1), _DECIMALS)
        if points >= 1:
            cards = tuple(card.code for card in turn.cards)
            swings.append(Swing(number, changes.index(gain), points, cards))
    return tuple(sorted(swings, key=lambda swing: -swing.points)[:_MOST_SWINGS])


def _rounded(values: Iterable[float]) -> tuple[float, ...]:
    # Adding 0.0 turns -0.0 into 0.0.
    return tuple(round(value, _DECIMALS) + 0.0 for value in values)
