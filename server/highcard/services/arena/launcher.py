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

from highcard.services.arena.entrants import Program
from highcard.services.arena.hosted import host
from highcard.services.arena.sandbox import Sandbox

MESSAGE_BYTES: Final = 2**16
# What a shell's exit status would be.
CANNOT_RUN: Final = 127

_PR_SET_CHILD_SUBREAPER: Final = 36
_SECONDS_TO_FINISH_EXITING: Final = 0.5
# Beyond its limit, for a Python entrant to say that its memory ran out.
_SPARE_MIB: Final = 64


class Launch(msgspec.Struct, tag=True):
    """It comes with the descriptors for views, answers and errors. The reply is the pid."""

    program: Program
    memory_mib: int
    seed: str
    # Whether what a Python entrant prints is wanted.
    is_heard: bool


class End(msgspec.Struct, tag=True):
    """End a process and its group. The reply is its exit status, or minus its signal."""

    pid: int
    is_exiting: bool


def _serve(referee: socket.socket, running: set[int], sandbox: Sandbox | None) -> None:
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
            if sandbox:
                sandbox.clear(request.pid)
        elif reply := _fork(request.program, sandbox):
            running.add(reply)
            # The child does the same, since either may come first.
            with suppress(OSError):
                os.setpgid(reply, reply)
        else:
            try:
                referee.close()
                _become(request, sandbox, *pipes)
            finally:
                os._exit(1)
        for pipe in pipes:
            os.close(pipe)
        referee.sendall(b"%d" % reply)


def _fork(program: Program, sandbox: Sandbox | None) -> int:
    if sandbox:
        sandbox.prepare(program)
    return os.fork()


def _become(launch: Launch, sandbox: Sandbox | None, *pipes: int) -> NoReturn:
    folder, command, strategy = launch.program
    views, answers, errors = pipes
    os.setpgid(0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Not the address space, of which Node and Java reserve far more than they use.
    with suppress(ValueError):
        limits = launch.memory_mib * 2**20, (launch.memory_mib + _SPARE_MIB) * 2**20
        resource.setrlimit(resource.RLIMIT_DATA, limits)
    # No entrant keeps the user's terminal. Descriptor 1 leads nowhere.
    printed = errors if launch.is_heard else 1
    for standard, pipe in enumerate(pipes if command else (0, printed, printed)):
        os.dup2(pipe, standard)
    for pipe in pipes:
        os.set_inheritable(pipe, False)
    # If there is no such folder, loading the strategy says so.
    with suppress(OSError):
        os.chdir(folder)
    if sandbox:
        sandbox.enter(launch.program)
    if not command:
        host(strategy, launch.seed, views, answers, errors, is_heard=launch.is_heard)
        os._exit(0)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        os.write(2, os.fsencode(f"cannot run {command[0]}: {error.strerror}\n"))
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
    """The arguments are the referee's socket and then, to confine, those of a `Sandbox`."""
    descriptor, *paths = sys.argv[1:]
    del sys.argv[1:]
    referee, running = socket.socket(fileno=int(descriptor)), set[int]()
    sandbox = Sandbox(*map(Path, paths)) if paths else None
    # A referee holds Ctrl-C off, and an entrant should not inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    gc.freeze()
    try:
        with suppress(ConnectionError):
            _serve(referee, running, sandbox)
    finally:
        for pid in running:
            _end(pid)
        _end_orphans()
        if sandbox:
            for pid in running:
                sandbox.clear(pid)


if __name__ == "__main__":
    _main()
