"""What an author's rules are given: a table with piles, and a way to ask seats for choices.

Each method checks its arguments, so that a mistake is raised at the author's own line.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from operator import attrgetter
from types import SimpleNamespace
from typing import Any, Final, NoReturn, overload

from highcard.engine import events as e
from highcard.engine import limits
from highcard.engine.cards import CARDS, Mistake, PlayingCard, card
from highcard.engine.limits import OverLimit
from highcard.engine.state import in_hand_order
from highcard.game.commands import OptionValue
from highcard.game.names import told_apart
from highcard.streams.stream import Event
from highcard.text.wording import counted, is_inert

NOBODY: Final = "nobody"
OWNER: Final = "owner"
EVERYONE: Final = "everyone"

_USUAL_LOOK: Final[dict[str, e.Look]] = {NOBODY: "stack", OWNER: "hand", EVERYONE: "spread"}
_code_of: Final = attrgetter("code")
_NAME: Final = re.compile("[a-z][a-z0-9 _-]{0,31}")


class Pile(Sequence[PlayingCard]):
    """It reads as a list, from the bottom up. Only the table changes it."""

    __slots__ = ("_cards", "_id", "_is_sorted", "_is_unseen")

    def __init__(self, made: e.PileMade) -> None:
        self._id = made.pile
        self._cards: list[PlayingCard] = []
        # A hand is kept sorted, so that its order tells nobody which card came when.
        self._is_sorted = made.look == "hand" and made.seen_by != NOBODY
        self._is_unseen = made.seen_by == NOBODY

    @property
    def top(self) -> PlayingCard:
        if not self._cards:
            raise Mistake(f"the pile {self._id!r} is empty, so it has no top card")
        return self._cards[-1]

    @overload
    def __getitem__(self, index: int) -> PlayingCard: ...
    @overload
    def __getitem__(self, index: slice) -> list[PlayingCard]: ...
    def __getitem__(self, index: int | slice) -> PlayingCard | list[PlayingCard]:
        return self._cards[index]

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[PlayingCard]:
        # Of a copy, so that a loop may move the cards that it meets.
        return iter(self._cards.copy())

    def index(self, wanted: object, *span: int) -> int:
        return self._cards.index(wanted, *span)  # type: ignore[arg-type]

    def __contains__(self, wanted: object) -> bool:
        return wanted in self._cards

    def __getattr__(self, name: str) -> NoReturn:
        hint = "a pile cannot be changed but by the table's `move`, `deal`, `gather` and `shuffle`"
        raise AttributeError(f"{hint}, and has no {name!r}")

    def __repr__(self) -> str:
        return " ".join(self._cards)

    def _add(self, cards: Iterable[PlayingCard]) -> None:
        self._cards += cards
        if self._is_sorted:
            self._cards.sort(key=in_hand_order)

    def _take(self, cards: list[PlayingCard]) -> None:
        held = self._cards
        if held[-len(cards) :] == cards:
            del held[-len(cards) :]
            return
        left = held[::-1]
        for taken in cards:
            try:
                left.remove(taken)
            except ValueError:
                raise Mistake(f"the pile {self._id!r} does not hold {taken}") from None
        # So an audit can check every deal against the shuffle, even without the rules.
        if self._is_unseen:
            raise Mistake(f"nobody sees the pile {self._id!r}, so cards leave it from the top only")
        self._cards = left[::-1]


class Ask:
    """A prompt, for the rules to yield. Its answer is a choice, or with `count` a list of them.

    `choices` are cards, words or numbers, or a mapping from words to what they stand for.
    """

    __slots__ = ("count", "kind", "meanings", "offered", "seat", "text")

    def __init__(
        self,
        seat: int,
        kind: str,
        choices: Iterable[Any],
        text: str | None = None,
        *,
        count: int | None = None,
    ) -> None:
        self.seat, self.count = seat, count
        self.kind, self.text = _wording(kind, text)
        if isinstance(choices, str):
            raise Mistake(f"give the choices as a list, such as [{choices!r}]")
        listed = _in_order(choices)
        # None where the choices are just cards, as they mostly are.
        self.meanings: dict[str, Any] | None = None
        if set(map(type, listed)) == {PlayingCard} and not hasattr(choices, "values"):
            words = list(map(_code_of, listed))
        else:
            words = [_word(one) for one in listed]
            values = choices.values() if isinstance(choices, Mapping) else listed
            self.meanings = dict(zip(words, values, strict=True))
        self.offered = tuple(dict.fromkeys(words) if count in (None, 1) else words)
        if not words:
            raise Mistake(f"seat {seat} is offered no choice")
        if len(words) > limits.MAX_CHOICES:
            raise Mistake(f"a prompt offers at most {limits.MAX_CHOICES} choices, not {len(words)}")
        if count is not None and not (type(count) is int and 0 < count <= len(words)):
            raise Mistake(f"seat {seat} cannot pick {count!r} of {counted(len(words), 'choice')}")

    def _used_as_an_answer(self, *_: object) -> NoReturn:
        raise Mistake("an Ask is only the question; for its answer, write `yield Ask(…)`")

    __eq__ = __ne__ = __hash__ = __bool__ = __str__ = __iter__ = __index__ = _used_as_an_answer
    __getattr__ = _used_as_an_answer


class Table:
    def __init__(
        self,
        names: Sequence[str],
        options: Mapping[str, OptionValue],
        shuffled: Callable[[Sequence[str], int], tuple[str, ...]],
    ) -> None:
        self.seats = range(len(names))
        # No two are alike, so they can be offered as choices.
        self.names = told_apart(names)
        self.options = SimpleNamespace(**options)
        self._scores = (0,) * len(names)
        self._shuffled = shuffled
        self._shuffles = self._cards = self._characters = 0
        self._piles: set[str] = set()
        self._notes: dict[tuple[str, int | None], str] = {}
        # The events of the command that is being decided, its time, and the last seq.
        self._events: list[Event] = []
        self._at, self._seq = "", 0

    @property
    def scores(self) -> tuple[int, ...]:
        return self._scores

    def clockwise(self, first: int) -> list[int]:
        """Return every seat, from this one on. One past the last seat is the first."""
        return [(first + step) % len(self.seats) for step in self.seats]

    def pile(
        self,
        name: str,
        cards: Iterable[str] = (),
        *,
        seen_by: e.SeenBy = NOBODY,
        look: e.Look | None = None,
        owner: int | None = None,
    ) -> Pile:
        """Make a pile. This is the only way in which cards come into the game."""
        if seen_by not in _USUAL_LOOK or (seen_by == OWNER and owner is None):
            raise Mistake("a pile is seen by NOBODY, by EVERYONE or, if it has one, by its OWNER")
        if look is not None and look not in _USUAL_LOOK.values():
            raise Mistake(f"a pile's look is 'hand', 'stack' or 'spread', not {look!r}")
        pile_id = _name(name, "a pile's name") + ("" if owner is None else f":{self._seat(owner)}")
        if pile_id in self._piles:
            raise Mistake(f"there is a pile {pile_id!r} already; make each once, and `gather` it")
        held = _cards(cards)
        self._piles.add(pile_id)
        self._cards += len(held)
        if len(self._piles) > limits.MAX_PILES or self._cards > limits.MAX_CARDS:
            raise Mistake(
                f"a table has up to {limits.MAX_PILES} piles and {limits.MAX_CARDS} cards"
            )
        look, codes = look or _USUAL_LOOK[seen_by], _codes(held)
        made = e.PileMade(self._next(), self._at, pile_id, seen_by, look, len(held), owner, codes)
        self._events.append(made)
        pile = Pile(made)
        pile._add(held)
        return pile

    def piles(
        self, name: str, *, seen_by: e.SeenBy = OWNER, look: e.Look | None = None
    ) -> list[Pile]:
        """Make an empty pile for each seat."""
        return [self.pile(name, seen_by=seen_by, look=look, owner=seat) for seat in self.seats]

    def shuffle(self, pile: Pile) -> None:
        # Sorted first, so that a seed gives the same deals however the cards were gathered.
        top_first = self._shuffled(sorted(_codes(_pile(pile)), reverse=True), self._shuffles)
        self._shuffles += 1
        codes = top_first[::-1]
        self._events.append(e.PileShuffled(self._next(5 * len(codes)), self._at, pile._id, codes))
        pile._cards = list(map(CARDS.__getitem__, codes))

    def move(self, cards: str | Iterable[str], source: Pile, target: Pile) -> None:
        """Put a card, or several in their order, from one pile on top of another."""
        moved = [cards] if type(cards) is PlayingCard else _cards(cards)
        if _pile(source) is _pile(target):
            raise Mistake(f"cards cannot move from the pile {source._id!r} to itself")
        if moved:
            source._take(moved)
            target._add(moved)
            count, codes = len(moved), _codes(moved)
            seq = self._next(5 * count)
            self._events.append(e.CardsMoved(seq, self._at, source._id, target._id, count, codes))

    def deal(self, source: Pile, targets: Pile | Iterable[Pile], count: int = 1) -> None:
        """Give a pile, or each of several, this many cards from the top of `source`."""
        for target in [targets] if isinstance(targets, Pile) else targets:
            if not (type(count) is int and 0 <= count <= len(_pile(source))):
                left = counted(len(source), "card")
                raise Mistake(f"cannot deal {count!r} from the pile {source._id!r} of {left}")
            self.move(source[len(source) - count :], source, target)

    def gather(self, sources: Pile | Iterable[Pile], target: Pile) -> None:
        """Move all the cards of a pile, or of each of several."""
        for source in [sources] if isinstance(sources, Pile) else sources:
            self.move(source, source, target)

    def show(self, cards: str | Iterable[str], pile: Pile, *, to: int | None = None) -> None:
        """Let everyone, or one seat, see some of a pile's cards, which stay where they are."""
        shown, to = _cards(cards), None if to is None else self._seat(to)
        for one in shown:
            if shown.count(one) > _pile(pile).count(one):
                raise Mistake(f"the pile {pile._id!r} does not hold {one}")
        if shown:
            seq = self._next(5 * len(shown))
            self._events.append(
                e.CardsShown(seq, self._at, pile._id, len(shown), to, _codes(shown))
            )

    def note(self, name: str, value: str | int | None, *, seat: int | None = None) -> None:
        """Keep a fact where everyone sees it, such as the trumps or a bid. None takes it away."""
        key = _text(name, limits.MAX_WORD_LENGTH), None if seat is None else self._seat(seat)
        text = None if value is None else _word(value)
        if self._notes.get(key) == text:
            return
        if text is None:
            del self._notes[key]
        else:
            self._notes[key] = text
        if len(self._notes) > limits.MAX_NOTES:
            raise Mistake(f"a table has up to {limits.MAX_NOTES} notes")
        self._events.append(
            e.NoteSet(self._next(len(name) + len(text or "")), self._at, *key, text)
        )

    def say(self, text: str, *, seat: int | None = None) -> None:
        """Tell everyone what happened. With a seat, the text follows its player's name."""
        text, seat = _text(text, limits.MAX_TEXT_LENGTH), None if seat is None else self._seat(seat)
        self._events.append(e.Announced(self._next(len(text)), self._at, text, seat))

    def score(self, points: Sequence[int] | Mapping[int, int]) -> None:
        """Add a row to the score sheet: a list of points by seat, or a mapping from some seats."""
        if isinstance(points, Mapping):
            by_seat = {self._seat(seat): gained for seat, gained in points.items()}
            points = [by_seat.get(seat, 0) for seat in self.seats]
        if not isinstance(points, Sequence) or len(points) != len(self.seats):
            raise Mistake("give the points of every seat in a list, or of some as {seat: points}")
        for gained in points:
            if not (isinstance(gained, int) and abs(gained) <= limits.MAX_POINTS):
                raise Mistake(
                    f"points are whole numbers up to {limits.MAX_POINTS:,}, not {gained!r}"
                )
        row = tuple(map(int, points))
        self._scores = tuple(map(sum, zip(self._scores, row, strict=True)))
        self._events.append(e.ScoresChanged(self._next(), self._at, row, self._scores))

    def _ask(self, asks: Sequence[Ask]) -> None:
        if len(asks) > 1 and len({self._seat(ask.seat) for ask in asks}) < len(asks):
            raise Mistake("a seat can be asked only one thing at a time")
        for ask in asks:
            self._seat(ask.seat)
            seq = self._next(len(ask.text) + len("   ".join(ask.offered)))
            asked = e.SeatAsked(
                seq, self._at, ask.seat, ask.kind, ask.text, ask.offered, ask.count or 1
            )
            self._events.append(asked)

    def _seat(self, seat: int) -> int:
        if type(seat) is not int or seat not in self.seats:
            raise Mistake(f"there is no seat {seat!r}; the seats are 0 to {self.seats[-1]}")
        return seat

    def _next(self, characters: int = 0) -> int:
        """Return the next event's seq."""
        self._seq += 1
        self._characters += characters
        if len(self._events) >= limits.MAX_EVENTS_A_MOVE:
            raise OverLimit(f"it made {limits.MAX_EVENTS_A_MOVE:,} events without asking anyone")
        if self._seq > limits.MAX_EVENTS or self._characters > limits.MAX_CHARACTERS:
            raise OverLimit(f"the game has not ended after {self._seq - 1:,} events")
        return self._seq


def _pile(pile: Pile) -> Pile:
    if type(pile) is not Pile:
        raise Mistake(f"a pile is needed here, not a {type(pile).__name__}")
    return pile


def _in_order(items: Iterable[Any]) -> list[Any]:
    if type(items) is list:
        return items
    if type(items) is Pile:
        return items._cards
    # A set's order changes from one run of Python to the next, and a replay must not.
    return sorted(items, key=str) if isinstance(items, Set) else list(items)


def _cards(cards: str | Iterable[str]) -> list[PlayingCard]:
    if isinstance(cards, str):
        return [card(cards)]
    return [one if type(one) is PlayingCard else card(one) for one in _in_order(cards)]


def _codes(cards: Iterable[PlayingCard]) -> tuple[str, ...]:
    return tuple(map(_code_of, cards))


@lru_cache(maxsize=256)
def _wording(kind: str, text: str | None) -> tuple[str, str]:
    """Most prompts are worded like the one before."""
    kind = _name(kind, "a prompt's kind")
    return kind, kind.capitalize() if text is None else _text(text, limits.MAX_TEXT_LENGTH)


def _name(name: str, what: str) -> str:
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise Mistake(f"{what} is a few lower-case words, such as 'play', and not {name!r}")
    return str(name)


def _word(word: object) -> str:
    if not isinstance(word, str | int):
        raise Mistake(f"a card, a word or a number is needed here, not a {type(word).__name__}")
    return _text(str(word), limits.MAX_WORD_LENGTH)


def _text(text: str, longest: int) -> str:
    if not (isinstance(text, str) and 0 < len(text) <= longest and is_inert(text)):
        raise Mistake(f"one line of 1 to {longest} characters is needed here, not {text!r:.80}")
    return str(text)
