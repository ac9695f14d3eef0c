"""Wiring a server together, running it, and stopping it cleanly."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any, Final

from starlette.routing import Route

from highcard.live.admission.admission import Admission
from highcard.live.admission.open_files import within_open_files
from highcard.live.gauges import add_gauges
from highcard.live.http.game_routes import game_routes
from highcard.live.http.listener import Listener
from highcard.live.http.listener import PortUnavailable as PortUnavailable
from highcard.live.http.routes import client_routes, server_routes
from highcard.live.http.sharing import network_url, sharing_routes, url_of
from highcard.live.http.site import Site
from highcard.live.http.web_client import WebClient
from highcard.live.ledger.feed import Feed
from highcard.live.ledger.integrator import Integrator
from highcard.live.ledger.routes import ledger_routes
from highcard.live.limits import Limits
from highcard.live.monitoring.disk import Disk
from highcard.live.monitoring.health import Health
from highcard.live.monitoring.logs import log_event
from highcard.live.monitoring.metrics import Metrics
from highcard.live.players import routes as players
from highcard.live.players.names import Names
from highcard.live.review import routes as review
from highcard.live.sending.outbox import Outboxes
from highcard.live.server import Server as Server
from highcard.live.tables.admin_actions import AdminActions
from highcard.live.tables.command_queue import CommandQueue
from highcard.live.tables.commit_loop import CommitLoop
from highcard.live.tables.exhibition import is_exhibition, keep_exhibitions
from highcard.live.tables.lobby import Lobby
from highcard.live.tables.pacer import Pacer
from highcard.live.tables.peers import Peers
from highcard.live.tables.quota import Quota
from highcard.live.tables.reads import Reads
from highcard.live.tables.registry import Registry
from highcard.live.tables.rematches import Rematches
from highcard.live.tables.tables import Tables
from highcard.live.tournaments.registry import TournamentRegistry
from highcard.live.tournaments.wiring import Tournaments
from highcard.live.websocket.creating import Creating
from highcard.live.websocket.endpoint import Endpoint
from highcard.live.websocket.operations import Operations
from highcard.live.websocket.seating import Seating
from highcard.live.websocket.seeking import Seeking
from highcard.live.websocket.watching import Watching
from highcard.protocol.feed import FEED_PATH
from highcard.protocol.messages import DEFAULT_HOST, Seek
from highcard.protocol.players import Claim
from highcard.rulesets.catalog import BUILT_IN, Catalog
from highcard.services.aborting import abort_exposed
from highcard.store import admin_log
from highcard.store.backends.sqlite import SqliteDatabase
from highcard.store.opening import open_store
from highcard.store.pruning import keep_pruning
from highcard.store.store import Store
from highcard.system.keyfile import load_signer

_DRAIN_SECONDS: Final = 15

_Job = Callable[[], Coroutine[Any, Any, None]]


@asynccontextmanager
async def running_server(
    db: str | Path | None,
    host: str = DEFAULT_HOST,
    port: int = 0,
    *,
    key_file: Path | None = None,
    web_folder: Path | None = None,
    limits: Limits | None = None,
    rulesets: Catalog = BUILT_IN,
    exhibitions: int = 0,
    exhibition_days: float | None = None,
    proxies: Sequence[str] = (),
    origins: Sequence[str] = (),
    poll_seconds: float = 0.5,
) -> AsyncIterator[Server]:
    limits, metrics = within_open_files(limits or Limits()), Metrics()
    admission, outboxes = Admission(limits, proxies, origins), Outboxes(limits, metrics)
    async with AsyncExitStack() as stack:
        store = await stack.enter_async_context(open_store(db, write=True))
        signer = load_signer(key_file)
        server = Server(store.database.name, signer.public_key, await store.key_warning(signer))
        peers = _peers_on(store, signer.public_key)
        seen = await admin_log.latest(store)
        await store.read_masks()
        await abort_exposed(store, signer)
        health, disk = Health(store), Disk(store.database, limits, metrics)

        # Tables, and the one path by which they change.
        registry = Registry(store, signer, rulesets, limits, metrics, peers)
        queue = CommandQueue(registry, limits, peers)
        commit_loop = CommitLoop(queue, registry, store, signer, peers, outboxes, health, metrics)
        pacer = Pacer(queue, limits)
        tables = Tables(registry, queue, store, Quota(limits, disk), pacer, peers)
        rematches = Rematches(tables, store, signer)

        # Reading, which gives way to plays.
        reads, lobby = Reads(tables, registry, store, pacer), Lobby(store, registry, pacer, peers)

        names = Names(store, pacer, disk, limits)
        held = TournamentRegistry(store, signer, pacer, metrics)
        operations = Operations(
            Creating(tables, names, signer, rulesets),
            Seating(tables, queue, rematches, names, pacer, limits, held.entrant_name),
            Watching(tables, reads, rematches, pacer, signer.public_key),
            lobby,
        )
        operations.add(Seek, Seeking(tables, reads, lobby, signer, rulesets).seek)
        operations.add(Claim, names.claim)
        web_client = WebClient(web_folder, host, rulesets)
        tournaments = Tournaments(
            held,
            store,
            tables,
            queue,
            rulesets,
            pacer,
            names,
            signer,
            disk,
            limits,
            operations,
            web_client,
        )
        integrator = Integrator(store, signer, metrics)
        feed = Feed(store, integrator, pacer, limits, metrics)
        admin = AdminActions(store, signer, seen, registry, queue, health, metrics)
        routes = [
            *ledger_routes(store, integrator, pacer, limits, signer.public_key),
            Route(FEED_PATH, feed),
            *review.routes(reads, pacer),
            *tournaments.routes,
            *players.routes(store, pacer, web_client),
            *game_routes(reads, lobby, web_client),
            *server_routes(health, metrics, signer.public_key),
            *client_routes(web_client),
            *sharing_routes(host, admission),
        ]
        jobs: list[_Job] = [admission.run, outboxes.run, disk.run, lobby.run, tables.run]
        jobs += [partial(admin.run, poll_seconds), integrator.run, tournaments.run]
        if exhibition_days is not None:
            jobs.append(partial(keep_pruning, store, exhibition_days, is_exhibition))
        if exhibitions:
            jobs.append(partial(keep_exhibitions, tables, registry, exhibitions))
        add_gauges(metrics, admission, outboxes, registry, queue, pacer)

        jobs += await _take_up_tables(stack, store, peers, tables, registry, queue, poll_seconds)
        endpoint = Endpoint(admission, operations, registry, limits, metrics)
        listener = Listener(Site(routes, admission, pacer), endpoint, outboxes)
        port = await listener.open(host, port)
        server.url, server.network_url = url_of(host, port), network_url(host, port)
        # Until now nobody could have played.
        registry.restart_clocks()
        stack.push_async_callback(server.cancel_tasks)
        committing = server.spawn(commit_loop.run())
        stack.push_async_callback(_drain, listener, admission, registry, queue, committing)
        stack.callback(feed.close)
        for job in jobs:
            server.spawn(job())
        _log_start(server, len(registry.unfinished), limits)
        yield server


def _peers_on(store: Store, public_key: str) -> Peers:
    if isinstance(store.database, SqliteDatabase):
        store.database.claim_for_server()
        return Peers()
    from highcard.live.cluster.peers import ClusterPeers

    return ClusterPeers(store.database, public_key)


async def _take_up_tables(
    stack: AsyncExitStack,
    store: Store,
    peers: Peers,
    tables: Tables,
    registry: Registry,
    queue: CommandQueue,
    poll_seconds: float,
) -> list[_Job]:
    """Load the unfinished games that no other server runs, and return what keeps them in step."""
    if not peers.shared:
        await tables.adopt(await store.unfinished())
        return []
    from highcard.live.cluster.cluster import Cluster

    cluster = Cluster(peers, tables, registry, queue, poll_seconds)
    await stack.enter_async_context(cluster.joined())
    return [cluster.run]


async def _drain(
    listener: Listener,
    admission: Admission,
    registry: Registry,
    queue: CommandQueue,
    committing: asyncio.Task[None],
) -> None:
    """Answer every command that was accepted, and only then close the connections."""
    log_event("stopping", connections=admission.connections)
    listener.stop_accepting()
    queue.stop()
    await asyncio.wait([committing], timeout=_DRAIN_SECONDS)
    for table in registry.by_id.values():
        table.pushes.flush()
    await listener.close_connections()


def _log_start(server: Server, unfinished: int, limits: Limits) -> None:
    if server.key_warning:
        log_event("key_changed", logging.WARNING, message=server.key_warning)
    log_event(
        "listening",
        url=server.url,
        database=server.database,
        key=server.public_key,
        unfinished=unfinished,
        max_connections=limits.connections,
    )
