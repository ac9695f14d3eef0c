"""The rulesets that are at hand. What a game or a request names is never loaded."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Any, Final

from highcard.engine.events import PileGameCreated
from highcard.engine.ruleset import AbsentRuleset
from highcard.errors import BadInput, Refusal
from highcard.game.commands import CLASSIC
from highcard.game.events import GameCreated
from highcard.game.ruleset import Ruleset
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.streams.stream import Event


class Catalog:
    """It loads the others only once something asks for more than the classic game."""

    def __init__(self, load_more: Callable[[], Iterable[Ruleset]] = tuple) -> None:
        self._load_more = load_more

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker process loads the files for itself.
        return Catalog, (self._load_more,)

    def __iter__(self) -> Iterator[Ruleset]:
        """Yield the latest version of each."""
        return (versions[-1] for versions in self._by_name.values())

    def has(self, ruleset: Ruleset) -> bool:
        return ruleset in self._by_name.get(ruleset.name, ())

    def named(self, name: str) -> Ruleset:
        if name == CLASSIC:
            return HIGHCARD
        if name not in self._by_name:
            known = ", ".join(self._by_name)
            raise Refusal("bad_request", f"there is no ruleset {name!r}; the rulesets are {known}")
        return self._by_name[name][-1]

    def of(self, created: GameCreated, events: Sequence[Event] = ()) -> Ruleset:
        """Return what decides a game. If that is not at hand, a stand-in does as `events` say."""
        if not isinstance(created, PileGameCreated):
            return HIGHCARD
        versions = self._by_name.get(created.ruleset, []) if created.ruleset != CLASSIC else []
        alike = [one for one in versions if bool(one.sha256) == bool(created.ruleset_sha256)]
        same = [one for one in alike if one.version == created.ruleset_version]
        # A file may have changed and still give the same game. A built-in version never changes.
        candidates = same or [one for one in alike if one.sha256]
        return candidates[-1] if candidates else AbsentRuleset(created, events)

    @cached_property
    def _by_name(self) -> dict[str, list[Ruleset]]:
        by_name: dict[str, list[Ruleset]] = {}
        for ruleset in [HIGHCARD, *_built_in(), *self._load_more()]:
            versions = by_name.setdefault(ruleset.name, [])
            if any(one.sha256 != ruleset.sha256 for one in versions):
                raise BadInput(f"two rulesets are called {ruleset.name}; give yours another name")
            versions.append(ruleset)
            versions.sort(key=lambda one: one.version)
        return by_name


def declared_in(module: ModuleType) -> list[Ruleset]:
    return [*dict.fromkeys(one for one in vars(module).values() if isinstance(one, Ruleset))]


def _built_in() -> Iterator[Ruleset]:
    games = import_module("highcard.rulesets.games")
    for module in iter_modules(games.__path__, f"{games.__name__}."):
        yield from declared_in(import_module(module.name))


BUILT_IN: Final = Catalog()
