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
# Pairs of the table that the standard's own steps leave apart, mostly since they decompose a letter
# before they look it up. Each is given as those steps leave it.
_ALSO_ALIKE: Final = {
    "O\u031b": "O'", "o\u031b": "o'", "A\u0307": "A\u030a", "a\u0307": "a\u030a",
    "O\u030b": "O\u0308", "o\u030b": "o\u0308", "g\u0301": "g\u0326", "a\u0309": "a'",
    "\u01ab": "t\u0326", "\u0418\u0300": "\u0418\u0306", "\u1d0e\u0300": "\u1d0e\u0306",
    "\u13ef": "\u03c9\u0303", "\u03c9\u0328\u0301": "\u03c9\u0301",
    "\u0629": "o\u0308", "\u0674": "\u0654", "\u0762": "\u06ac",
    "'\u05bc": "'\u0323", "\u05e9\u05bc": "\u05e9\u0307",
    "\u05d0\u05b8": "\u05d0\u05b7", "\u05d0\u05bc": "\u05d0\u05b7",
    "\U0001e8c8": "\u2220", "\U00010cfc": "\U00010c82", "\U00010cfa": "\U00010ca5",
}  # fmt: skip
_ANY_ALSO_ALIKE: Final = re.compile("|".join(_ALSO_ALIKE))


def look_alike(one: str, other: str) -> bool:
    return not skeletons(one).isdisjoint(skeletons(other))


def skeletons(name: str) -> frozenset[str]:
    """Return the keys under which a name is filed. Two names look alike if they share one.

    There are two kinds, since a capital I passes for an l by shape, and for an i by case. They
    are marked apart, and the first keeps a capital L, or Ian would pass for Lan by way of lan.
    """
    shapes = _with_also_alike(_skeleton(name))
    cases = _with_also_alike(_skeleton(folded(unicodedata.normalize("NFKC", name))))
    by_shape = {"shape:" + "L".join(map(folded, shape.split("L"))) for shape in shapes}
    return frozenset(by_shape | {f"case:{folded(case)}" for case in cases})


def _with_also_alike(skeleton: str) -> set[str]:
    return {skeleton, _ANY_ALSO_ALIKE.sub(lambda found: _ALSO_ALIKE[found[0]], skeleton)}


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
