"""What can go wrong on the client's side. The server's refusals are `Refusal`s."""

from highcard.errors import HighcardError


class Unreachable(HighcardError):
    """The server cannot be reached, or has stopped answering."""


class Unseated(HighcardError):
    """A newer connection has taken the seat."""


class UnfairGame(HighcardError):
    """An ended game's log contradicts the rules, or what this player sent and was told."""


class ServerTooOld(HighcardError):
    """The server runs a release that lacks what was asked for."""

    def __init__(self, server: object, feature: str) -> None:
        super().__init__(
            f"the server at {server} is too old for {feature}; its operator can upgrade Highcard"
        )


class HistoryLost(HighcardError):
    """The server no longer has events that it had sent."""

    def __init__(self, game: str) -> None:
        super().__init__(
            f"the server has lost events of game {game} that it had sent, as after a restore "
            "from a backup"
        )


class HttpError(HighcardError):
    """A download was answered with an error. `text` is the line that explains it."""

    def __init__(self, url: str, status: int, reason: str, text: str) -> None:
        super().__init__(f"{url} answers HTTP {status} {reason}" + (f": {text}" if text else ""))
        self.status = status
        self.text = text
