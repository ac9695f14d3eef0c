"""Inside a Python entrant's process: load the strategy, and answer views with it."""

import faulthandler
import inspect
import operator
import os
import random
import resource
import signal
import sys
import traceback
from collections.abc import Iterator
from typing import Final

import msgspec

from highcard.cards.card import BY_CODE
from highcard.errors import BadInput
from highcard.rulesets.highcard.seat_view import SeatView, Strategy, Turn
from highcard.rulesets.highcard.strategies import fault_in, place_of
from highcard_clients.cli.arena.views import WireView
from highcard_clients.cli.strategy_loading import load_strategy

# Has the process write where it is, even from a loop in C.
WHERE_SIGNAL: Final = signal.SIGUSR1
_LONGEST_DEED: Final = 500


class Said(msgspec.Struct):
    """The answer to being started, and to a view that got no slot. No deed means ready."""

    deed: str | None
    place: str = ""


def host(spec: str, seed: str, views: int, answers: int, errors: int, *, is_heard: bool) -> None:
    def say(deed: str | None, place: str) -> None:
        words = deed and deed[:_LONGEST_DEED].encode(errors="backslashreplace").decode()
        place = os.fsencode(place).decode(errors="backslashreplace")
        os.write(answers, msgspec.json.encode(Said(words, place)) + b"\n")

    # That stream takes any text, and holds none back when the process is ended.
    sys.stdout = sys.stderr
    faulthandler.enable(errors, all_threads=False)
    faulthandler.register(WHERE_SIGNAL, errors, all_threads=False)
    random.seed(seed)
    try:
        strategy = load_strategy(spec)
        say(None, start := _start_of(strategy))
        for view in _views(views):
            if view.turn == 1:
                random.seed(repr(view.luck))
            answer = strategy(view)
            if deed := fault_in(answer, view):
                say(deed, start)
            else:
                os.write(answers, b"%d\n" % operator.index(answer))
    except BaseException as error:
        # Even to say that the memory ran out takes some.
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (hard, hard))
        if is_heard:
            traceback.print_exception(error.__cause__ or error)
        say(*_described(error))


def _views(pipe: int) -> Iterator[SeatView]:
    """Each comes with the last turn only, since the ones before it have been sent."""
    decode = msgspec.json.Decoder(WireView).decode
    history: tuple[Turn, ...] = ()
    for line in os.fdopen(pipe, "rb"):
        sent = decode(line)
        if sent.turn == 1:
            history = ()
        for turn in sent.history:
            history += (
                Turn(tuple([BY_CODE[code] for code in turn.cards]), turn.slots, turn.winner),
            )
        hand = tuple([BY_CODE[code] if code else None for code in sent.hand])
        yield SeatView(
            sent.seat,
            sent.turn,
            sent.turns,
            sent.packs,
            hand,
            sent.scores,
            sent.cards_left,
            history,
            sent.luck,
        )


def _start_of(strategy: Strategy) -> str:
    code = getattr(inspect.unwrap(strategy), "__code__", None)
    return f" ({code.co_filename}, line {code.co_firstlineno})" if code else ""


def _described(error: BaseException) -> tuple[str, str]:
    if isinstance(error.__cause__ if isinstance(error, BadInput) else error, MemoryError):
        return "ran out of memory", place_of(error.__cause__ or error)
    if isinstance(error, BadInput):
        return str(error), ""
    if isinstance(error, SystemExit):
        return f"exited with {error!r}", place_of(error)
    return f"raised {error!r}", place_of(error)
