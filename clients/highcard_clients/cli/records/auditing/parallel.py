"""Sharing an audit between processes. Games are independent, so each can check some."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager
from typing import Final, TypeVar

from highcard.system.collector import collect_rarely

Task = TypeVar("Task")
Done = TypeVar("Done")

# A process takes about as long to start as this many games take to audit.
_GAMES_WORTH_A_PROCESS: Final = 500
_MOST_PROCESSES: Final = 8


def jobs_for(games: int) -> int:
    if games < 2 * _GAMES_WORTH_A_PROCESS:
        return 1
    from highcard.system.workers import usable_cpus

    return min(games // _GAMES_WORTH_A_PROCESS, usable_cpus(), _MOST_PROCESSES)


def audit_pool(jobs: int) -> AbstractContextManager[Executor]:
    from highcard.system.workers import worker_pool

    return worker_pool(jobs, "of the audit", collect_rarely)


def in_order(work: Callable[[Task], Done], tasks: Iterable[Task], jobs: int) -> Generator[Done]:
    """Yield each task's result in turn, with only a few tasks under way at a time."""
    if jobs <= 1:
        yield from map(work, tasks)
        return
    with audit_pool(jobs) as pool:
        running: deque[Future[Done]] = deque()
        for task in tasks:
            running.append(pool.submit(work, task))
            if len(running) > 2 * jobs:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
