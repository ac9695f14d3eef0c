"""What may stand in a log as a name or a remark.

Unicode's categories and normal forms change between Pythons, and a record must not. So what a log
may hold is given by fixed lists of code points, and the rest is asked only of a name that is new.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Final

from highcard.errors import Refusal
from highcard.text.wording import is_inert

MAX_NAME_LENGTH: Final = 32

_SPACE: Final = re.compile(
    "[\t-\r \x85\xa0\u1680\u180e\u2000-\u200b\u2028\u2029\u202f\u205f\u2060\u3000\ufeff]"
)
_BLANK_LETTERS: Final = frozenset("\u115f\u1160\u2800\u3164\uffa0")


def checked_name(text: str) -> str:
    """Return a new name as it is stored, or refuse it."""
    name = recorded_name(unicodedata.normalize("NFC", text))
    if not name.isascii() and all(map(_is_invisible, name)):
        raise Refusal("bad_request", f"the name {name!r} has no visible character")
    return name


def recorded_name(name: str) -> str:
    """Return a name that a log holds, unless no release on any Python could have stored it."""
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise Refusal(
            "bad_request", f"a name has 1 to {MAX_NAME_LENGTH} characters, not {len(name)}"
        )
    if _SPACE.search(name):
        fault = "holds whitespace; a name is one word"
    elif not is_inert(name):
        fault = "holds a control character or a bidirectional override"
    elif name.endswith("*"):
        fault = "ends in *, which marks the winner of a turn"
    else:
        return name
    raise Refusal("bad_request", f"the name {name!r} {fault}")


def _is_invisible(char: str) -> bool:
    return char in _BLANK_LETTERS or unicodedata.category(char) in ("Cf", "Mn", "Me")


def told_apart(names: Sequence[str]) -> tuple[str, ...]:
    """Give each seat's name, with the seat's number from 1 if another has it too."""
    numbered = enumerate(names, 1)
    return tuple([f"{name} ({seat})" if names.count(name) > 1 else name for seat, name in numbered])
