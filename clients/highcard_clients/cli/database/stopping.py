"""Letting a command clear its draft away when it is told to stop."""

import asyncio
import signal
import sys
import threading
from collections.abc import Coroutine
from contextlib import ExitStack
from typing import Any


def run_tidily(work: Coroutine[Any, Any, None]) -> None:
    """Run a command that unwinds on SIGTERM, as it does on Ctrl-C."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            stack.callback(signal.signal, signal.SIGTERM, before)
        asyncio.run(work)
