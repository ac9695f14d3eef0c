"""One socket from accept to close or upgrade: uvicorn's HTTP/1.1, with the limits that it lacks."""

import asyncio
from typing import Any, Final

from uvicorn import Config
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from highcard.live.admission.admission import Visitor
from highcard.live.sending.outbox import Outbox, Outboxes
from highcard.live.websocket.endpoint import Endpoint

_MAX_REQUEST_BYTES: Final = 32 * 1024


class HttpConnection(HttpToolsProtocol):
    def __init__(
        self, config: Config, server_state: ServerState, endpoint: Endpoint, outboxes: Outboxes
    ) -> None:
        self._visitor = Visitor()
        # Routes see this as the request's state, and the websocket takes it over at an upgrade.
        state: dict[str, Any] = {"endpoint": endpoint, "visitor": self._visitor}
        super().__init__(config, server_state, state)
        self._admission = endpoint.admission
        self._outboxes = outboxes
        self._request_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._outbox = self.app_state["outbox"] = Outbox(transport, self._outboxes)
        self._deadline = self.loop.call_later(self.timeout_keep_alive, self._time_out)
        if not self._admission.enter(self._visitor, self.client[0] if self.client else ""):
            self.abort()

    def data_received(self, data: bytes) -> None:
        self._request_bytes += len(data)
        if self._request_bytes > _MAX_REQUEST_BYTES:
            self.abort()
        else:
            super().data_received(data)

    def on_response_complete(self) -> None:
        # Requests that wait in the pipeline share one limit.
        if not self.pipeline:
            self._request_bytes = 0
        self._deadline.cancel()
        self._deadline = self.loop.call_later(self.timeout_keep_alive, self._time_out)
        super().on_response_complete()

    def handle_websocket_upgrade(self) -> None:
        if self._is_answering():
            # The response that is under way would be written into the websocket.
            self.abort()
            return
        self._deadline.cancel()
        super().handle_websocket_upgrade()
        # These refer back to this object; dropping them spares the collector a cycle.
        del self.parser, self.cycle

    def pause_writing(self) -> None:
        super().pause_writing()
        self._outbox.backed_up()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._outbox.cleared()

    def connection_lost(self, exc: Exception | None) -> None:
        self._outbox.closed()
        self._deadline.cancel()
        self._unset_keepalive_if_required()
        self._admission.leave(self._visitor)
        super().connection_lost(exc)

    async def finish(self) -> None:
        """Answer the request that is under way, and then close."""
        self.shutdown()

    def abort(self) -> None:
        self._outbox.abort()

    def _is_answering(self) -> bool:
        return bool(self.cycle and not self.cycle.response_complete) or bool(self.pipeline)

    def _time_out(self) -> None:
        """Drop a client that is slow to send a request. `Outboxes` drops one that does not read."""
        if self._is_answering() or self._outbox.is_backed_up:
            self._deadline = self.loop.call_later(self.timeout_keep_alive, self._time_out)
        else:
            self.abort()
