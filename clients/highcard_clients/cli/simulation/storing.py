"""Handing whole games to the worker that stores them."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import msgpack

from highcard.errors import HighcardError
from highcard.store.stored import StoredGame
from highcard.streams.log import Log, RawLog
from highcard.streams.signing import Signer
from highcard.system.keyfile import load_signer
from highcard.system.workers import worker_pool
from highcard_clients.cli.simulation.keeper import Keeper, perform

# About 12,000 events: enough to spread the cost of a sync thin, and few enough that a server
# waits about 0.1 s.
_BATCH_BYTES: Final = 1_900_000
_BATCH_SECONDS: Final = 0.5
# Lets the playing go on through the start-up, a checkpoint or a slow sync.
_BATCHES_AHEAD: Final = 14


def packed(log: Log) -> bytes:
    """Return a game as `Storage.add` takes it. This is far quicker than pickling every event."""
    return msgpack.encode(StoredGame.of(log))


def signer_for(key_file: Path | None, *, storing: bool) -> Signer:
    """What is not stored is sealed by a key that is not stored either."""
    return load_signer(key_file) if storing else Signer(Ed25519PrivateKey.generate())


class Storage:
    """One batch is one transaction. `add` waits when many are, which keeps the memory flat."""

    def __init__(self, worker: Executor, db: str | None, key_file: Path | None) -> None:
        self._worker = worker
        # Each with the number of its games.
        self._tasks: deque[tuple[Future[None], int]] = deque()
        self._batch: list[bytes] = []
        self._bytes = self._games_stored = 0
        self._sent_at = time.monotonic()
        self._tasks.append((worker.submit(perform, Keeper.open, db, key_file), 0))

    def add(self, game: bytes) -> None:
        self._batch.append(game)
        self._bytes += len(game)
        if self._bytes >= _BATCH_BYTES or time.monotonic() - self._sent_at >= _BATCH_SECONDS:
            self._send()
            self.wait(_BATCHES_AHEAD)

    def finish(self, tournament: RawLog | None = None) -> None:
        """Return once every game is on disk, and after them the tournament."""
        self._send()
        if tournament:
            self._tasks.append((self._worker.submit(perform, Keeper.add_tournament, tournament), 0))
        self.wait()

    def wait(self, most_left: int = 0) -> None:
        """Raise the error of any task that has failed."""
        while self._tasks and (len(self._tasks) > most_left or self._tasks[0][0].done()):
            task, games = self._tasks.popleft()
            try:
                task.result()
            except (HighcardError, OSError) as error:
                if not self._games_stored:
                    raise
                stored = f"after {self._games_stored:,} games were stored"
                raise HighcardError(f"{error} ({stored})") from None
            self._games_stored += games

    def _send(self) -> None:
        batch, self._batch, self._bytes = self._batch, [], 0
        if batch:
            self._tasks.append((self._worker.submit(perform, Keeper.add_games, batch), len(batch)))
        self._sent_at = time.monotonic()


@contextmanager
def open_storage(db: str | None, key_file: Path | None) -> Iterator[Storage]:
    with worker_pool(1, "that stores the games") as worker:
        try:
            yield Storage(worker, db, key_file)
        finally:
            worker.submit(perform, Keeper.close).result()
