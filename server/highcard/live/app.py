"""Wiring a server together, running it, and stopping it cleanly."""

import asyncio
import logging
import socket
import sys
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any, Final

from msgspec.structs import replace

from highcard.errors import HighcardError, StorageFailed
from highcard.live.connection import Connection
from highcard.live.door import TOLD_WHY, Door
from highcard.live.exhibition import keep_exhibitions
from highcard.live.limits import Limits
from highcard.live.lobby import Lobby
from highcard.live.logs import log_event
from highcard.live.metrics import Metrics
from highcard.live.pages import Pages
from highcard.live.peers import Peers
from highcard.live.services import Services
from highcard.live.tables import Tables
from highcard.protocol.messages import DEFAULT_HOST
from highcard.record.signing import Signer
from highcard.store.opening import open_store
from highcard.store.sqlite import SqliteDatabase
from highcard.store.store import Store
from highcard.system.keyfile import load_signer

_SPARE_FILES: Final = 64 + TOLD_WHY
# The kernel would otherwise hold megabytes for each stalled reader, out of the limits' sight.
_KERNEL_BUFFER_BYTES: Final = 64 * 1024
_DRAIN_SECONDS: Final = 15
_GOODBYE_SECONDS: Final = 2
_ADOPTING_SECONDS: Final = 60


class PortUnavailable(HighcardError):
    """The server cannot listen where it was told to."""


class Server:
    def __init__(self, store: Store, public_key: str, key_warning: str | None) -> None:
        self.url = ""
        self.database = store.database.name
        self.public_key = public_key
        self.key_warning = key_warning
        self._tasks: list[asyncio.Task[None]] = []

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]

    async def run_until(self, stop: asyncio.Event) -> None:
        """Wait to be stopped. If a part of the server fails first, raise its error."""
        self.spawn(_set(stop))
        done, _ = await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()

    async def cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


@asynccontextmanager
async def running_server(
    db: str | Path | None,
    host: str = DEFAULT_HOST,
    port: int = 0,
    *,
    key_file: Path | None = None,
    web_folder: Path | None = None,
    limits: Limits | None = None,
    exhibitions: int = 0,
    proxies: Sequence[str] = (),
    origins: Sequence[str] = (),
) -> AsyncIterator[Server]:
    limits, metrics = _within_open_files(limits or Limits()), Metrics()
    async with AsyncExitStack() as stack:
        store = await stack.enter_async_context(open_store(db, write=True))
        signer = load_signer(key_file)
        server = Server(store, signer.public_key, await store.key_warning(signer))
        tables = await _open_tables(stack, server, store, signer, limits, metrics)
        stack.push_async_callback(server.cancel_tasks)
        services = Services(store, tables, Lobby(store, tables), limits, metrics, signer.public_key)
        door = Door(services, Pages(services, web_folder), proxies, origins)
        _add_gauges(door)
        listener = await _listen(door, host, port)
        stack.push_async_callback(_drain, listener, door, server.spawn(tables.writer.run()))
        server.spawn(services.lobby.run())
        server.spawn(_sweep(door))
        if exhibitions:
            server.spawn(keep_exhibitions(tables, exhibitions))
        shown_host = f"[{host}]" if ":" in host else host
        server.url = f"http://{shown_host}:{listener.sockets[0].getsockname()[1]}"
        if server.key_warning:
            log_event("key_changed", logging.WARNING, message=server.key_warning)
        log_event(
            "listening",
            url=server.url,
            database=server.database,
            key=server.public_key,
            unfinished=len(tables.unfinished),
            max_connections=limits.connections,
        )
        yield server


async def _open_tables(
    stack: AsyncExitStack,
    server: Server,
    store: Store,
    signer: Signer,
    limits: Limits,
    metrics: Metrics,
) -> Tables:
    if isinstance(store.database, SqliteDatabase):
        store.database.claim_for_server()
        tables = Tables(store, signer, limits, metrics, Peers())
        await tables.adopt(await store.unfinished())
        server.spawn(_adopt_strays(store, tables))
        return tables
    from highcard.live.cluster import Cluster

    cluster = Cluster(store, signer, limits, metrics)
    await stack.enter_async_context(cluster.joined())
    server.spawn(cluster.run())
    return cluster.tables


async def _listen(door: Door, host: str, port: int) -> asyncio.Server:
    loop = asyncio.get_running_loop()
    try:
        listener = await loop.create_server(lambda: Connection(door), host, port, backlog=4096)
    except (OSError, UnicodeError) as error:
        cause = str(error).rpartition(": ")[2]
        raise PortUnavailable(f"cannot listen on {host}, port {port}: {cause}") from None
    for listening in listener.sockets:
        listening.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER_BYTES)
    return listener


async def _drain(listener: asyncio.Server, door: Door, writing: asyncio.Task[None]) -> None:
    """Answer every command that was accepted, and only then close the connections."""
    log_event("stopping", connections=len(door.visitors))
    tables = door.services.tables
    listener.close()
    tables.writer.stop()
    await asyncio.wait([writing], timeout=_DRAIN_SECONDS)
    for table in tables.by_id.values():
        table.audience.flush()
    await asyncio.gather(*(visitor.finish() for visitor in door.visitors))
    give_up = monotonic() + _GOODBYE_SECONDS
    while door.visitors and monotonic() < give_up:
        await asyncio.sleep(0.01)
    for visitor in list(door.visitors):
        visitor.abort()


async def _sweep(door: Door) -> None:
    while True:
        for _ in range(30):
            await asyncio.sleep(1)
            door.backlogs.drop_stalled()
        door.addresses.forget_idle()


async def _adopt_strays(store: Store, tables: Tables) -> None:
    """Take up games that were copied in, or whose first commit landed but seemed to fail."""
    while True:
        await asyncio.sleep(_ADOPTING_SECONDS)
        with suppress(StorageFailed):
            await tables.adopt(await store.unfinished())


async def _set(event: asyncio.Event) -> None:
    await event.wait()


def _add_gauges(door: Door) -> None:
    tables, gauge = door.services.tables, door.services.metrics.gauge
    gauge("connections", "Open connections", lambda: len(door.visitors))
    gauge("tables", "Unfinished tables", lambda: len(tables.unfinished))
    gauge("games_in_memory", "Tables, and ended games still followed", lambda: len(tables.by_id))
    gauge(
        "followers",
        "Players and spectators, counted at each game that they follow",
        lambda: sum(len(table.audience) for table in tables.by_id.values()),
    )
    gauge("waiting_commands", "Commands not yet answered", lambda: tables.writer.waiting_commands)
    gauge("memory_blocks", "Blocks of memory that Python has in use", sys.getallocatedblocks)
    gauge("unsent_bytes", "Bytes waiting for slow readers", lambda: door.backlogs.total_bytes)


def _within_open_files(limits: Limits) -> Limits:
    if sys.platform == "win32":
        return limits
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = limits.connections + _SPARE_FILES
    if 0 <= allowed < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(wanted, most) if most > 0 else wanted, most)
            )
        allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        return replace(limits, connections=max(1, allowed - _SPARE_FILES))
    return limits
