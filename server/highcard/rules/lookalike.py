"""Whether two names could be taken for each other, after Unicode's UTS #39."""

import unicodedata
from typing import Final

from confusable_homoglyphs.confusables import confusables_data

_LEFT_TO_RIGHT_MARK: Final = "\u200e"


def look_alike(one: str, other: str) -> bool:
    # Both ways, since a capital I passes for an l, and also for an i.
    return _skeleton(one).casefold() == _skeleton(other).casefold() or (
        _skeleton(one.casefold()) == _skeleton(other.casefold())
    )


def _skeleton(name: str) -> str:
    seen = "".join(char for char in unicodedata.normalize("NFKD", name) if not _is_blank(char))
    return unicodedata.normalize("NFKD", seen.translate(_PROTOTYPES))


def _is_blank(char: str) -> bool:
    return unicodedata.category(char) == "Cf" or any(
        word in unicodedata.name(char, "")
        for word in ("VARIATION SELECTOR", "GRAPHEME JOINER", "HANGUL FILLER", "PATTERN BLANK")
    )


def _prototypes() -> dict[int, str]:
    """The data pairs each character with its prototype both ways; keep the way towards it."""
    prototypes = {}
    for glyph, alike in confusables_data.items():
        char, other = glyph.strip(_LEFT_TO_RIGHT_MARK), alike[0]["c"]
        if len(char) != 1 or len(alike) != 1:
            continue
        if len(confusables_data[other]) > 1 or len(other) > 1 or other < char:
            prototypes[ord(char)] = other.strip(_LEFT_TO_RIGHT_MARK)
    return prototypes


_PROTOTYPES: Final = _prototypes()
