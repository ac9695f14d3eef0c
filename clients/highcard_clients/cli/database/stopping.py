"""Letting a command clear its draft away when it is told to stop."""

import asyncio
import signal
import sys
from collections.abc import Coroutine
from typing import Any


def run_tidily(work: Coroutine[Any, Any, None]) -> None:
    """Run a command that unwinds on SIGTERM, as it does on Ctrl-C."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        asyncio.run(work)
    finally:
        signal.signal(signal.SIGTERM, before)
