"""What all the websockets at /v1 share."""

import asyncio

from highcard.live.admission.addresses import Address
from highcard.live.admission.admission import Admission
from highcard.live.limits import Limits
from highcard.live.monitoring.metrics import Metrics
from highcard.live.sending.caller import Caller
from highcard.live.sending.outbox import Outbox
from highcard.live.tables.following import Following
from highcard.live.tables.registry import Registry
from highcard.live.websocket.operations import Operations
from highcard.live.websocket.session import Session


class Endpoint:
    def __init__(
        self,
        admission: Admission,
        operations: Operations,
        registry: Registry,
        limits: Limits,
        metrics: Metrics,
    ) -> None:
        self.admission = admission
        self.limits = limits
        self._operations = operations
        self._registry = registry
        self._metrics = metrics

    def new_session(
        self, transport: asyncio.Transport, outbox: Outbox, address: Address | None
    ) -> Session:
        caller = Caller(outbox, address, self._metrics)
        following = Following(outbox, self._registry, self.limits)
        return Session(self._operations, caller, following, transport, self.limits)

    def count_silent(self) -> None:
        self._metrics.dropped.labels("silent_seconds").inc()
