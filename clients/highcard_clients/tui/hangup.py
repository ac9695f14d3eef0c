"""Ending when the terminal goes away, or the system asks."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Final

_POLL_SECONDS: Final = 0.1
_GRACE_SECONDS: Final = 8


@contextmanager
def on_hangup(leave: Callable[[], object]) -> Iterator[None]:
    """Call `leave` on the event loop. Where SIGHUP is ignored, Textual would spin for ever."""
    loop, is_over = asyncio.get_running_loop(), threading.Event()

    def watch() -> None:
        while os.isatty(0):
            if is_over.wait(_POLL_SECONDS):
                return
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 1)
            os.dup2(nowhere.fileno(), 2)
        loop.call_soon_threadsafe(leave)
        # If Textual's writing thread has died of the hangup, the loop may block on its queue.
        if not is_over.wait(_GRACE_SECONDS):
            os._exit(1)

    with ExitStack() as stack:
        stack.callback(is_over.set)
        if os.name == "posix" and os.isatty(0):
            for number in (signal.SIGHUP, signal.SIGTERM):
                if signal.getsignal(number) is signal.SIG_DFL:
                    loop.add_signal_handler(number, leave)
                    stack.callback(loop.remove_signal_handler, number)
            threading.Thread(target=watch, daemon=True).start()
        yield
