"""One websocket's requests: read, rationed, carried out in order, and each answered once."""

import asyncio
from collections import deque
from typing import Final

import msgspec

from highcard.errors import Refusal
from highcard.live.admission.token_bucket import TokenBucket
from highcard.live.limits import Limits
from highcard.live.monitoring.logs import log_bug
from highcard.live.sending.caller import Caller
from highcard.live.sending.frames import frame
from highcard.live.tables.following import Following
from highcard.live.websocket.operations import Operations
from highcard.protocol import messages as p
from highcard.protocol.base import BaseRequest, Done, RequestId

_MOST_WAITING: Final = 16
_MOVES: Final = (p.Play, p.Move)


class _AnyRequest(msgspec.Struct):
    id: RequestId


_decode_id: Final = msgspec.json.Decoder(_AnyRequest).decode


class Session:
    __slots__ = (
        *("_bucket", "_caller", "_following", "_limits", "_operations", "_transport", "_waiting"),
        "worker",
    )

    def __init__(
        self,
        operations: Operations,
        caller: Caller,
        following: Following,
        transport: asyncio.Transport,
        limits: Limits,
    ) -> None:
        self._operations = operations
        self._caller = caller
        self._following = following
        self._transport = transport
        self._limits = limits
        self._bucket = TokenBucket(limits.requests_per_second, limits.request_burst)
        self._waiting: deque[BaseRequest] | None = None
        self.worker: asyncio.Task[None] | None = None

    def receive(self, message: bytes | bytearray | memoryview) -> None:
        try:
            self._ration()
            request = self._operations.decoder.decode(message)
        except Refusal as refusal:
            self._caller.refuse(_id_in(message), refusal)
        except (ValueError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
            self._caller.refuse(_id_in(message), Refusal("bad_request", f"bad request: {cause}"))
        else:
            self._accept(request)

    def close(self) -> None:
        self._following.stop_all()
        self._caller.closed()

    def _ration(self) -> None:
        if wait := self._bucket.spend():
            what = "too many requests"
            raise self._limits.reached("rate_limited", "requests_per_second", what, wait)
        if address := self._caller.address:
            address.count_request(self._limits)

    def _accept(self, request: BaseRequest) -> None:
        if self._waiting is None and isinstance(request, _MOVES):
            self._move(request)
        elif isinstance(request, p.Ping):
            self._caller.outbox.send(frame(Done(request.id, True)))
        elif self._waiting is None:
            self._waiting = deque([request])
            self.worker = asyncio.create_task(self._work_through(self._waiting))
        else:
            self._waiting.append(request)
            if len(self._waiting) == _MOST_WAITING:
                self._transport.pause_reading()

    def _move(self, request: p.Play | p.Move) -> None:
        try:
            self._operations.seating.move(request, self._caller, self._following)
        except Refusal as refusal:
            self._caller.refuse(request.id, refusal)

    async def _work_through(self, waiting: deque[BaseRequest]) -> None:
        outbox = self._caller.outbox
        while waiting and outbox.is_open:
            request = waiting.popleft()
            if isinstance(request, _MOVES):
                self._move(request)
            else:
                await self._perform(request)
                await outbox.drained()
        self._waiting = self.worker = None
        if outbox.is_open:
            self._transport.resume_reading()

    async def _perform(self, request: BaseRequest) -> None:
        caller = self._caller
        try:
            reply = await self._operations.perform(request, caller, self._following)
            caller.outbox.send(frame(reply))
        except Refusal as refusal:
            caller.refuse(request.id, refusal.with_traceback(None))
        except Exception:
            log_bug("request_failed", op=type(request).__name__.lower())
            caller.refuse(request.id, Refusal("internal_error", "the server failed; it logged why"))


def _id_in(message: bytes | bytearray | memoryview) -> RequestId | None:
    try:
        return _decode_id(message).id
    except (ValueError, RecursionError):
        return None
