"""The playing process's end of the pipe to the keeper, which stores the games."""

import pickle
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Final, NamedTuple, Self

from msgspec import msgpack

from highcard.errors import BadInput, HighcardError
from highcard.record.log import Log
from highcard.store.stored import StoredGame
from highcard_clients.cli.simulation.tally import Tally

# Each game with its scores, which an aborted game does not have. One batch is one transaction.
Batch = list[tuple[StoredGame, tuple[int, ...] | None]]

# Enough to spread the cost of a sync thin, and few enough that a server waits about 0.1 s.
_BATCH_EVENTS: Final = 12_000
_BATCH_SECONDS: Final = 0.5


class Opening(NamedTuple):
    db: str | None
    key_file: Path | None
    seats: int


class Failure(NamedTuple):
    """An error in a form that survives pickling."""

    message: str
    is_bad_input: bool

    @classmethod
    def of(cls, error: Exception, games_stored: int) -> "Failure":
        message = str(error) if isinstance(error, HighcardError | OSError) else repr(error)
        if games_stored:
            message += f" (after {games_stored:,} games were stored)"
        return cls(message, isinstance(error, BadInput))


class Storage:
    """Takes whole games. A full pipe makes `add` wait, which keeps the memory flat."""

    def __init__(self, opening: Opening) -> None:
        # -P keeps the user's files off the keeper's import path, and its session keeps Ctrl-C off.
        self._keeper = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.keeper"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._keeper.stdin and self._keeper.stdout
        self._requests, self._answers = self._keeper.stdin, self._keeper.stdout
        self._batch: Batch = []
        self._events = 0
        self._sent_at = time.monotonic()
        self._can_send = True
        self._send(opening)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._hang_up()
        self._answers.close()
        self._keeper.wait()

    def add(self, log: Log) -> None:
        game = log.game
        self._batch.append((StoredGame.of(log), game.scores if game.status == "finished" else None))
        self._events += game.seq
        if self._events >= _BATCH_EVENTS or time.monotonic() - self._sent_at >= _BATCH_SECONDS:
            self._flush()

    def finish(self) -> Tally:
        """Store what is left, and return the tally of all the games that are on disk."""
        if self._batch and self._can_send:
            self._flush()
        self._hang_up()
        return self._receive()

    def _flush(self) -> None:
        batch, self._batch, self._events = self._batch, [], 0
        # Far quicker than pickling every event.
        self._send(msgpack.encode(batch))
        self._sent_at = time.monotonic()

    def _send(self, message: Opening | bytes) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        # Nothing may follow a message that Ctrl-C has cut short.
        self._can_send = False
        try:
            self._requests.write(data)
            self._requests.flush()
        except OSError:
            # The keeper has given up, and its answer says why.
            self._receive()
            raise
        self._can_send = True

    def _receive(self) -> Tally:
        try:
            answer: Tally | Failure = pickle.load(self._answers)
        except EOFError:
            raise HighcardError(
                f"the process that stores the games ended with status {self._keeper.wait()}"
            ) from None
        if isinstance(answer, Failure):
            raise (BadInput if answer.is_bad_input else HighcardError)(answer.message)
        return answer

    def _hang_up(self) -> None:
        with suppress(OSError):
            self._requests.close()
