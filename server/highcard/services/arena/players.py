"""An entrant in one seat, as a strategy that either returns a legal move or raises Forfeit."""

import importlib
import os
import re
import signal
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import Final

import msgspec

import highcard
from highcard.game.commands import Choice
from highcard.game.strategies import AnyStrategy, BadAnswer, own_place
from highcard.services.arena.entrants import Entrant
from highcard.services.arena.hosted import WHERE_SIGNAL, Notice
from highcard.services.arena.launcher import CANNOT_RUN, Launch
from highcard.services.arena.plan import Conditions
from highcard.services.arena.processes import Process
from highcard.services.arena.views import AnyView, read_answer, view_line
from highcard.services.strategy_names import COMMAND

_NO_START: Final = "it could not be started"
_SECONDS_TO_SAY_WHERE: Final = 0.2
_FRAME: Final = re.compile(r'  File "(.*)", line (\d+) in ')
# The files that a strategy is loaded and called through.
_OURS: Final = ("<frozen ", f"{highcard.__path__[0]}/", f"{importlib.__path__[0]}/")
# A line of a stack trace, in most languages.
_NAMES_A_LINE: Final = re.compile(r'[^\s("]+\.[a-z]{1,5}(?::|", line )\d+')
_TELLS_AN_ERROR: Final = re.compile(r"(?:\S+ )?\S*(?:error|exception|panic)(?: \[\w+\])?:", re.I)


class Timing(msgspec.Struct):
    moves: int = 0
    seconds: float = 0
    slowest: float = 0

    def add(self, moves: int, seconds: float, slowest: float) -> None:
        self.moves += moves
        self.seconds += seconds
        self.slowest = max(self.slowest, slowest)


class Forfeit(Exception):
    def __init__(self, fault: str, is_timeout: bool = False, drop_for: str | None = None) -> None:
        super().__init__(fault, is_timeout, drop_for)
        # Words that follow the entrant's name: what it did, when, and at which line of which file.
        self.fault = fault
        self.is_timeout = is_timeout
        # Why the entrant is dropped, if this is enough for that.
        self.drop_for = drop_for


class Player:
    """It starts its process when first asked, and a fresh one after each forfeit.

    A strategy that is `built_in` is part of the ruleset, and needs none.
    """

    def __init__(
        self,
        entrant: Entrant,
        built_in: AnyStrategy | None,
        conditions: Conditions,
        timing: Timing,
        start: Callable[[Launch], Process],
        *,
        is_heard: bool,
    ) -> None:
        self._entrant, self._conditions, self._timing = entrant, conditions, timing
        self._built_in, self._start, self._is_heard = built_in, start, is_heard
        self._is_command = entrant.spec.startswith(COMMAND)
        self._process: Process | None = None
        # Where a fault is put that has no line of its own.
        self._place = f" ({entrant.spec.removeprefix(COMMAND)})"

    def __call__(self, view: AnyView) -> object:
        program, is_starting = self._entrant.program, False
        if program and not self._process:
            memory = self._conditions.memory_mib
            self._process = self._start(Launch(program, memory, str(view.luck), self._is_heard))
            is_starting = self._is_command
            if not self._is_command:
                self._load()
        started = perf_counter()
        move = self._built_in(view) if self._built_in else self._move(view, is_starting)
        if not is_starting:
            seconds = perf_counter() - started
            self._timing.add(1, seconds, seconds)
        return move

    def close(self) -> None:
        if self._process:
            # A command is given a moment to see the end of its input.
            self._end(is_exiting=self._is_command)

    def _load(self) -> None:
        notice = _notice(self._ask(b"", "as it was loaded", is_starting=True))
        if notice.fault:
            self._end()
            raise Forfeit(f"could not be loaded: {notice.fault}{notice.place}", False, _NO_START)
        self._place = notice.place or self._place

    def _move(self, view: AnyView, is_starting: bool) -> Choice:
        when = f"in turn {view.turn}"
        line = self._ask(view_line(view, whole=self._is_command), when, is_starting)
        try:
            return read_answer(line, view)
        except BadAnswer as bad:
            notice = Notice(None) if self._is_command else _notice(line)
            self._end()
            fault = f"{notice.fault or bad} {when}{notice.place or self._place}"
            raise Forfeit(fault) from None

    def _ask(self, line: bytes, when: str, is_starting: bool) -> bytes:
        process, conditions = self._process, self._conditions
        assert process
        seconds = conditions.start_seconds if is_starting else conditions.move_seconds
        try:
            return process.ask(line, seconds)
        except TimeoutError:
            if not self._is_command:
                with suppress(OSError, EOFError):
                    os.kill(process.pid, WHERE_SIGNAL)
                    process.ask(b"", _SECONDS_TO_SAY_WHERE)
            fault, is_timeout, is_dead = f"gave no answer within {seconds:g} s", True, is_starting
            self._end()
        except EOFError:
            status = self._end(is_exiting=True)
            fault, is_timeout = _ending(status), False
            is_dead = is_starting and (status == CANNOT_RUN or not self._is_command)
        errors = process.errors.decode(errors="replace")
        if self._is_command:
            place = f"{self._place}{_last_words(errors)}"
            place += "; does it flush its output?" * (is_timeout and is_starting)
        else:
            frames = [frame for frame in _FRAME.findall(errors) if not frame[0].startswith(_OURS)]
            place = own_place(frames[::-1]) or self._place
        raise Forfeit(f"{fault} {when}{place}", is_timeout, _NO_START if is_dead else None)

    def _end(self, *, is_exiting: bool = False) -> int:
        process, self._process = self._process, None
        assert process
        return process.end(is_exiting=is_exiting)


def _notice(answer: bytes) -> Notice:
    try:
        return msgspec.json.decode(answer, type=Notice)
    except ValueError:
        return Notice("wrote to the arena's own pipe")


def _ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"


def _last_words(errors: str) -> str:
    """Quote what a command wrote of its failure: the place, and the error or else its last line."""
    lines = [line.strip() for line in errors.splitlines()[-40:] if line.strip()]
    if not lines:
        return ""
    error = next(filter(_TELLS_AN_ERROR.match, reversed(lines)), "")
    # Python lists the innermost call last, and most other languages first.
    places = _NAMES_A_LINE.findall("\n".join(lines))[:: -1 if "Traceback" in errors else 1]
    place = " at " + places[0].replace('"', "") if places else ""
    return f": {(error or lines[-1])[:200]}{place}"
