"""One websocket: requests matched with their replies, and pushes handed on."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from socket import gaierror
from ssl import SSLError
from typing import Final, Protocol, TypeVar

import msgspec
from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from highcard.errors import HighcardError, Refusal
from highcard.game.commands import ANY, CLASSIC
from highcard.protocol import messages as p
from highcard.protocol.base import REVISION, REVISION_HEADER
from highcard.streams.stream import is_game_id
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.errors import ServerTooOld, Unreachable

_OPEN_SECONDS: Final = 5
_MAX_MESSAGE: Final = 16 * 2**20
_SHORTEST_RETRY: Final = 0.05

# A silent socket is pinged after the first number of ticks, and given up after the second.
_TICK_SECONDS: Final = 1.0
_TICKS_TO_PING: Final = 2
_TICKS_TO_GIVE_UP: Final = 6


Frame = str | bytes
ReplyT = TypeVar("ReplyT", bound=msgspec.Struct)
# It is given a push's subject, its name and its frame.
PushHandler = Callable[[str, str, Frame], None]


class Request(Protocol):
    id: int | str


class Dropped(Exception):
    """The socket closed before the reply came."""


class _Envelope(msgspec.Struct):
    id: int | str | None = None
    push: str | None = None
    game: object = None
    tournament: object = None
    error: p.Error | None = None


_decode_envelope: Final = msgspec.json.Decoder(_Envelope).decode


class Channel:
    def __init__(self, socket: ClientConnection, address: Address) -> None:
        self.is_open = True
        self._socket = socket
        self._address = address
        revisions = socket.response.headers.get_all(REVISION_HEADER) if socket.response else []
        self.is_older = not any(one.isdecimal() and int(one[:9]) >= REVISION for one in revisions)
        self._silent_ticks = 0
        self._ids = count(1)
        # A reply of None means that the socket closed.
        self._waiting: dict[int | str | None, asyncio.Future[Frame | None]] = {}

    @classmethod
    async def open(cls, address: Address, hint: str | None) -> "Channel":
        """Connect. A proxy sends all who give the same hint to the same server."""
        try:
            socket = await connect(
                address.websocket_url + (f"?game={hint}" if is_game_id(hint) else ""),
                proxy=None if address.is_loopback else True,
                compression=None,
                open_timeout=_OPEN_SECONDS,
                ping_interval=None,
                close_timeout=1,
                max_size=_MAX_MESSAGE,
            )
        # A SOCKS proxy needs a library that may be missing, and a redirect may be malformed.
        except (OSError, WebSocketException, ImportError, ValueError) as error:
            raise Unreachable(f"cannot reach a server at {address}: {_cause(error)}") from None
        return cls(socket, address)

    async def read(self, on_push: PushHandler) -> None:
        """Take in messages until the socket closes or falls silent."""
        watchdog = asyncio.create_task(self._watch_for_silence())
        try:
            with suppress(ConnectionClosed):
                async for frame in self._socket:
                    self._silent_ticks = 0
                    self._route(frame, on_push)
        finally:
            watchdog.cancel()
            self.is_open = False
            for reply in self._waiting.values():
                if not reply.done():
                    reply.set_result(None)

    async def call(
        self,
        request: Request,
        reply_type: type[ReplyT],
        patience: float | None = None,
        *,
        feature: str | None = None,
    ) -> ReplyT:
        """Send a request, and again after each passing error, for up to `patience` seconds.

        `feature` names what it asks for, if that is new in this release and not
        among the things that `_new_feature` knows.
        """
        if self.is_older:
            ruleset = getattr(request, "ruleset", None)
            if isinstance(request, msgspec.Struct) and ruleset in (ANY, CLASSIC):
                # The classic game is all that it has. Only this very string is left unsent.
                request = replace(request, ruleset=CLASSIC)
            feature = feature or _new_feature(request)
        waited = 0.0
        while True:
            frame = await self._exchange(request)
            error = _decode_envelope(frame).error
            if error is None:
                break
            if error.code == "bad_request" and feature and self.is_older:
                raise ServerTooOld(self._address, feature)
            refusal = Refusal(error.code, error.message, retry_after=error.retry_after)
            if error.retry_after is None:
                raise refusal
            pause = max(error.retry_after, _SHORTEST_RETRY)
            waited += pause
            if patience is not None and waited > patience:
                raise refusal
            await asyncio.sleep(pause)
        try:
            return msgspec.json.decode(frame, type=reply_type)
        except msgspec.DecodeError as fault:
            raise HighcardError(f"the server's reply cannot be read: {fault}") from None

    async def close(self) -> None:
        self.is_open = False
        await self._socket.close()

    async def _watch_for_silence(self) -> None:
        """Unlike the library's keepalive, this takes any message as a sign of life, and counts
        ticks, so that a strategy which holds up the event loop does not look like an outage.
        """
        with suppress(ConnectionClosed):
            while self._silent_ticks < _TICKS_TO_GIVE_UP:
                await asyncio.sleep(_TICK_SECONDS)
                self._silent_ticks += 1
                if self._silent_ticks == _TICKS_TO_PING:
                    asyncio.ensure_future(await self._socket.ping()).add_done_callback(self._ponged)
            self._socket.transport.abort()

    def _ponged(self, pong: asyncio.Future[float]) -> None:
        if not (pong.cancelled() or pong.exception()):
            self._silent_ticks = 0

    async def _exchange(self, request: Request) -> Frame:
        request.id = request_id = next(self._ids)
        message = _encoded(request)
        if not self.is_open:
            raise Dropped
        reply = self._waiting[request_id] = asyncio.get_running_loop().create_future()
        try:
            with suppress(ConnectionClosed):
                await self._socket.send(message, text=True)
            frame: Frame | None = await reply
        finally:
            del self._waiting[request_id]
        if frame is None:
            raise Dropped
        return frame

    def _route(self, frame: Frame, on_push: PushHandler) -> None:
        try:
            envelope = _decode_envelope(frame)
        except (ValueError, RecursionError):
            return
        if envelope.push is not None:
            subject = envelope.tournament if "tournament" in envelope.push else envelope.game
            on_push(subject if isinstance(subject, str) else envelope.push, envelope.push, frame)
        elif (reply := self._waiting.get(envelope.id)) and not reply.done():
            reply.set_result(frame)


def _new_feature(request: Request) -> str | None:
    if isinstance(request, p.Seek):
        return "finding a game"
    if isinstance(request, p.Fill):
        return "filling seats with bots"
    if (ruleset := getattr(request, "ruleset", CLASSIC)) != CLASSIC:
        return f"the ruleset {ruleset}"
    if getattr(request, "options", None):
        return "a ruleset's options"
    return "searching by two players" if getattr(request, "opponent", None) else None


def _encoded(request: Request) -> bytes:
    """Refuse here what the server could only answer by hanging up, which would be retried."""
    try:
        message = msgspec.json.encode(request)
        msgspec.json.decode(message, type=type(request))
    except ValueError as error:
        raise Refusal("bad_request", str(error)) from None
    return message


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return f"no answer in {_OPEN_SECONDS} seconds"
    if isinstance(error, InvalidStatus):
        response = error.response
        return f"it answers HTTP {response.status_code} {response.reason_phrase} at {p.PATH}"
    if isinstance(error, gaierror):
        return "the host is not known"
    if isinstance(error, OSError) and not isinstance(error, SSLError) and error.errno:
        return os.strerror(error.errno).lower()
    return str(error) or type(error).__name__
