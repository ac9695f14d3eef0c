"""Ctrl-C at a moment of the program's own choosing."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_interrupt(notice: Callable[[], object]) -> Iterator[None]:
    """Have the first Ctrl-C call `notice`. A second one interrupts as usual."""

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        notice()

    usual = signal.getsignal(signal.SIGINT)
    # A program that was started with Ctrl-C ignored, as a background job is, leaves it so.
    if callable(usual):
        signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
