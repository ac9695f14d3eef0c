"""The server's one port."""

import asyncio
import logging
import socket
from time import monotonic
from typing import Final, cast

from uvicorn import Config
from uvicorn.server import ServerState

from highcard.errors import HighcardError
from highcard.live.http.connection import HttpConnection
from highcard.live.http.site import Site
from highcard.live.sending.outbox import Outboxes
from highcard.live.websocket.connection import Connection
from highcard.live.websocket.endpoint import Endpoint

# The kernel would otherwise hold megabytes for each stalled reader, out of the limits' sight.
_KERNEL_BUFFER_BYTES: Final = 64 * 1024
_GOODBYE_SECONDS: Final = 2


class PortUnavailable(HighcardError):
    """The server cannot listen where it was told to."""


class Listener:
    """uvicorn's protocol without its `Server`, which would take over signals and exits."""

    def __init__(self, site: Site, endpoint: Endpoint, outboxes: Outboxes) -> None:
        self._config = Config(
            site,
            http=HttpConnection,
            ws=Connection,
            interface="asgi3",
            lifespan="off",
            log_config=None,
            # Its warnings are about strangers' requests, with which anyone could fill the log.
            log_level=logging.ERROR,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=max(1, endpoint.limits.silent_seconds // 4),
        )
        self._state = ServerState()
        self._connections = cast(set[HttpConnection | Connection], self._state.connections)
        self._endpoint = endpoint
        self._outboxes = outboxes

    async def open(self, host: str, port: int) -> int:
        """Listen, and return the port, which the system picks if it was 0."""
        config, state, endpoint, outboxes = (
            self._config,
            self._state,
            self._endpoint,
            self._outboxes,
        )
        config.load()
        try:
            self._server = await asyncio.get_running_loop().create_server(
                lambda: HttpConnection(config, state, endpoint, outboxes), host, port, backlog=4096
            )
        except (OSError, UnicodeError) as error:
            cause = str(error).rpartition(": ")[2]
            raise PortUnavailable(f"cannot listen on {host}, port {port}: {cause}") from None
        for listening in self._server.sockets:
            listening.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER_BYTES)
        return int(self._server.sockets[0].getsockname()[1])

    def stop_accepting(self) -> None:
        self._server.close()

    async def close_connections(self) -> None:
        await asyncio.gather(*(connection.finish() for connection in self._connections))
        give_up = monotonic() + _GOODBYE_SECONDS
        while self._connections and monotonic() < give_up:
            await asyncio.sleep(0.01)
        for connection in list(self._connections):
            connection.abort()
        for task in self._state.tasks:
            task.cancel()
        await asyncio.gather(*self._state.tasks, return_exceptions=True)
