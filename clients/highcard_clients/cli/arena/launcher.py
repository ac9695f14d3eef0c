"""The process that starts and ends entrants' processes for one referee.

It is a fresh interpreter that never sees a deck or a key, and a fork of it is ready in a
millisecond. When its socket closes, however the referee ended, it ends all that it started.
"""

import ctypes
import gc
import os
import resource
import signal
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Final, NoReturn

import msgspec

from highcard_clients.cli.arena.hosted import host

MESSAGE_BYTES: Final = 2**16
# What a shell's exit status would be.
CANNOT_RUN: Final = 127

_PR_SET_CHILD_SUBREAPER: Final = 36
_SECONDS_TO_FINISH_EXITING: Final = 0.5


class Launch(msgspec.Struct, tag=True):
    """It comes with the descriptors for views, answers and errors. The reply is the pid."""

    spec: str
    command: list[str] | None
    memory_mib: int
    seed: str
    # Whether what a Python entrant prints is shown.
    is_heard: bool


class End(msgspec.Struct, tag=True):
    """End a process and its group. The reply is its exit status, or minus its signal."""

    pid: int
    is_exiting: bool


def _serve(referee: socket.socket, running: set[int]) -> None:
    decode = msgspec.msgpack.Decoder[Launch | End](Launch | End).decode
    while True:
        message, pipes, *_ = socket.recv_fds(referee, MESSAGE_BYTES, 3)
        if not message:
            return
        request = decode(message)
        if isinstance(request, End):
            running.remove(request.pid)
            reply = _end(request.pid, is_exiting=request.is_exiting)
            if not running:
                _end_orphans()
        elif reply := os.fork():
            running.add(reply)
            # The child does the same, since either may come first.
            with suppress(OSError):
                os.setpgid(reply, reply)
        else:
            try:
                referee.close()
                _become(request, *pipes)
            finally:
                os._exit(1)
        for pipe in pipes:
            os.close(pipe)
        referee.sendall(b"%d" % reply)


def _become(launch: Launch, views: int, answers: int, errors: int) -> NoReturn:
    os.setpgid(0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Not the address space, of which Node and Java reserve far more than they use.
    with suppress(ValueError):
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (launch.memory_mib * 2**20, hard))
    for pipe in (views, answers, errors):
        os.set_inheritable(pipe, False)
    if launch.command is None:
        if not launch.is_heard:
            os.dup2(1, 2)
        os.dup2(2, 1)
        host(launch.spec, launch.seed, views, answers, errors, is_heard=launch.is_heard)
        os._exit(0)
    for standard, pipe in enumerate((views, answers, errors)):
        os.dup2(pipe, standard)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvp(launch.command[0], launch.command)
    except OSError as error:
        os.write(2, os.fsencode(f"cannot run {launch.command[0]}: {error.strerror}\n"))
        os._exit(CANNOT_RUN)


def _end(pid: int, *, is_exiting: bool = False) -> int:
    deadline = time.monotonic() + _SECONDS_TO_FINISH_EXITING * is_exiting
    while not (ended := os.waitpid(pid, os.WNOHANG))[0] and time.monotonic() < deadline:
        time.sleep(0.002)
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    if not ended[0]:
        os.kill(pid, signal.SIGKILL)
        ended = os.waitpid(pid, 0)
    return os.waitstatus_to_exitcode(ended[1])


def _end_orphans() -> None:
    """On Linux, whatever left its entrant's group becomes our child once its parent has gone."""
    children = Path(f"/proc/self/task/{os.getpid()}/children")
    with suppress(OSError):
        while orphans := children.read_text().split():
            for pid in orphans:
                _end(int(pid))


def _main() -> None:
    referee, running = socket.socket(fileno=int(sys.argv.pop())), set[int]()
    # A referee holds Ctrl-C off, and an entrant should not inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    gc.freeze()
    try:
        with suppress(ConnectionError):
            _serve(referee, running)
    finally:
        for pid in running:
            _end(pid)
        _end_orphans()


if __name__ == "__main__":
    _main()
