"""Checking the last line against the program's own final scores."""

import re
from itertools import pairwise
from typing import Final

from highcard.teaching.findings import Faults
from highcard.teaching.output import Output, quoted
from highcard.teaching.table_lines import TableLine

_WIN: Final = re.compile(r"\b(?:winners?|wins?|won(?!'))\b", re.IGNORECASE)
_TIE: Final = re.compile(r"\b(?:tied?|drawn?)\b", re.IGNORECASE)
_OPENS_AS_A_RESULT: Final = re.compile(r"\s*(?:winner|tie)\b", re.IGNORECASE)
_DENIAL: Final = re.compile(r"\b(?:not?|nobody|los(?:es|er|t))\b|n't\b", re.IGNORECASE)


def check_result(output: Output, last: TableLine, faults: Faults, *, is_due: bool) -> None:
    """`is_due` is false for a game that stops early: a result is then checked, but not missed."""
    first, second = last.seats
    best = max(first.score, second.score)
    winner = None if first.score == second.score else first if first.score == best else second
    expected = f"Winner {winner.name} {best}" if winner else f"Tie {best}"
    claims = _claims(output, last)
    if not claims and is_due:
        message = f"The last line is missing. It should be: {expected}"
        faults.add("result", None, output.last_line, expected, "nothing", message)
    for line, claim in claims:
        if claim.split() != expected.split() and not _agrees(claim, last):
            found = quoted(claim)
            message = (
                f"With scores of {first.score} and {second.score}, the last line should be "
                f'"{expected}", not "{found}".'
            )
            faults.add("result", None, line, expected, found, message)


def _claims(output: Output, last: TableLine) -> list[tuple[int, str]]:
    """Return the first line that tells the result, and any later one that opens as a result."""
    rest = enumerate(output.text[last.end :].split("\n"), output.line_at(last.end))
    lines = [(number, line) for number, line in rest if line.strip()]
    claims: list[tuple[int, str]] = []
    for (number, line), (_, following) in pairwise([*lines, (0, "")]):
        tells = not claims and (_WIN.search(line) or _TIE.search(line))
        if not (tells or _OPENS_AS_A_RESULT.match(line)):
            continue
        if re.search(r"\d", line):
            claims.append((number, line))
        # "And the winner is..." may stand on a line of its own.
        elif not _OPENS_AS_A_RESULT.match(following):
            claims.append((number, f"{line} {following}"))
        elif any(seat.name and seat.name in line for seat in last.seats):
            claims.append((number, line))
    return claims


def _agrees(claim: str, last: TableLine) -> bool:
    named = set()
    # The longer name first, since it may hold the shorter.
    for name in sorted({seat.name for seat in last.seats} - {""}, key=len, reverse=True):
        claim, count = re.subn(rf"(?<!\w){re.escape(name)}(?!\w)", " ", claim)
        if count:
            named.add(name)
    low, high = sorted(last.seats, key=lambda seat: seat.score)
    numbers = re.findall(r"(?:(?<![\d-])-)?\d+", claim)
    if numbers not in ([str(high.score)], [str(high.score), str(low.score)]):
        return False
    says_tie, says_win = bool(_TIE.search(claim)), bool(_WIN.search(claim))
    if low.score == high.score:
        return says_tie and not says_win and not _DENIAL.search(claim)
    return says_win and not says_tie and not _DENIAL.search(claim) and named == {high.name} - {""}
