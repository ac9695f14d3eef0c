"""Running a server as a process."""

import asyncio
import signal
import sys
from collections.abc import Coroutine
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import Any, Final

import highcard_clients
from highcard.live.app import Server
from highcard.live.monitoring.logs import log_to_stderr
from highcard.system.collector import collect_rarely

WEB_FOLDER: Final = Path(highcard_clients.__file__).with_name("web")


def serve(starting: AbstractAsyncContextManager[Server]) -> None:
    log_to_stderr()
    run_fast(_serve(starting))


async def _serve(starting: AbstractAsyncContextManager[Server]) -> None:
    stop = stop_signal()
    async with starting as server:
        if server.network_url:
            print(f"Phones on the same network can open {server.network_url}", flush=True)
        collect_rarely()
        await server.run_until(stop)


def stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    numbers = [signal.SIGINT, signal.SIGTERM]
    # Under nohup a hangup is ignored, and must stay so.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    # Windows has no such handlers; there Ctrl-C cancels the task, which also drains the server.
    with suppress(NotImplementedError):
        for number in numbers:
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def run_fast(work: Coroutine[Any, Any, None]) -> None:
    if sys.platform == "win32":
        asyncio.run(work)
    else:
        import uvloop

        uvloop.run(work)
