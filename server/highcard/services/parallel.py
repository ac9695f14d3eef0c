"""Sharing work on many games between processes."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Coroutine
from typing import Any, Final, TypeVar

from highcard.system.collector import collect_rarely
from highcard.system.workers import usable_cpus, worker_pool

Task = TypeVar("Task")
Done = TypeVar("Done")
Work = Callable[[Task], Coroutine[Any, Any, Done]]

# A process takes about as long to start as this many games take to audit.
GAMES_WORTH_A_PROCESS: Final = 1000
_MOST_PROCESSES: Final = 8


def jobs_for(games: int) -> int:
    return min(games // GAMES_WORTH_A_PROCESS, usable_cpus(), _MOST_PROCESSES)


async def in_order(
    work: Work[Task, Done], tasks: AsyncIterable[Task], jobs: int
) -> AsyncGenerator[Done]:
    """Yield each task's result in turn, with only a few tasks under way at a time."""
    if jobs <= 1:
        async for task in tasks:
            yield await work(task)
            # Work that never waits would leave Ctrl-C unnoticed.
            await asyncio.sleep(0)
        return
    running: deque[asyncio.Future[Done]] = deque()
    with worker_pool(jobs, "of the audit", collect_rarely) as pool:
        try:
            async for task in tasks:
                running.append(asyncio.wrap_future(pool.submit(_run, work, task)))
                if len(running) > 2 * jobs:
                    yield await running.popleft()
            while running:
                yield await running.popleft()
        finally:
            for abandoned in running:
                abandoned.cancel()
            await asyncio.gather(*running, return_exceptions=True)


def _run(work: Work[Task, Done], task: Task) -> Done:
    return asyncio.run(work(task))
