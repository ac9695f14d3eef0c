"""What can go wrong on the client's side. The server's refusals are `Refusal`s."""

from highcard.errors import HighcardError


class Unreachable(HighcardError):
    """The server cannot be reached, or has stopped answering."""


class Unseated(HighcardError):
    """A newer connection has taken the seat."""


class UnfairGame(HighcardError):
    """An ended game's log contradicts the rules, or what this player sent and was told."""
