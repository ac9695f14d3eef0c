"""A program's output, and the cards in it. A console may have wrapped a line anywhere."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from highcard.cards.deck import Deck

_COLOURS: Final = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_LINE_END: Final = re.compile(r"\r{0,2}\n|\r")
_SUIT_SIGNS: Final = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS")
_QUOTED_LENGTH: Final = 80
_FACE_WORDS: Final = ("Ace", "Ten", "Jack", "Queen", "King")


def _spaced(*words: str) -> str:
    return "|".join(r"\s*".join(word) for word in words)


_POINTS: Final = r"\s{0,4}\[\s{0,4}(?P<points>-?\d(?:\n?\d){0,11})\s{0,4}\]"
# A card that no pack holds, such as 11S, is read too, so that it can be named as the fault.
_SHORT: Final = re.compile(
    rf"(?P<face>1\n*0|\d\d?|[A-Z])(?: ?|\n+)(?P<suit>[A-Z]){_POINTS}", re.IGNORECASE | re.ASCII
)
_BARE: Final = re.compile(r"\b(?P<face>10|[2-9TJQKA])(?P<suit>[CDHS])\b")
_LONG: Final = re.compile(
    rf"(?P<face>{_spaced('10', *_FACE_WORDS)}|\d\d?|[A-Z])\s*o\s*f\s*"
    rf"(?P<suit>{_spaced(*Deck.DEALER_SUITS)})",
    re.IGNORECASE | re.ASCII,
)


class Shown(NamedTuple):
    """A card as a program printed it."""

    code: str
    points: int | None
    line: int
    start: int
    end: int

    def __str__(self) -> str:
        return self.code if self.points is None else f"{self.code}[{self.points}]"


class Output:
    def __init__(self, printed: str, first_line: int = 1) -> None:
        self._lines_before = first_line - 1
        self.printed = _LINE_END.sub("\n", printed)
        # The same lines, with nothing in them that only changes how they look.
        self.text = re.sub(r"[^\S\n]", " ", _COLOURS.sub("", self.printed)).translate(_SUIT_SIGNS)
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", self.text))]
        self.last_line = self.line_at(len(self.text.rstrip()))

    def line_at(self, offset: int) -> int:
        return self._lines_before + bisect_right(self._line_starts, offset)

    def split(self, offsets: Sequence[int]) -> list["Output"]:
        """Return the parts that start at these offsets, which keep their lines' numbers."""
        spans = pairwise([0, *offsets, len(self.text)])
        return [Output(self.text[start:end], self.line_at(start)) for start, end in spans]

    def quote_ending(self) -> str:
        """Return a sentence with the last line, which after a crash often names its cause."""
        last = self.text.rstrip().rpartition("\n")[2]
        return f'Its last line is "{quoted(last)}".'

    def short_cards(self) -> list[Shown]:
        """Return the cards like 10D[10], or like 10D if none has its points."""
        return [*self._cards(_SHORT)] or [*self._cards(_BARE)]

    def long_cards(self) -> list[Shown]:
        """Return the cards like T of Diamonds."""
        return [*self._cards(_LONG)]

    def _cards(self, pattern: re.Pattern[str]) -> Iterator[Shown]:
        for found in pattern.finditer(self.text):
            face = squeezed(found["face"]).upper()
            face = face if face.isdigit() else face[0].replace("T", "10")
            points = found.groupdict().get("points")
            yield Shown(
                face + found["suit"][0].upper(),
                int(squeezed(points)) if points else None,
                self.line_at(found.start()),
                *found.span(),
            )


def squeezed(text: str) -> str:
    return "".join(text.split())


def quoted(line: str) -> str:
    words = " ".join(line.split())
    return words if len(words) <= _QUOTED_LENGTH else f"{words[:_QUOTED_LENGTH]}..."
