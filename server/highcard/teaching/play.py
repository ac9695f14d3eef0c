"""Checking the turns. Each line is judged from the one before it, as the program printed that."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from highcard.cards.card import BY_CODE
from highcard.cards.player import SLOTS
from highcard.rulesets.highcard.seat_view import turn_winner
from highcard.teaching.findings import Faults, Rule
from highcard.teaching.table_lines import Hand, PrintedTurn, Seat, TableLine

TRUE_POINTS: Final = {code: card.points for code, card in BY_CODE.items()}

_DEAL: Final = "Cards are dealt from the top of the shuffled deck, one at a time, to each in turn."
_DRAW: Final = (
    "After a turn each player, the first one first, draws the top card into the slot just "
    "emptied, while the deck lasts. The other cards stay where they are."
)
_KEPT: Final = f"should be left with %s. {_DRAW}"
_CHOICE: Final = (
    "Each plays the highest card: by points, then by face (K, Q, J, 10), then by suit "
    "(Clubs, Hearts, Spades, Diamonds). Its slot then shows _____."
)
_WINNER: Final = "Only points decide a turn: with equal points, as a king and a ten, nobody wins."
_SCORE: Final = "The winner of a turn adds the points of both cards, and no other score changes."


class Referee:
    def __init__(self, deck: list[str] | None, points: Mapping[str, int], faults: Faults) -> None:
        """`deck` is None if it was not printed. `points` are the values that the program prints."""
        self.deck = deck and deck.copy()
        # A program that prints a wrong value may play by it, or by the right one.
        self._valuations = (TRUE_POINTS, {**TRUE_POINTS, **points})
        self._faults = faults

    def check_deal(self, turn: PrintedTurn, second: PrintedTurn | None) -> None:
        line, deck = turn.before, self.deck
        self._check_unchanged_scores(turn, [0, 0])
        if deck is None:
            return
        dealt = 2 * SLOTS
        self.deck = deck[dealt:]
        hands = [tuple(deck[seat:dealt:2]) for seat in (0, 1)]
        if self._check_hands("deal", turn.number, line, hands, f"should be dealt %s. {_DEAL}"):
            return
        # Go on with whichever rest of the deck explains the first cards that were drawn.
        held = [card.code for card in line.cards]
        unseen = [code for code in deck if code not in held]
        furthest = max((at for at, code in enumerate(deck) if code in held), default=0)
        for rest in (self.deck, unseen, unseen[::-1], deck[furthest + 1 :]):
            if second and _refilled(turn.after, rest.copy()) == _hands(second.before):
                self.deck = rest

    def follows(self, last: TableLine, turn: PrintedTurn) -> bool:
        return self.deck is None or _refilled(last, self.deck.copy()) == _hands(turn.before)

    def skip(self, turns: int, *, is_dealt: bool) -> None:
        """Pass over the cards of turns that are missing, and those drawn for the next."""
        if self.deck is not None:
            del self.deck[: 2 * turns + (2 if is_dealt else 2 * SLOTS)]

    def check_draw(self, last: TableLine, turn: PrintedTurn) -> None:
        self._check_unchanged_scores(turn, [seat.score for seat in last.seats])
        if self.deck is not None:
            hands = _refilled(last, self.deck)
            self._check_hands("draw", turn.number, turn.before, hands, f"should hold %s. {_DRAW}")

    def check_play(self, turn: PrintedTurn) -> None:
        seats = zip(turn.before.seats, turn.after.seats, strict=True)
        played = [self._check_choice(turn, before, after) for before, after in seats]
        values = [[points.get(code, 0) for code in played] for points in self._valuations]
        stars = [seat.starred for seat in turn.after.seats]
        winners = [[turn_winner(pot) == seat for seat in (0, 1)] for pot in values]
        cards = " against ".join(map(self._spell, played))
        if stars not in winners:
            wanted, shown = (_starred(turn.after, marks) for marks in (winners[-1], stars))
            message = f"With {cards}, the line should have {wanted}, but has {shown}. {_WINNER}"
            self._faults.add("winner", turn.number, turn.after.line, wanted, shown, message)
        scores = [
            [
                seat.score + won * sum(pot)
                for seat, won in zip(turn.before.seats, marks, strict=True)
            ]
            for marks in (stars, *winners)
            for pot in values
        ]
        if [seat.score for seat in turn.after.seats] not in scores:
            self._report_scores(turn.number, turn.after, scores[-1], f"After {cards}", _SCORE)

    def _check_choice(self, turn: PrintedTurn, before: Seat, after: Seat) -> str:
        """Return the card that the program played."""
        held = [code for code in before.hand if code]
        due = [_highest(held, points) for points in self._valuations]
        gone = [*(Counter(held) - Counter(filter(None, after.hand))).elements()]
        if not held or (len(gone) == 1 and gone[0] in due):
            played = gone[0] if gone else ""
            # A deck with a doubled card can put it in two slots, and either may go.
            left = [
                (*before.hand[:slot], None, *before.hand[slot + 1 :])
                for slot, code in enumerate(before.hand)
                if code == played
            ]
            if left and after.hand not in left:
                self._report_hand("draw", turn.number, turn.after, after, left[0], _KEPT)
            return played
        if due[0] in gone and len(after.hand) - after.hand.count(None) == len(held) - 1:
            left = [tuple(None if code == due[0] else code for code in before.hand)]
            self._report_hand("draw", turn.number, turn.after, after, left[0], _KEPT)
            return due[0]
        wanted, shown = self._spell(due[-1]), " and ".join(map(self._spell, gone)) or "no card"
        message = f"{_name(after)} should play {wanted}, but played {shown}. {_CHOICE}"
        self._faults.add("choice", turn.number, turn.after.line, wanted, shown, message)
        return gone[0] if len(gone) == 1 else due[-1]

    def _check_unchanged_scores(self, turn: PrintedTurn, scores: list[int]) -> None:
        line = turn.before
        if any(stars := [seat.starred for seat in line.seats]):
            message = "The * belongs on the line after the play, not on the one before it."
            self._faults.add(
                "winner", turn.number, line.line, "no *", _starred(line, stars), message
            )
        if [seat.score for seat in line.seats] != scores:
            rule = "Scores start at 0, and carry over from turn to turn."
            self._report_scores(turn.number, line, scores, "Before the play", rule)

    def _check_hands(
        self, rule: Rule, turn: int, line: TableLine, hands: Sequence[Hand], sentence: str
    ) -> bool:
        for seat, hand in zip(line.seats, hands, strict=True):
            if seat.hand != hand:
                self._report_hand(rule, turn, line, seat, hand, sentence)
                return False
        return True

    def _report_hand(
        self, rule: Rule, turn: int, line: TableLine, seat: Seat, hand: Hand, sentence: str
    ) -> None:
        wanted, shown = (" ".join(map(self._spell, cards)) for cards in (hand, seat.hand))
        message = f"{_name(seat)} {sentence % f'{wanted}, not {shown}'}"
        self._faults.add(rule, turn, line.line, wanted, shown, message)

    def _report_scores(
        self, turn: int, line: TableLine, scores: Sequence[int], when: str, rule: str
    ) -> None:
        wanted = " and ".join(map(str, scores))
        shown = " and ".join(str(seat.score) for seat in line.seats)
        message = f"{when}, the scores should be {wanted}, not {shown}. {rule}"
        self._faults.add("score", turn, line.line, wanted, shown, message)

    def _spell(self, code: str | None) -> str:
        return f"{code}[{self._valuations[-1].get(code, 0)}]" if code else "_____"


def _hands(line: TableLine) -> list[Hand]:
    return [seat.hand for seat in line.seats]


def _refilled(line: TableLine, deck: list[str]) -> list[Hand]:
    """Return the hands once each has drawn, and take those cards from the deck."""
    hands = [list(hand) for hand in _hands(line)]
    for hand in hands:
        if deck and None in hand:
            hand[hand.index(None)] = deck.pop(0)
    return [tuple(hand) for hand in hands]


def _highest(codes: Iterable[str], points: Mapping[str, int]) -> str:
    def order(code: str) -> tuple[int, int]:
        return points.get(code, 0), BY_CODE[code].rank if code in BY_CODE else 0

    return max(codes, key=order, default="")


def _starred(line: TableLine, stars: Sequence[bool]) -> str:
    names = [f"{_name(seat)}*" for seat, star in zip(line.seats, stars, strict=True) if star]
    return " and ".join(names) or "no *"


def _name(seat: Seat) -> str:
    return seat.name[:40] or "A player"
