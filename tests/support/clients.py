"""What the tests of the SDK, the table commands and the app share."""

import asyncio
import socket
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing

import pytest

from highcard.live.app import running_server
from highcard.live.limits import Limits
from highcard_clients.sdk import Client
from tests.support.relay import relay_to


@pytest.fixture
async def url(db):
    """A server in this process."""
    async with running_server(str(db), port=0) as server:
        yield server.url


@pytest.fixture
async def client(url):
    async with Client(url) as client:
        yield client


@pytest.fixture
async def other(url):
    async with Client(url) as client:
        yield client


@pytest.fixture
async def relay(url):
    async with relay_to(url) as relay:
        yield relay


@pytest.fixture
async def relayed(relay):
    async with Client(relay.url) as client:
        yield client


@pytest.fixture
def closed_port():
    """A port that this test holds, and where nothing listens."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


async def until(table, condition):
    async with asyncio.timeout(30):
        async for _ in table.changes():
            if condition():
                return
    raise AssertionError("the table was closed")


async def eventually(condition, what=None):
    """Poll what cannot be awaited, such as a screen or another program's output."""
    try:
        async with asyncio.timeout(30):
            while not condition():
                await asyncio.sleep(0.04)
    except TimeoutError:
        raise AssertionError(f"gave up waiting: {what() if what else condition}") from None


async def play_turns(seat, strategy, count):
    last = seat.game.turn + count - 1
    async for view in seat.turns():
        await seat.play(strategy(view))
        if view.turn == last:
            return


class RestorableServer:
    """A server in this process that restarts on its port, with its database or an older copy."""

    def __init__(self, folder):
        self._db, self._copy = folder / "restorable.db", folder / "copy.db"
        self._running = AsyncExitStack()
        self.url = None

    async def start(self, **limits):
        port = int(self.url.rpartition(":")[2]) if self.url else 0
        starting = running_server(str(self._db), port=port, limits=Limits(**limits))
        self.url = (await self._running.enter_async_context(starting)).url

    async def stop(self):
        await self._running.aclose()

    async def back_up(self):
        _copy_database(self._db, self._copy)

    async def restore(self):
        await self.stop()
        _copy_database(self._copy, self._db)
        await self.start()


def _copy_database(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


@asynccontextmanager
async def restorable_server(folder, **limits):
    server = RestorableServer(folder)
    await server.start(**limits)
    try:
        yield server
    finally:
        await server.stop()
