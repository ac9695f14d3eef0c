"""An entrant in one seat, as a strategy that either returns a legal slot or raises Forfeit."""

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
import highcard_clients
from highcard.rulesets.highcard.seat_view import SeatView
from highcard.rulesets.highcard.strategies import STRATEGIES, fault_in, own_place
from highcard_clients.cli.arena.entrants import command_of
from highcard_clients.cli.arena.hosted import WHERE_SIGNAL, Said
from highcard_clients.cli.arena.launcher import CANNOT_RUN, Launch
from highcard_clients.cli.arena.processes import Process
from highcard_clients.cli.arena.rules import Failure, Forfeit, Rules
from highcard_clients.cli.arena.views import view_line
from highcard_clients.cli.simulation.names import COMMAND

_SLOTS: Final = {b"0": 0, b"1": 1, b"2": 2}
_NO_START: Final = "it could not be started"
_SECONDS_TO_SAY_WHERE: Final = 0.2
_FRAME: Final = re.compile(r'  File "(.*)", line (\d+) in ')
# The files that a strategy is loaded and called through.
_OURS: Final = (
    "<frozen ",
    *(f"{package.__path__[0]}/" for package in (highcard, highcard_clients, importlib)),
)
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


class Player:
    """A built-in strategy, which keeps no state and cannot fail, so it needs no process."""

    def __init__(self, spec: str, timing: Timing) -> None:
        self._spec, self._timing = spec, timing

    def __call__(self, view: SeatView) -> int:
        started = perf_counter()
        slot = STRATEGIES[self._spec](view)
        seconds = perf_counter() - started
        self._timing.add(1, seconds, seconds)
        return slot

    def close(self) -> None:
        pass


class ProcessPlayer(Player):
    """It starts its process when first asked, and a fresh one after each forfeit."""

    def __init__(
        self,
        spec: str,
        timing: Timing,
        rules: Rules,
        start: Callable[[Launch], Process],
        heard: bool,
    ) -> None:
        super().__init__(spec, timing)
        command = command_of(spec) if spec.startswith(COMMAND) else None
        self._launch = Launch(spec, command, rules.memory_mib, "", heard)
        self._rules, self._start = rules, start
        self._process: Process | None = None
        # Where a fault is put that has no line of its own.
        self._place = f" ({spec.removeprefix(COMMAND)})"

    def __call__(self, view: SeatView) -> int:
        is_command, is_new = bool(self._launch.command), self._process is None
        if self._process is None:
            self._process = self._start(msgspec.structs.replace(self._launch, seed=str(view.luck)))
            if not is_command:
                self._load()
        line = view_line(view, view.history if is_command else view.history[-1:])
        started = perf_counter()
        answer = self._ask(line, f" in turn {view.turn}", is_starting=is_new and is_command)
        if not (is_new and is_command):
            seconds = perf_counter() - started
            self._timing.add(1, seconds, seconds)
        slot = _SLOTS.get(answer.strip())
        if slot is not None and view.hand[slot]:
            return slot
        said = Said(None) if is_command else _said(answer)
        words = answer.decode(errors="replace").strip() if slot is None else slot
        deed = said.deed or fault_in(words, view)
        self._end()
        raise Forfeit(Failure(f"{deed} in turn {view.turn}{said.place or self._place}"))

    def close(self) -> None:
        if self._process:
            # A command is given a moment to see the end of its input.
            self._end(is_exiting=bool(self._launch.command))

    def _load(self) -> None:
        said = _said(self._ask(b"", " as it was loaded", is_starting=True))
        if said.deed:
            self._end()
            raise Forfeit(
                Failure(f"could not be loaded: {said.deed}{said.place}", False, _NO_START)
            )
        self._place = said.place or self._place

    def _ask(self, line: bytes, when: str, *, is_starting: bool) -> bytes:
        process, rules = self._process, self._rules
        assert process
        seconds = rules.start_seconds if is_starting else rules.move_seconds
        try:
            return process.ask(line, seconds)
        except TimeoutError:
            if not self._launch.command:
                with suppress(OSError, EOFError):
                    os.kill(process.pid, WHERE_SIGNAL)
                    process.ask(b"", _SECONDS_TO_SAY_WHERE)
            deed, is_timeout, is_dead = f"gave no answer within {seconds:g} s", True, is_starting
            self._end()
        except EOFError:
            status = self._end(is_exiting=True)
            deed, is_timeout = _ending(status), False
            is_dead = is_starting and (status == CANNOT_RUN or not self._launch.command)
        errors = process.errors.decode(errors="replace")
        if self._launch.command:
            place = f"{self._place}{_last_words(errors)}"
            place += "; does it flush its output?" * (is_timeout and is_starting)
        else:
            frames = [frame for frame in _FRAME.findall(errors) if not frame[0].startswith(_OURS)]
            place = own_place(frames[::-1]) or self._place
        raise Forfeit(Failure(f"{deed}{when}{place}", is_timeout, _NO_START if is_dead else None))

    def _end(self, *, is_exiting: bool = False) -> int:
        process, self._process = self._process, None
        assert process
        return process.end(is_exiting=is_exiting)


def _said(answer: bytes) -> Said:
    try:
        return msgspec.json.decode(answer, type=Said)
    except ValueError:
        return Said("wrote to the arena's own pipe")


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
