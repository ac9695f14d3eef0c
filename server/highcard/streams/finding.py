"""Which game or tournament a user means by an id, the start of one, `last` or a pasted link."""

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Final

from highcard.errors import BadInput, UnknownGame
from highcard.streams.stream import is_game_id

# Given the start of an id, or None for the latest games, and a limit, it lists ids.
Search = Callable[[str | None, int], Awaitable[Sequence[str]]]

_OPENING: Final = " \t\r\n<(\"'`*\u00ab\u2018\u201c"
_CLOSING: Final = " \t\r\n>)\"'`*\u00bb\u2019\u201d.,;:!?\u2026\u3002"
# A link in square brackets, or Markdown's [words](link). An IPv6 address has no scheme inside.
_IN_BRACKETS: Final = re.compile(r"\[[^\]]*\]\((.+)|\[(\w+://.+)\]")
_GAME_PAGE: Final = re.compile(r"/(?:games|tournaments)/([^/?#]+)")
_PREFIX: Final = re.compile("[a-z2-7]{1,15}")
_MOST_NAMED: Final = 5


def pasted(text: str) -> str:
    """Drop the brackets, quotes and punctuation that come along with a link out of a sentence."""
    bare = text.lstrip(_OPENING).rstrip(_CLOSING)
    inside = _IN_BRACKETS.fullmatch(bare)
    return inside[1] or inside[2] if inside else bare


def is_link(text: str) -> bool:
    """Whether a GAME argument names a server too."""
    schemeless = r"[^/\\]+:\d+(/.*)?/(games|tournaments)/[^/]+"
    return "://" in text or bool(re.match(schemeless, pasted(text)))


def whole_id(text: str) -> str | None:
    """Return the id that is given in full, by itself or in a link."""
    wanted = _wanted(text)
    return wanted if is_game_id(wanted) else None


async def find_record(text: str, search: Search, where: str, kind: str = "game") -> str:
    """Return the id that a user means, or say why there is none. A whole id is not looked up."""
    wanted = _wanted(text)
    if is_game_id(wanted):
        return wanted
    if wanted == "last":
        for latest in await search(None, 1):
            return latest
        raise BadInput(f"{where} lists no {kind} that `last` could mean")
    found = await search(wanted, _MOST_NAMED) if _PREFIX.fullmatch(wanted) else ()
    if not found:
        raise UnknownGame(wanted or text, kind)
    if len(found) > 1:
        among = ", ".join(found)
        raise BadInput(f"{wanted!r} starts more than one {kind}'s id, among them {among}")
    return found[0]


def _wanted(text: str) -> str:
    bare = pasted(text)
    linked = _GAME_PAGE.search(bare)
    return (linked[1] if linked else bare).lower()
