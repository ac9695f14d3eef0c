"""Small helpers for sentences that quote a log."""

import re
from typing import Final

# Controls, surrogates, line separators, and bidirectional overrides and isolates. The list is
# fixed, so that no record's validity depends on the version of Unicode.
_ACTIVE: Final = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def is_inert(text: str) -> bool:
    """Whether text can be printed without steering a terminal or reordering a line."""
    return not _ACTIVE.search(text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def one_line(text: str) -> str:
    """Spell out whatever could steer a terminal or start a new line."""
    if text.isprintable():
        return text
    return "".join(char if is_inert(char) else ascii(char)[1:-1] for char in text)


def inert(text: str) -> str:
    """The same, but keeping the line ends."""
    return "\n".join(map(one_line, text.split("\n")))
