"""Storing whole games in bulk, through a worker process.

The worker has a core of its own, and neither a slow strategy nor Ctrl-C can catch it with a
transaction open. Only it imports the store, so the playing never waits for that.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Executor, Future
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from typing import Any, Final, NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import msgpack

from highcard.errors import HighcardError
from highcard.game.state import GameLog
from highcard.store.stored import StoredStream
from highcard.streams.log import RawLog
from highcard.streams.signing import Signer
from highcard.system.collector import collect_rarely
from highcard.system.keyfile import load_signer
from highcard.system.workers import worker_pool

# About 12,000 events: enough to spread the cost of a sync thin, and few enough that a server
# waits about 0.1 s.
_BATCH_BYTES: Final = 1_900_000
_BATCH_SECONDS: Final = 0.5
# Lets the playing go on through the start-up, a checkpoint or a slow sync.
_BATCHES_AHEAD: Final = 14
# A server that waits to write tries again every millisecond, and has to find the lock free.
_PAUSE_SECONDS: Final = 0.002
_SECONDS_BETWEEN_LEDGER_UPDATES: Final = 1
_decode_game: Final = msgpack.Decoder(StoredStream).decode


class Destination(NamedTuple):
    """The user's database and key, and whether the games are to be kept there."""

    db: str | None = None
    key_file: Path | None = None
    store: bool = True

    def signer(self) -> Signer:
        """What is not stored is sealed by a key that is not stored either."""
        return load_signer(self.key_file) if self.store else Signer(Ed25519PrivateKey.generate())


def packed(log: GameLog) -> bytes:
    """Return a game as `GameWriter.add` takes it. This is far quicker than pickling its events."""
    return msgpack.encode(StoredStream.of(log))


class GameWriter:
    """One batch is one transaction. `add` waits when many are, which keeps the memory flat."""

    def __init__(self, pool: Executor, to: Destination, warn: Callable[[str], None]) -> None:
        self._pool, self._warn = pool, warn
        # Each with the number of its games.
        self._tasks: deque[tuple[Future[str | None], int]] = deque()
        self._batch: list[bytes] = []
        self._bytes = self._games_stored = 0
        self._sent_at = time.monotonic()
        self._tasks.append((pool.submit(_perform, _Worker.open, to), 0))

    def add(self, game: bytes) -> None:
        self._batch.append(game)
        self._bytes += len(game)
        if self._bytes >= _BATCH_BYTES or time.monotonic() - self._sent_at >= _BATCH_SECONDS:
            self._send()
            self._wait(_BATCHES_AHEAD)

    def finish(self, tournament: RawLog | None = None) -> None:
        """Return once every game is on disk, and after them the tournament."""
        self._send()
        if tournament:
            self._tasks.append((self._pool.submit(_perform, _Worker.add_tournament, tournament), 0))
        self._wait(0)

    def _wait(self, most_left: int) -> None:
        """Raise the error of any task that has failed."""
        while self._tasks and (len(self._tasks) > most_left or self._tasks[0][0].done()):
            task, games = self._tasks.popleft()
            try:
                if warning := task.result():
                    self._warn(f"warning: {warning}")
            except (HighcardError, OSError) as error:
                if not self._games_stored:
                    raise
                stored = f"after {self._games_stored:,} games were stored"
                raise HighcardError(f"{error} ({stored})") from None
            self._games_stored += games

    def _send(self) -> None:
        batch, self._batch, self._bytes = self._batch, [], 0
        if batch:
            self._tasks.append((self._pool.submit(_perform, _Worker.add_games, batch), len(batch)))
        self._sent_at = time.monotonic()


@contextmanager
def game_writer(to: Destination, warn: Callable[[str], None]) -> Iterator[GameWriter | None]:
    """Yield None if nothing is to be stored."""
    if not to.store:
        yield None
        return
    with worker_pool(1, "that stores the games") as pool:
        try:
            yield GameWriter(pool, to, warn)
        finally:
            pool.submit(_perform, _Worker.close).result()


class _Worker:
    def __init__(self) -> None:
        self.runner = asyncio.Runner()
        self.has_failed = False
        self._open = AsyncExitStack()
        self._ledger_updated_at = time.monotonic()

    async def open(self, to: Destination) -> str | None:
        from highcard.store.opening import open_store

        self.store = await self._open.enter_async_context(open_store(to.db, write=True))
        collect_rarely()
        return await self.store.key_warning(to.signer())

    async def add_games(self, games: list[bytes]) -> None:
        from highcard.store.ledger_upkeep import settle

        if lost := await self.store.append(list(map(_decode_game, games))):
            raise HighcardError(f"the database refused game {min(lost)}")
        if time.monotonic() - self._ledger_updated_at >= _SECONDS_BETWEEN_LEDGER_UPDATES:
            await settle(self.store)
            self._ledger_updated_at = time.monotonic()
        await asyncio.sleep(_PAUSE_SECONDS)

    async def add_tournament(self, tournament: RawLog) -> None:
        from highcard.store.tournaments import add_tournament

        await add_tournament(self.store, tournament)

    async def close(self) -> None:
        await self._open.aclose()


_worker: Final = _Worker()


def _perform(task: Callable[..., Coroutine[Any, Any, str | None]], *values: object) -> str | None:
    """Run a method of the worker, for its warning. After a failure, pass over all but `close`."""
    if _worker.has_failed and task is not _Worker.close:
        return None
    _worker.has_failed = True
    warning = _worker.runner.run(task(_worker, *values))
    _worker.has_failed = False
    return warning
