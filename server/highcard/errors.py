"""The errors that users see. Each message names its cause and stands on its own."""


class HighcardError(Exception):
    """An operation failed."""

    def __reduce__(self) -> tuple[object, ...]:
        # Unpickling would call __init__ with `args`, which a subclass's own may not take.
        return type(self).__new__, (type(self), *self.args), self.__dict__


class BadInput(HighcardError):
    """What the user gave cannot be used."""


class Unreachable(HighcardError):
    """The server cannot be reached, or has stopped answering."""


class Refusal(HighcardError):
    """A command or request was refused. ``code`` is one of the protocol's error codes."""

    def __init__(self, code: str, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.retry_after = retry_after


class UnknownGame(Refusal):
    def __init__(self, game: str, kind: str = "game") -> None:
        super().__init__("unknown_game", f"there is no {kind} {game!r}")


class Withdrawn(Refusal):
    """The operator has hidden or pruned a record, and the ledger says so."""

    def __init__(self, what: str, reason: str) -> None:
        super().__init__("unknown_game", f"{what} was {reason} by the server's operator")
        self.reason = reason


class CorruptGame(Refusal):
    def __init__(self, game: str, cause: str) -> None:
        super().__init__("corrupt_game", f"the log of game {game} is damaged: {cause}")


class StorageFailed(Refusal):
    """The database did not answer. Whether a write landed is unknown, and a retry is safe."""

    def __init__(self, cause: str) -> None:
        super().__init__("storage_failed", f"the database failed: {cause}", retry_after=0.5)
        self.cause = cause
