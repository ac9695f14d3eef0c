"""One websocket's requests: read, rationed, carried out in order, and each answered once."""

import asyncio
from collections import deque
from functools import partial
from typing import Final

import msgspec

from highcard.errors import Refusal
from highcard.live import seat_orders
from highcard.live.addresses import Address
from highcard.live.allowance import Allowance
from highcard.live.draft import Order
from highcard.live.following import Following
from highcard.live.frames import error_of, frame
from highcard.live.logs import log_bug
from highcard.live.operations import Operations
from highcard.live.outbox import Outbox
from highcard.live.services import Services
from highcard.protocol import messages as p

_MOST_WAITING: Final = 16


class _AnyRequest(msgspec.Struct):
    id: p.RequestId


_decode_request: Final = msgspec.json.Decoder[p.Request](p.Request).decode
_decode_id: Final = msgspec.json.Decoder(_AnyRequest).decode


class Session:
    __slots__ = ("_allowance", "_operations", "_transport", "_waiting", "worker")

    def __init__(
        self,
        services: Services,
        transport: asyncio.Transport,
        outbox: Outbox,
        address: Address | None,
    ) -> None:
        limits = services.limits
        self._operations = Operations(services, outbox, Following(outbox, services), address)
        self._allowance = Allowance(limits.requests_per_second, limits.request_burst)
        self._transport = transport
        self._waiting: deque[p.Request] | None = None
        self.worker: asyncio.Task[None] | None = None

    def receive(self, message: bytes | bytearray | memoryview) -> None:
        try:
            self._ration()
            request = _decode_request(message)
        except Refusal as refusal:
            self._refuse(_id_in(message), refusal)
        except (ValueError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
            self._refuse(_id_in(message), Refusal("bad_request", f"bad request: {cause}"))
        else:
            self._accept(request)

    def close(self) -> None:
        operations = self._operations
        operations.following.stop_all()
        operations.services.lobby.unfollow(operations.outbox)

    def _ration(self) -> None:
        limits, address = self._operations.services.limits, self._operations.address
        if wait := self._allowance.spend():
            raise limits.reached("rate_limited", "requests_per_second", "too many requests", wait)
        if address:
            address.count_request()

    def _accept(self, request: p.Request) -> None:
        if self._waiting is not None:
            self._waiting.append(request)
            if len(self._waiting) == _MOST_WAITING:
                self._transport.pause_reading()
        elif isinstance(request, p.Play):
            self._play(request)
        else:
            self._waiting = deque([request])
            self.worker = asyncio.create_task(self._work_through(self._waiting))

    async def _work_through(self, waiting: deque[p.Request]) -> None:
        outbox = self._operations.outbox
        while waiting and outbox.is_open:
            request = waiting.popleft()
            if isinstance(request, p.Play):
                self._play(request)
                continue
            try:
                outbox.send(frame(await self._operations.perform(request)))
            except Refusal as refusal:
                self._refuse(request.id, refusal)
            except Exception:
                log_bug("request_failed", op=type(request).__name__.lower())
                self._refuse(
                    request.id, Refusal("internal_error", "the server failed; it logged why")
                )
            await outbox.drained()
        self._waiting = self.worker = None
        if outbox.is_open:
            self._transport.resume_reading()

    def _play(self, request: p.Play) -> None:
        """The hot path: a callback, and no task."""
        operations = self._operations
        try:
            table, holder = operations.following.seat_in(request.game)
            decide = partial(seat_orders.play, request, holder)
            order = Order(decide, partial(self._answer_play, request.id))
            operations.services.tables.writer.submit(table, order)
        except Refusal as refusal:
            self._refuse(request.id, refusal)

    def _answer_play(self, request_id: p.RequestId, outcome: int | Refusal) -> None:
        if isinstance(outcome, Refusal):
            self._refuse(request_id, outcome)
        else:
            self._operations.outbox.send_with_next(frame(p.Stored(request_id, True, outcome)))

    def _refuse(self, request_id: p.RequestId | None, refusal: Refusal) -> None:
        self._operations.services.metrics.refusals.labels(refusal.code).inc()
        self._operations.outbox.send(frame(p.Failed(request_id, False, error_of(refusal))))


def _id_in(message: bytes | bytearray | memoryview) -> p.RequestId | None:
    try:
        return _decode_id(message).id
    except (ValueError, RecursionError):
        return None
