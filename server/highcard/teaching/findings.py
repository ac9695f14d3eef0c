"""What a check finds."""

from typing import Literal

from msgspec import Struct

from highcard.game.events import GameKind

Verdict = Literal["exact", "layout", "wrong", "unreadable"]
Rule = Literal[
    "deck_order",
    "shuffle",
    "points",
    "deal",
    "draw",
    "choice",
    "winner",
    "score",
    "turns",
    "result",
]


class Fault(Struct, frozen=True):
    rule: Rule
    # None outside the turns, and for a turn that is missing.
    turn: int | None
    line: int
    expected: str
    found: str
    # For the program's author: what went wrong, and the rule that applies.
    message: str


class Finding(Struct, frozen=True):
    verdict: Verdict
    faults: tuple[Fault, ...] = ()
    kind: GameKind | None = None
    # Why a file is unreadable, or where its layout first differs.
    message: str | None = None


class Faults:
    """Keeps each rule once, where it is first broken."""

    def __init__(self) -> None:
        self._first: dict[Rule, Fault] = {}

    def __contains__(self, rule: Rule) -> bool:
        return rule in self._first

    def add(
        self, rule: Rule, turn: int | None, line: int, expected: str, found: str, message: str
    ) -> None:
        self._first.setdefault(rule, Fault(rule, turn, line, expected, found, message))

    def retract(self, rule: Rule, line: int) -> None:
        """Forget a fault on or after this line, which another explains better."""
        if rule in self._first and self._first[rule].line >= line:
            del self._first[rule]

    def in_order(self) -> tuple[Fault, ...]:
        return tuple(sorted(self._first.values(), key=lambda fault: fault.line))
