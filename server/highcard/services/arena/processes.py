"""The referee's end of an entrant's process. Nothing that the entrant does can block it."""

import os
import select
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Final

import msgspec

from highcard.errors import HighcardError
from highcard.services.arena import launcher, sandbox
from highcard.services.arena.launcher import MESSAGE_BYTES, End, Launch

_LONGEST_ANSWER: Final = 2**16
_ERROR_BYTES_KEPT: Final = 16_384
_PRINTED_BYTES_KEPT: Final = 2**22


class Stopped(BaseException):
    """The arena wants no more results. It passes through a game, as Ctrl-C would."""


class Launcher:
    def __init__(self, confinement: Sequence[Path]) -> None:
        """`confinement` holds the arguments of a `Sandbox`, or nothing for none."""
        self._socket, theirs = socket.socketpair()
        env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("HIGHCARD_")
            and (not confinement or sandbox.VARIABLES.fullmatch(name))
        }
        with theirs:
            # -P keeps the user's files off its import path, and its session keeps Ctrl-C off.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", launcher.__name__, str(theirs.fileno()), *confinement],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # The same order for an entrant's sets in every run.
                env={**env, "PYTHONHASHSEED": "0"},
                start_new_session=True,
            )

    def ask(self, request: Launch | End, *pipes: int) -> int:
        with suppress(ConnectionError):
            socket.send_fds(self._socket, [msgspec.msgpack.encode(request)], pipes)
            if reply := self._socket.recv(MESSAGE_BYTES):
                return int(reply)
        raise HighcardError("the process that starts the entrants was killed")

    def close(self) -> None:
        self._socket.close()
        self._process.wait()


class Process:
    def __init__(self, launcher: Launcher, launch: Launch, stop: int, printed: bytearray) -> None:
        """`stop` is a pipe that closes when the arena wants no more results.

        What a process that is heard prints is added to `printed`.
        """
        self._launcher, self._stop = launcher, stop
        self._printed = printed if launch.is_heard else None
        # The end of what it has written to standard error.
        self.errors = b""
        their_views, self._views = os.pipe()
        self._answers, their_answers = os.pipe()
        self._errors, their_errors = os.pipe()
        self.pid = launcher.ask(launch, their_views, their_answers, their_errors)
        for pipe in (their_views, their_answers, their_errors):
            os.close(pipe)
        self._events = select.poll()
        for pipe in (self._answers, self._errors, stop):
            self._events.register(pipe, select.POLLIN)
        for pipe in (self._views, self._errors):
            os.set_blocking(pipe, False)

    def ask(self, line: bytes, seconds: float) -> bytes:
        """Return what it writes, up to a line end. Raise TimeoutError, or EOFError if it exits."""
        deadline, answer = monotonic() + seconds, b""
        unsent = self._send(line)
        while not answer.endswith(b"\n") and len(answer) < _LONGEST_ANSWER:
            left = deadline - monotonic()
            # Even when the time is up, an answer that has arrived is taken.
            wait_ms = max(0, left * 1000)
            ready = dict(self._events.poll(min(1, wait_ms) if unsent else wait_ms))
            if self._stop in ready:
                raise Stopped
            if self._errors in ready:
                self._read_errors()
            if self._answers in ready:
                if not (more := os.read(self._answers, _LONGEST_ANSWER)):
                    raise EOFError
                answer += more
            elif left <= 0:
                raise TimeoutError
            unsent = unsent and self._send(unsent)
        return answer

    def _read_errors(self) -> None:
        with suppress(BlockingIOError, KeyError):
            if not (more := os.read(self._errors, 2**16)):
                self._events.unregister(self._errors)
            self.errors = (self.errors + more)[-_ERROR_BYTES_KEPT:]
            if self._printed is not None:
                self._printed += more
                del self._printed[:-_PRINTED_BYTES_KEPT]

    def end(self, *, is_exiting: bool = False) -> int:
        """Close its input, end it, and return its exit status or minus its signal."""
        os.close(self._views)
        status = self._launcher.ask(End(self.pid, is_exiting))
        self._read_errors()
        os.close(self._answers)
        os.close(self._errors)
        return status

    def _send(self, data: bytes) -> bytes:
        """Return what does not fit in the pipe."""
        try:
            return data[os.write(self._views, data) :]
        except BlockingIOError:
            return data
        except BrokenPipeError:
            return b""
