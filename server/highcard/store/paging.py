"""What the lists of games and of tournaments share: their filters, cursors and pages."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any, Final, TypeVar

from highcard.errors import Refusal

_T = TypeVar("_T")

# It sorts after every id and every time.
AFTER_ALL: Final = "~"
# In place of a ruleset's name: all of them.
ANY: Final = "any"
PREFIX: Final = re.compile("[a-z2-7]*")
UNFINISHED: Final = ("waiting", "playing")
ENDED: Final = ("finished", "aborted")
STATUSES: Final[dict[str | None, tuple[str, ...]]] = {
    None: UNFINISHED + ENDED,
    "unfinished": UNFINISHED,
    "ended": ENDED,
    **{status: (status,) for status in UNFINISHED + ENDED},
}

_CURSOR: Final = re.compile(r"([0-9T:.Z-]{1,32})_([a-z2-7]{16})")


def place_of(cursor: str | None) -> tuple[str, str]:
    """Return the time and the id that every row of the page comes before."""
    if cursor is None:
        return AFTER_ALL, ""
    place = _CURSOR.fullmatch(cursor)
    if not place:
        raise Refusal("bad_request", "the cursor is not one that a list gave")
    return place[1], place[2]


def cursor_at(place: Sequence[Any]) -> str:
    return "{}_{}".format(*place)


def page_of(
    rows: Sequence[Sequence[Any]], limit: int, decode: Callable[[str], _T]
) -> tuple[list[_T], str | None]:
    """From rows of a time, an id and a summary, return the newest summaries and the next cursor."""
    rows, summaries = sorted(rows, key=itemgetter(0, 1), reverse=True), []
    for _, _, text in rows[:limit]:
        # One damaged row must not take every list down. An audit reports it.
        with suppress(ValueError, TypeError):
            summaries.append(decode(text))
    return summaries, cursor_at(rows[limit - 1]) if len(rows) > limit else None
