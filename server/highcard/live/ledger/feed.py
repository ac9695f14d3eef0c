"""The feed over HTTP. Each reader takes pages at its own speed, so nothing is queued for it."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import Final

import msgspec
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from highcard.errors import Refusal
from highcard.live.admission.addresses import Address
from highcard.live.http.responses import query_of
from highcard.live.ledger.integrator import Integrator
from highcard.live.limits import Limits
from highcard.live.monitoring.metrics import Metrics
from highcard.live.tables.pacer import Pacer
from highcard.protocol.feed import EVENT_STREAM, HEARTBEAT_SECONDS, FeedQuery
from highcard.store.ledger.feed import FeedPage, feed_page
from highcard.store.store import Store

_HEADERS: Final = [
    (b"content-type", EVENT_STREAM.encode()),
    (b"cache-control", b"no-store"),
    # Without it, nginx holds events back until it has a buffer full.
    (b"x-accel-buffering", b"no"),
]
_RETRY_SECONDS: Final = 5


class Feed:
    """An ASGI application."""

    def __init__(
        self, store: Store, integrator: Integrator, pacer: Pacer, limits: Limits, metrics: Metrics
    ) -> None:
        self._store = store
        self._integrator = integrator
        self._pacer = pacer
        self._limits = limits
        self._readers = 0
        self._readers_at = Counter[Address | None]()
        self._closed = asyncio.get_running_loop().create_future()
        # However many readers there are, they take one place in the line for the database.
        self._reading = asyncio.Lock()
        # Those who have caught up all want the same page next.
        self._shared: tuple[object, FeedPage] | None = None
        metrics.gauge("feed_readers", "Readers of the feed", lambda: self._readers)

    def close(self) -> None:
        """End every stream, so that its reader moves to another server or waits for this one."""
        self._closed.set_result(None)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        # A browser reconnects to the address that it began with, so the header is the newer.
        after = request.headers.get("Last-Event-ID") or request.query_params.get("after") or None
        query = query_of(request, FeedQuery, after=after)
        with self._counted(request.state.visitor.address):
            change = self._integrator.next_change
            page = await self._page(after, change)
            await send(
                {"type": "http.response.start", "status": HTTPStatus.OK, "headers": _HEADERS}
            )
            gone = asyncio.create_task(_disconnection(receive))
            try:
                # The reader learns of a refusal when it reconnects.
                with suppress(Refusal):
                    while request.method == "GET":
                        body = _encoded(page, query)
                        await send({"type": "http.response.body", "body": body, "more_body": True})
                        if page.is_last:
                            await asyncio.wait(
                                [change, gone, self._closed],
                                timeout=HEARTBEAT_SECONDS,
                                return_when=asyncio.FIRST_COMPLETED,
                            )
                        if gone.done() or self._closed.done():
                            break
                        change = self._integrator.next_change
                        page = await self._page(page.cursor, change)
            finally:
                gone.cancel()
            await send({"type": "http.response.body"})

    async def _page(self, after: str | None, change: asyncio.Future[None]) -> FeedPage:
        """A page is as good as new until the ledger or the masks change."""
        async with self._reading:
            await self._pacer.turn()
            key = after, change, self._store.masks
            if self._shared and self._shared[0] == key:
                return self._shared[1]
            async with self._pacer.reading():
                page = await feed_page(self._store, after)
            if page.is_last and after:
                self._shared = key, page
            return page

    @contextmanager
    def _counted(self, address: Address | None) -> Iterator[None]:
        limits = self._limits
        if self._readers >= limits.feed_readers:
            raise limits.reached("busy", "feed_readers", "the feed is full", _RETRY_SECONDS)
        if address and self._readers_at[address] >= limits.address_feed_readers:
            what = "your address reads the feed too many times over"
            raise limits.reached("rate_limited", "address_feed_readers", what, _RETRY_SECONDS)
        self._readers += 1
        self._readers_at[address] += 1
        try:
            yield
        finally:
            self._readers -= 1
            self._readers_at[address] -= 1
            if not self._readers_at[address]:
                del self._readers_at[address]


def _encoded(page: FeedPage, query: FeedQuery) -> bytes:
    """An id by itself moves a reader past what it was not shown, and serves as a heartbeat."""
    events = [
        b"id: %s\nevent: %s\ndata: %s\n\n"
        % (one.id.encode(), one.event.encode(), msgspec.json.encode(one.data))
        for one in page.events(query)
    ]
    return b"".join(events) + f"id: {page.cursor}\n\n".encode()


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
