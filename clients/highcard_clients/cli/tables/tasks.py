"""Doing several things at once, and leaving none of them behind."""

import asyncio
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import asynccontextmanager
from typing import TypeVar

T = TypeVar("T")


async def first_of(*work: Awaitable[T]) -> T:
    """Return or raise as the first to finish does, and cancel the others."""
    tasks = [asyncio.ensure_future(one) for one in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        await cancel(*tasks)
    return next(task for task in tasks if task in done).result()


@asynccontextmanager
async def alongside(commentary: Coroutine[None, None, None]) -> AsyncIterator[None]:
    """Run something for as long as the block, whose own failure is the one that matters."""
    task = asyncio.create_task(commentary)
    try:
        yield
    finally:
        await cancel(task)


async def cancel(*tasks: asyncio.Future[T]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def in_daemon_thread(work: Callable[[], T]) -> asyncio.Future[T]:
    """Unlike `to_thread`, work that never ends does not keep the program from exiting."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)
