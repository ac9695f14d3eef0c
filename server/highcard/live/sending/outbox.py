"""Sending without ever waiting for a slow reader, and dropping the readers that stop."""

import asyncio
from time import monotonic
from typing import Final

from highcard.live.limits import Limits
from highcard.live.monitoring.logs import log_event
from highcard.live.monitoring.metrics import Metrics

# Up to this much may wait unnoticed. Above it, a connection counts as backed up.
_SLACK_BYTES: Final = 4096


class Outbox:
    __slots__ = ("_backlog", "_held", "_outboxes", "_transport", "is_open")

    def __init__(self, transport: asyncio.Transport, outboxes: "Outboxes") -> None:
        transport.set_write_buffer_limits(_SLACK_BYTES, 0)
        self.is_open = True
        self._transport = transport
        self._outboxes = outboxes
        self._backlog: _Backlog | None = None
        self._held = b""

    @property
    def is_backed_up(self) -> bool:
        return self._backlog is not None

    def send(self, data: bytes) -> None:
        if self._held:
            data, self._held = self._held + data, b""
        if data and self.is_open:
            try:
                self._transport.write(data)
            except RuntimeError:
                # uvloop has closed the socket, and will say so on its next pass.
                self.is_open = False
            if self._backlog:
                self._outboxes.grew(self._backlog, len(data))

    def hold(self, data: bytes) -> None:
        """Keep this for the next `send` or `Outboxes.flush`, so that it shares a write."""
        if not self._held:
            self._outboxes.holding.append(self)
        self._held += data

    async def drained(self) -> None:
        """Wait until the socket has taken what was sent, or has closed."""
        if self._backlog:
            await self._backlog.cleared.wait()

    def backed_up(self) -> None:
        self._backlog = self._outboxes.add(self, self._transport)

    def cleared(self) -> None:
        if self._backlog:
            self._outboxes.remove(self._backlog)
            self._backlog = None

    def closed(self) -> None:
        self.is_open = False
        self.cleared()

    def abort(self) -> None:
        self.closed()
        self._transport.abort()


class _Backlog:
    def __init__(self, outbox: Outbox, transport: asyncio.Transport) -> None:
        self.outbox = outbox
        self.transport = transport
        self.size = 0
        self.progressed_at = monotonic()
        self.cleared = asyncio.Event()


class Outboxes:
    """All connections' outboxes: those that hold data back, and those that are backed up."""

    def __init__(self, limits: Limits, metrics: Metrics) -> None:
        self.total_bytes = 0
        self.holding: list[Outbox] = []
        self._limits = limits
        self._metrics = metrics
        self._all: set[_Backlog] = set()

    def flush(self) -> None:
        holding, self.holding = self.holding, []
        for outbox in holding:
            outbox.send(b"")

    def add(self, outbox: Outbox, transport: asyncio.Transport) -> _Backlog:
        backlog = _Backlog(outbox, transport)
        self._all.add(backlog)
        return backlog

    def remove(self, backlog: _Backlog) -> None:
        self._all.remove(backlog)
        self.total_bytes -= backlog.size
        backlog.cleared.set()

    def grew(self, backlog: _Backlog, added: int) -> None:
        self._measure(backlog, added)
        if backlog.size > self._limits.unsent_bytes:
            self._drop(backlog, "unsent_bytes")
        elif self.total_bytes > self._limits.total_unsent_bytes:
            self._drop_largest()

    async def run(self) -> None:
        while True:
            await asyncio.sleep(1)
            for backlog in list(self._all):
                self._measure(backlog)
                if monotonic() - backlog.progressed_at > self._limits.unsent_seconds:
                    self._drop(backlog, "unsent_seconds")
            # An HTTP response is not sent through its outbox, so only this measures it.
            if self.total_bytes > self._limits.total_unsent_bytes:
                self._drop_largest()

    def _drop_largest(self) -> None:
        for backlog in self._all:
            self._measure(backlog)
        # Down to well under the limit, so that the next send does not sort them all again.
        for backlog in sorted(self._all, key=lambda backlog: -backlog.size):
            if self.total_bytes <= self._limits.total_unsent_bytes * 0.9:
                break
            self._drop(backlog, "total_unsent_bytes")

    def _measure(self, backlog: _Backlog, added: int = 0) -> None:
        size = backlog.transport.get_write_buffer_size()
        if size < backlog.size + added:
            backlog.progressed_at = monotonic()
        self.total_bytes += size - backlog.size
        backlog.size = size

    def _drop(self, backlog: _Backlog, limit: str) -> None:
        log_event("connection_dropped", limit=limit, unsent_bytes=backlog.size)
        self._metrics.dropped.labels(limit).inc()
        backlog.outbox.abort()
