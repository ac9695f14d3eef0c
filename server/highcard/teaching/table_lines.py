"""Reading the lines that show the table, such as `1) North  3S[3] _____ 4S[4] (0) - South* …`.

A turn is two of them: one before the play, and one after it.
"""

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Final, NamedTuple

from highcard.cards.player import SLOTS
from highcard.teaching.findings import Faults
from highcard.teaching.output import Output, Shown, squeezed

_BLANK_WIDTH: Final = 5
_BLANK: Final = re.compile(r"(?<![^\W\d])(?:_(?:\n?_)++|-{3,7}(?!-))(?![^\W\d]{3})")
_SCORE: Final = re.compile(r" *\n? *\(\s*(-?\d(?:\n?\d){0,17})\s*\)", re.ASCII)
_BETWEEN_SLOTS: Final = re.compile(r"[ ,;|/]*\n?[ ,;|/]*")
# From the likeliest spelling down, since a prompt or a name may hold a number too.
_NUMBERS: Final = [
    re.compile(rf"(?<![\d.])(-?\d{{1,9}}){after}", re.ASCII)
    for after in (r" *\)", r" *[.:\]>]", r"\b")
]
_AROUND_A_NAME: Final = " -\u2013\u2014|,;:.)]>/"

Hand = tuple[str | None, ...]


class Seat(NamedTuple):
    name: str
    starred: bool
    slots: tuple[Shown | None, ...]
    score: int

    @property
    def hand(self) -> Hand:
        return tuple(card.code if card else None for card in self.slots)


class TableLine(NamedTuple):
    line: int
    # None if the program does not number its turns.
    number: int | None
    seats: list[Seat]
    start: int
    end: int

    @property
    def cards(self) -> list[Shown]:
        return [card for seat in self.seats for card in seat.slots if card]


class PrintedTurn(NamedTuple):
    number: int
    before: TableLine
    after: TableLine


def read_table_lines(output: Output, cards: Sequence[Shown]) -> list[TableLine]:
    lines: list[TableLine] = []
    read_up_to = 0
    for run, score in _hands(output, cards):
        before = output.text[read_up_to : run[0].start]
        read_up_to = score.end()
        lead = before.rpartition("\n")[2]
        slots = tuple(card if card.code else None for card in run)
        points = int(squeezed(score[1]))
        is_numbered = lead != before and bool(_NUMBERS[0].search(lead))
        if lines and (lead == before or (len(lines[-1].seats) == 1 and not is_numbered)):
            lines[-1].seats.append(_seat(before.replace("\n", ""), slots, points))
            lines[-1] = lines[-1]._replace(end=read_up_to)
            continue
        number = next(filter(None, (pattern.search(lead) for pattern in _NUMBERS)), None)
        # The only number may be part of the name, as in "Player 1".
        if number and number.re is _NUMBERS[-1] and not lead[number.end() :].strip(" *:"):
            number = None
        seat = _seat(lead[number.end() :] if number else lead, slots, points)
        turn = int(number[1]) if number else None
        lines.append(TableLine(run[0].line, turn, [seat], run[0].start, read_up_to))
    return _in_seat_order(lines)


def _hands(output: Output, cards: Sequence[Shown]) -> Iterator[tuple[list[Shown], re.Match[str]]]:
    """Yield each short run of cards and blanks that has a score after it."""
    run: list[Shown] = []
    for slot in sorted([*cards, *_blanks(output)], key=attrgetter("start")):
        if run and not _BETWEEN_SLOTS.fullmatch(output.text[run[-1].end : slot.start][:200]):
            run = []
        run.append(slot)
        if len(run) <= 2 * SLOTS and (score := _SCORE.match(output.text, slot.end, slot.end + 80)):
            yield run, score
            run = []


def _blanks(output: Output) -> Iterator[Shown]:
    for found in _BLANK.finditer(output.text):
        count, odd = divmod(len(squeezed(found[0])), _BLANK_WIDTH)
        line, start = output.line_at(found.start()), found.start()
        # Blanks with no space between them run together.
        yield from [Shown("", None, line, start, start)] * (0 if odd else count - 1)
        yield Shown("", None, line, start, found.end())


def _seat(label: str, slots: tuple[Shown | None, ...], score: int) -> Seat:
    name = label.strip(_AROUND_A_NAME)
    starred = name.startswith("*") or name.endswith("*")
    return Seat(name.strip(f"*{_AROUND_A_NAME}"), starred, slots, score)


def _in_seat_order(lines: list[TableLine]) -> list[TableLine]:
    """A hand belongs to the name beside it, also on a line that has the other player first."""
    names = [seat.name for seat in lines[0].seats] if lines else []
    for line in lines:
        if names != [seat.name for seat in line.seats] == names[::-1]:
            line.seats.reverse()
    return lines


def pair_lines(lines: Sequence[TableLine], faults: Faults) -> Iterator[PrintedTurn]:
    """Yield the whole turns, and report a line that belongs to none, unless it is the last."""
    at = number = 0
    while at + 1 < len(lines):
        line, following = lines[at : at + 2]
        third = lines[at + 2] if at + 2 < len(lines) else None
        number = number + 1 if line.number is None else line.number
        if len(line.seats) != 2:
            message = "This line should show both players, each with three slots and a score."
            faults.add("turns", number, line.line, "2 players", str(len(line.seats)), message)
        elif len(following.seats) == 2 and _belong_together(line, following, third):
            yield PrintedTurn(number, line, following)
            at += 1
        elif len(following.seats) == 2:
            message = f"Turn {number} should have one line before the play, and one after it."
            faults.add("turns", number, line.line, "2 lines", "a line by itself", message)
        at += 1


def _belong_together(line: TableLine, following: TableLine, third: TableLine | None) -> bool:
    is_played = len(following.cards) < len(line.cards)
    next_is_played = bool(
        third and third.number == following.number and len(third.cards) < len(following.cards)
    )
    if line.number == following.number:
        return is_played or not next_is_played
    return is_played and not next_is_played
