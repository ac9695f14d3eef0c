"""Putting table lines together as turns: one line before the play, and one after it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from highcard.teaching.findings import Faults
from highcard.teaching.table_lines import TableLine


class PrintedTurn(NamedTuple):
    number: int
    before: TableLine
    after: TableLine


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
