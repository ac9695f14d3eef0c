"""The rulesets that a program has at hand."""

from collections.abc import Iterator
from typing import Final

from highcard.errors import Refusal
from highcard.game.commands import CLASSIC
from highcard.game.events import GameCreated
from highcard.game.ruleset import Ruleset
from highcard.rulesets.highcard.ruleset import HIGHCARD


class Catalog:
    def __iter__(self) -> Iterator[Ruleset]:
        yield HIGHCARD

    def named(self, name: str) -> Ruleset:
        if name == CLASSIC:
            return HIGHCARD
        raise Refusal("bad_request", f"there is no ruleset {name!r}")

    def of(self, created: GameCreated) -> Ruleset:
        return self.named(created.ruleset)


BUILT_IN: Final = Catalog()
