"""Stand-ins for the names and titles that an operator has masked. No log is ever changed."""

import re
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from typing import Any, Final, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from highcard.game.folding import folded

_T = TypeVar("_T")

_TITLE: Final = "Masked tournament"
# The fields of summaries, views, profiles and events that hold a name, or several.
_NAMING: Final = frozenset({"name", "names", "winners", "forfeits", "bye", "reserved_for"})


class Masks:
    def __init__(self, names: Iterable[str] = (), tournaments: Iterable[str] = ()) -> None:
        """A name stands for its look-alikes too. A tournament's id stands for its title."""
        self._names = {stand_in(name): name for name in sorted(names)}
        self._skeletons = {key for name in self._names.values() for key in _skeletons(name)}
        self._tournaments = frozenset(tournaments)

    def name(self, name: str) -> str:
        is_masked = self._names and not self._skeletons.isdisjoint(_skeletons(name))
        return stand_in(name) if is_masked else name

    def sentence(self, text: str, names: Iterable[str]) -> str:
        """Mask a sentence of our own, which speaks of these names."""
        any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.sub(rf"(?<!\w)(?:{any_name})(?!\w)", lambda found: self.name(found[0]), text)

    def behind(self, name: str) -> str:
        """Return the name that a stand-in is for, so that a link to it leads somewhere."""
        return self._names.get(name, name)

    def over(self, value: _T) -> _T:
        """Return a struct, or a list of them, as it is to be shown."""
        shown: _T = self._masked(value, False) if self._names or self._tournaments else value
        return shown

    def _masked(self, value: Any, is_name: bool) -> Any:
        if isinstance(value, str):
            return self.name(value) if is_name else value
        if type(value) in (list, tuple):
            return type(value)(self._masked(one, is_name) for one in value)
        if not isinstance(value, Struct):
            return value
        fields = {
            field: self._masked(inner, field in _NAMING)
            for field in value.__struct_fields__
            if isinstance(inner := getattr(value, field), list | tuple | Struct) or field in _NAMING
        }
        if "names" in fields and (reason := getattr(value, "reason", None)):
            # A pairing's says who resigned.
            fields["reason"] = self.sentence(reason, getattr(value, "names", ()))
        if hasattr(value, "title") and getattr(value, "id", None) in self._tournaments:
            fields["title"] = _TITLE
        return replace(value, **fields)


def stand_in(name: str) -> str:
    """It follows from the name alone, so that a masked entrant's client can find itself."""
    return f"Masked {sha256(folded(name).encode()).hexdigest()[:6]}"


@lru_cache(4096)
def _skeletons(name: str) -> frozenset[str]:
    # The table of look-alikes takes 50 ms to load, and most databases mask nothing.
    from highcard.game.lookalike import skeletons

    return skeletons(name)
