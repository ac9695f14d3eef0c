"""What can go wrong on the client's side. The server's refusals are `Refusal`s."""

from contextlib import suppress
from http import HTTPStatus

import msgspec

from highcard.errors import HighcardError, Refusal, Withdrawn
from highcard.errors import Unreachable as Unreachable
from highcard.protocol.messages import Error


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


class _ErrorBody(msgspec.Struct):
    error: Error


class HttpError(HighcardError):
    """A download was answered with an error."""

    def __init__(
        self,
        url: str,
        status: int,
        reason: str,
        media_type: str,
        body: bytes,
        *,
        retry_after: float | None = None,
        withdrawn: str | None = None,
    ) -> None:
        self.status = status
        self.retry_after = retry_after
        self._withdrawn = withdrawn
        # A proxy's page of HTML explains nothing.
        self._code = self._message = ""
        if media_type == "text/plain":
            self._code, _, self._message = body.decode(errors="replace").strip().partition(": ")
        elif media_type == "application/json":
            with suppress(ValueError, RecursionError):
                error = msgspec.json.decode(body, type=_ErrorBody).error
                self._code, self._message = error.code, error.message
        parts = [f"{url} answers HTTP {status} {reason}", self._code, self._message]
        wait = f" (it asks to wait {retry_after:,.0f} seconds)" if retry_after else ""
        super().__init__(": ".join(filter(None, parts)) + wait)

    def as_refusal(self, what: str) -> HighcardError:
        """Return what the websocket would have said, if this is about the thing asked for."""
        if self.status == HTTPStatus.GONE:
            return Withdrawn(what, self._withdrawn or "withdrawn")
        about_it = HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT
        if self.status in about_it and self._message:
            return Refusal(self._code, self._message)
        return self
