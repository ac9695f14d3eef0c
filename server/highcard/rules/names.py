"""What may stand in a log as a name or a remark."""

import unicodedata
from typing import Final

from highcard.errors import Refusal

MAX_NAME_LENGTH: Final = 32

_BIDIRECTIONAL: Final = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
_ZERO_WIDTH_SPACES: Final = frozenset("\u180e\u200b\u2060\ufeff")
_BLANK_LETTERS: Final = frozenset("\u115f\u1160\u2800\u3164\uffa0")


def is_inert(text: str) -> bool:
    """Whether text can be printed without steering a terminal or reordering a line."""
    return not any(
        char in _BIDIRECTIONAL or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
        for char in text
    )


def is_invisible(char: str) -> bool:
    return char in _BLANK_LETTERS or unicodedata.category(char) in ("Cf", "Mn", "Me")


def checked_name(text: str) -> str:
    """Return the name as it is stored, or refuse it."""
    name = unicodedata.normalize("NFC", text)
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise Refusal(
            "bad_request", f"a name has 1 to {MAX_NAME_LENGTH} characters, not {len(name)}"
        )
    if name.isascii() and name.isalnum():
        return name
    if any(char.isspace() or char in _ZERO_WIDTH_SPACES for char in name):
        fault = "holds whitespace; a name is one word"
    elif not is_inert(name):
        fault = "holds a control character or a bidirectional override"
    elif name.endswith("*"):
        fault = "ends in *, which marks the winner of a turn"
    elif all(map(is_invisible, name)):
        fault = "has no visible character"
    else:
        return name
    raise Refusal("bad_request", f"the name {name!r} {fault}")
