"""What an audit finds."""

from collections.abc import Sequence
from typing import Any, Final, Literal

import msgspec
from msgspec import Struct

from highcard.streams.log import Log
from highcard.text.wording import one_line

CheckName = Literal[
    "format",
    "sequence",
    "chain",
    "seal",
    "commitment",
    "table",
    "shuffle",
    "deals",
    "plays",
    "scores",
    "rules",
    "seats",
    "pairings",
    "games",
    "results",
    "standings",
    "receipts",
    "ledger",
    "derived",
]

_LONGEST_QUOTE: Final = 200


class Check(Struct, frozen=True, gc=False):
    """`message` never holds a card, a slot or a hash; only `expected` and `found` may."""

    name: CheckName
    status: Literal["passed", "failed", "skipped"]
    message: str
    # The first bad event, where the failure has one.
    seq: int | None = None
    expected: str | None = None
    found: str | None = None

    def __str__(self) -> str:
        place = "" if self.seq is None else f"event {self.seq}: "
        values = "" if self.expected is None else f": expected {self.expected}, found {self.found}"
        return f"{place}{self.message}{values}"

    def withheld(self) -> "Check":
        """Return the check as it may be shown while the game runs."""
        if self.expected is None:
            return self
        message = f"{self.message} (the values are hidden until the game ends)"
        return Check(self.name, self.status, message, self.seq)


class Broken(Exception):
    """Ends a check that cannot go on past its first fault."""

    def __init__(self, check: Check) -> None:
        self.check = check


def passed(name: CheckName, message: str) -> Check:
    return Check(name, "passed", message)


def skipped(name: CheckName, message: str) -> Check:
    return Check(name, "skipped", message)


def failed(name: CheckName, seq: int | None, message: str, expected: str, found: str) -> Check:
    return Check(name, "failed", message, seq, _quoted(expected), _quoted(found))


def _quoted(text: str) -> str:
    """A hostile log chooses these values, so keep each to a part of one line."""
    if len(text) > _LONGEST_QUOTE:
        text = f"{text[:_LONGEST_QUOTE]}..."
    return one_line(text)


class Unproven(Struct, frozen=True, gc=False):
    code: Literal[
        "no_key",
        "not_ended",
        "seeded",
        "no_entropy",
        "no_receipts",
        "other_key",
        "receipts_stop",
        "name_holder",
        "bad_seat_proof",
        "no_ruleset",
    ]
    message: str


class ProvenSeat(Struct, frozen=True, gc=False):
    """A seat that offered a proof. `key` is None if the proof does not hold."""

    seat: int
    name: str
    key: str | None


class Report(Struct, frozen=True):
    # Null if the log has no valid id.
    game: str | None
    events: int
    ended: bool
    # The key of a seal that verifies.
    signer: str | None
    imported: bool
    checks: list[Check]
    unproven: list[Unproven]
    # The log itself, if its events hold up.
    log: Log[Any] | None
    seats: Sequence[ProvenSeat] = ()
    # False if the log does not hold up, or its ruleset was not at hand.
    rules_checked: bool = False

    @property
    def ok(self) -> bool:
        return all(check.status != "failed" for check in self.checks)

    @property
    def first_failure(self) -> Check | None:
        """The failure at the earliest event. There, a rule says more than a hash does."""
        failures = [check for check in self.checks if check.status == "failed"]
        return min(
            failures,
            key=lambda check: (check.seq is None, check.seq, check.name in ("chain", "seal")),
            default=None,
        )

    @property
    def failure(self) -> str | None:
        check = self.first_failure
        return None if check is None else str(check)

    def as_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "ok": self.ok,
            "failure": self.failure,
            "events": self.events,
            "ended": self.ended,
            "signer": self.signer,
            "imported": self.imported,
            "rules_checked": self.rules_checked,
            "checks": msgspec.to_builtins(self.checks),
            "unproven": msgspec.to_builtins(self.unproven),
            "seats": msgspec.to_builtins(list(self.seats)),
        }


def unreadable(game_id: str, cause: str) -> Report:
    """Report a game whose log could not be had at all."""
    return Report(game_id, 0, False, None, False, [Check("format", "failed", cause)], [], None)
