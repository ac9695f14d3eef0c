"""One websocket: requests matched with their replies, and pushes handed on."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from socket import gaierror
from ssl import SSLError
from typing import Final, TypeVar

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from highcard.errors import HighcardError, Refusal
from highcard.protocol import messages as p
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.errors import Unreachable

_OPEN_SECONDS: Final = 5
_MAX_MESSAGE: Final = 16 * 2**20
_SHORTEST_RETRY: Final = 0.05

ReplyT = TypeVar("ReplyT", bound=p.Done)
PushHandler = Callable[[str, str | None, str | bytes], None]


class Dropped(Exception):
    """The socket closed before the reply came."""


class _Envelope(msgspec.Struct):
    id: int | str | None = None
    push: str | None = None
    game: str | None = None
    error: p.Error | None = None


_decode_envelope: Final = msgspec.json.Decoder(_Envelope).decode
_decode_request: Final = msgspec.json.Decoder[p.Request](p.Request).decode


class Channel:
    def __init__(self, socket: ClientConnection) -> None:
        self.is_open = True
        self._socket = socket
        self._ids = count(1)
        # A reply of None means that the socket closed.
        self._waiting: dict[int | str | None, asyncio.Future[str | bytes | None]] = {}

    @classmethod
    async def open(cls, address: Address) -> "Channel":
        try:
            socket = await connect(
                address.websocket_url,
                proxy=None if address.is_loopback else True,
                compression=None,
                open_timeout=_OPEN_SECONDS,
                close_timeout=1,
                max_size=_MAX_MESSAGE,
            )
        # A SOCKS proxy needs a library that may be missing, and a redirect may be malformed.
        except (OSError, WebSocketException, ImportError, ValueError) as error:
            raise Unreachable(f"cannot reach a server at {address}: {_cause(error)}") from None
        return cls(socket)

    async def read(self, on_push: PushHandler) -> None:
        """Take in messages until the socket closes."""
        try:
            with suppress(ConnectionClosed):
                async for frame in self._socket:
                    self._route(frame, on_push)
        finally:
            self.is_open = False
            for reply in self._waiting.values():
                if not reply.done():
                    reply.set_result(None)

    async def call(
        self, request: p.Request, reply_type: type[ReplyT], patience: float | None = None
    ) -> ReplyT:
        """Send a request, and again after each passing error, for up to `patience` seconds."""
        waited = 0.0
        while True:
            frame = await self._exchange(request)
            error = _decode_envelope(frame).error
            if error is None:
                break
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
        await self._socket.close()

    async def _exchange(self, request: p.Request) -> str | bytes:
        request.id = request_id = next(self._ids)
        message = _encoded(request)
        if not self.is_open:
            raise Dropped
        reply = self._waiting[request_id] = asyncio.get_running_loop().create_future()
        try:
            with suppress(ConnectionClosed):
                await self._socket.send(message, text=True)
            frame: str | bytes | None = await reply
        finally:
            del self._waiting[request_id]
        if frame is None:
            raise Dropped
        return frame

    def _route(self, frame: str | bytes, on_push: PushHandler) -> None:
        try:
            envelope = _decode_envelope(frame)
        except (ValueError, RecursionError):
            return
        if envelope.push is not None:
            on_push(envelope.push, envelope.game, frame)
        elif (reply := self._waiting.get(envelope.id)) and not reply.done():
            reply.set_result(frame)


def _encoded(request: p.Request) -> bytes:
    """Refuse here what the server could only answer by hanging up, which would be retried."""
    try:
        message = msgspec.json.encode(request)
        _decode_request(message)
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
