"""What one game's rules may use, so that a mistake in them harms no other game."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, Final, TypeVar

MAX_CARDS: Final = 520
MAX_PILES: Final = 100
MAX_NOTES: Final = 100
MAX_CHOICES: Final = 520
MAX_WORD_LENGTH: Final = 64
MAX_TEXT_LENGTH: Final = 200
MAX_POINTS: Final = 10**9
MAX_EVENTS_A_MOVE: Final = 1_000
# With these two, the archive of any game can be read back.
MAX_EVENTS: Final = 19_000
MAX_CHARACTERS: Final = 2_000_000
# A step is an instruction of the author's code, or of what that calls. A line has about seven.
MAX_STEPS_A_MOVE: Final = 1_000_000
MAX_STEPS: Final = 30_000_000

_T = TypeVar("_T")


class OverLimit(BaseException):
    """It is no Exception, so that the rules do not catch it by accident."""


class _OutOfSteps(OverLimit):
    def __init__(self, message: str, counter: "StepCounter") -> None:
        super().__init__(message)
        self._counter = counter

    def __del__(self) -> None:
        # Raising ends all tracing. If a bare `except` has swallowed this, tracing starts again.
        if self._counter.is_running:
            sys.settrace(self._counter.enter)
            sys._getframe(1).f_trace = self._counter.step


class StepCounter:
    """Runs an author's code, and stops it if it loops. It counts, so every machine agrees."""

    def __init__(self) -> None:
        self.is_running = False
        self._taken = self._stop_at = 0

    def run(self, function: Callable[[Any], _T], argument: object) -> _T:
        self._stop_at = min(self._taken + MAX_STEPS_A_MOVE, MAX_STEPS)
        debugger, self.is_running = sys.gettrace(), True
        # Python 3.12 reports instructions only if some frame has asked for them beforehand.
        sys._getframe().f_trace_opcodes = True
        sys.settrace(self.enter)
        try:
            return function(argument)
        finally:
            self.is_running = False
            sys.settrace(debugger)

    def enter(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_globals.get("__package__") == __package__:
            return None
        # `while True: pass` never starts another line.
        frame.f_trace_lines, frame.f_trace_opcodes = False, True
        return self.step

    def step(self, frame: FrameType, event: str, argument: object) -> Any:
        self._taken += 1
        if self._taken > self._stop_at and self.is_running:
            limit, span = (
                (MAX_STEPS, "game") if self._stop_at == MAX_STEPS else (MAX_STEPS_A_MOVE, "move")
            )
            raise _OutOfSteps(f"it ran for more than {limit:,} steps in one {span}", self)
        return self.step
