"""The client at the other end of a websocket, as an operation sees it."""

from collections.abc import Callable, Hashable

from highcard.errors import Refusal
from highcard.live.admission.addresses import Address
from highcard.live.monitoring.metrics import Metrics
from highcard.live.sending.frames import error_of, frame
from highcard.live.sending.outbox import Outbox
from highcard.protocol.base import RequestId
from highcard.protocol.messages import Failed


class Caller:
    __slots__ = ("_closers", "_metrics", "address", "outbox")

    def __init__(self, outbox: Outbox, address: Address | None, metrics: Metrics) -> None:
        self.outbox = outbox
        # None on loopback, where the limits by address do not apply.
        self.address = address
        self._metrics = metrics
        self._closers: dict[Hashable, Callable[[], object]] | None = None

    def refuse(self, request_id: RequestId | None, refusal: Refusal) -> None:
        self._metrics.refusals.labels(refusal.code).inc()
        self.outbox.send(frame(Failed(request_id, False, error_of(refusal))))

    def on_close(self, key: Hashable, callback: Callable[[], object] | None) -> None:
        """Call this when the connection closes. It replaces the key's callback; None drops it."""
        self._closers = self._closers or {}
        if callback is None:
            self._closers.pop(key, None)
        elif self.outbox.is_open:
            self._closers[key] = callback
        else:
            callback()

    def closed(self) -> None:
        closers, self._closers = self._closers or {}, None
        for callback in closers.values():
            callback()
