"""Whether two names could be taken for each other, after Unicode's UTS #39."""

import re
import unicodedata
from typing import Final

from confusable_homoglyphs.confusables import confusables_data

from highcard.game.folding import folded

_LEFT_TO_RIGHT_MARK: Final = "\u200e"
# Unicode's default-ignorable code points, and the blank of Braille.
_BLANK: Final = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff]"
)


def look_alike(one: str, other: str) -> bool:
    return not skeletons(one).isdisjoint(skeletons(other))


def skeletons(name: str) -> frozenset[str]:
    """Return the keys under which a name is filed. Two names look alike if they share one.

    There are two, since a capital I passes for an l by its shape, and for an i by its case. They
    are marked apart, and the first keeps a capital L, or Ian would pass for Lan by way of lan.
    """
    by_shape = "L".join(map(folded, _skeleton(name).split("L")))
    by_case = folded(_skeleton(folded(unicodedata.normalize("NFKC", name))))
    return frozenset({f"shape:{by_shape}", f"case:{by_case}"})


def _skeleton(name: str) -> str:
    # Prototypes come before compatibility forms, which turn a lunate sigma from a C into a sigma.
    for form in ("NFD", "NFKD"):
        name = _BLANK.sub("", unicodedata.normalize(form, name)).translate(_PROTOTYPES)
    visible = "".join(char for char in name if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFD", visible)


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
