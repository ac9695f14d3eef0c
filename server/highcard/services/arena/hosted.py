"""Inside a Python entrant's process: load the strategy, and answer views with it."""

import errno
import faulthandler
import os
import random
import resource
import signal
import socket
import sys
import traceback
from typing import Final

import msgspec

from highcard.errors import BadInput
from highcard.game.strategies import BadAnswer, place_of
from highcard.services.arena.views import answer_line, read_views
from highcard.services.strategies import first_line_of, load_strategy

# Has the process write where it is, even from a loop in C.
WHERE_SIGNAL: Final = signal.SIGUSR1
_LONGEST_FAULT: Final = 500
_LONGEST_CHAIN: Final = 10


class Notice(msgspec.Struct):
    """The reply to being started, and to a view that got no answer. No fault means ready."""

    fault: str | None
    place: str = ""


def host(spec: str, seed: str, views: int, answers: int, errors: int, *, is_heard: bool) -> None:
    def tell(fault: str | None, place: str) -> None:
        words = fault and fault[:_LONGEST_FAULT].encode(errors="backslashreplace").decode()
        place = os.fsencode(place).decode(errors="backslashreplace")
        os.write(answers, msgspec.json.encode(Notice(words, place)) + b"\n")

    # That stream takes any text, and holds none back when the process is ended.
    sys.stdout = sys.stderr
    faulthandler.enable(errors, all_threads=False)
    faulthandler.register(WHERE_SIGNAL, errors, all_threads=False)
    random.seed(seed)
    start = ""
    try:
        strategy = load_strategy(spec, print)
        start = first_line_of(strategy)
        tell(None, start)
        for view, starts_game in read_views(os.fdopen(views, "rb")):
            if starts_game:
                random.seed(repr(view.luck))
            os.write(answers, answer_line(strategy(view), view))
    except BadAnswer as fault:
        tell(str(fault), start)
    except BaseException as error:
        # Even to say that the memory ran out takes some.
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (hard, hard))
        if is_heard:
            traceback.print_exception(error.__cause__ or error)
        tell(*_described(error))


def _described(error: BaseException) -> tuple[str, str]:
    raised = error.__cause__ or error if isinstance(error, BadInput) else error
    if isinstance(raised, MemoryError):
        return "ran out of memory", place_of(raised)
    if denied := _denied(raised):
        return f"was denied {denied}", place_of(raised)
    if isinstance(error, BadInput):
        return str(error), ""
    return f"{'exited with' if isinstance(error, SystemExit) else 'raised'} {error!r}", place_of(
        error
    )


def _denied(error: BaseException | None) -> str | None:
    """Say what the sandbox refused. A library may have wrapped the error in one of its own."""
    for _ in range(_LONGEST_CHAIN):
        match error:
            case PermissionError(filename=str() | bytes() | os.PathLike() as file):
                return f"access to {os.fsdecode(file)}"
            case PermissionError(errno=errno.EACCES) | socket.gaierror():
                return "a network connection"
            case PermissionError():
                return "access to another process, or to the system"
        error = error and (error.__cause__ or error.__context__)
    return None
