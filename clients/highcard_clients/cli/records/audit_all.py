"""Auditing a whole database. Games are independent, so processes can each read and check some."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import AsyncGenerator, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Final

from msgspec.structs import replace

from highcard.errors import HighcardError, Refusal
from highcard.record.audit import Report
from highcard.store.auditing import audit_stored
from highcard.store.opening import open_store
from highcard.store.reading import Span
from highcard.store.store import Store
from highcard_clients.cli.collector import collect_rarely
from highcard_clients.cli.records.source import Witness

# A process takes about as long to start as this many games take to audit.
_GAMES_WORTH_A_PROCESS: Final = 500
_MOST_PROCESSES: Final = 8
_SPANS_A_TASK: Final = 2


async def sweep(
    store: Store, db: str | None, witness: Witness, jobs: int | None
) -> AsyncGenerator[Report]:
    """Yield every game's report in order of id, holding only a few pages at a time."""
    worthwhile = await store.count() // _GAMES_WORTH_A_PROCESS
    jobs = jobs or min(worthwhile, _usable_cpus(), _MOST_PROCESSES)
    if jobs <= 1:
        collect_rarely()
        async for span in store.spans():
            for report in await _audit_span(store, span, witness):
                yield report
        return
    with _workers(jobs) as pool:
        loop = asyncio.get_running_loop()
        running: deque[asyncio.Future[list[Report]]] = deque()
        task: list[Span] = []
        try:
            async for span in store.spans():
                task.append(span)
                if len(task) == _SPANS_A_TASK or span.last is None:
                    running.append(loop.run_in_executor(pool, _work, db, task, witness))
                    task = []
                while len(running) > (0 if span.last is None else 2 * jobs):
                    for report in await running.popleft():
                        yield report
        finally:
            for abandoned in running:
                abandoned.cancel()


async def _audit_span(store: Store, span: Span, witness: Witness) -> list[Report]:
    reports = []
    for stored in await store.read(span):
        report = audit_stored(stored, keys=witness.keys, notes=witness.notes(stored.raw.game_id))
        # An unlisted game's id is the key to it, so it is given only when there is a fault.
        nameless = report.log and report.log.game.created.unlisted and report.ok
        reports.append(replace(report, game=None if nameless else report.game, log=None))
    return reports


def _work(db: str | None, task: Sequence[Span], witness: Witness) -> list[Report]:
    async def audit_spans() -> list[Report]:
        async with open_store(db) as store:
            return [report for span in task for report in await _audit_span(store, span, witness)]

    try:
        return asyncio.run(audit_spans())
    except Refusal as refusal:
        # Its subclasses do not survive pickling.
        raise HighcardError(refusal.message) from None


@contextmanager
def _workers(jobs: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker)
    try:
        # Workers inherit this, so Ctrl-C reaches only this process, even while they start.
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for _ in range(jobs):
                pool.submit(int)
        finally:
            signal.signal(signal.SIGINT, on_interrupt)
        yield pool
    except BrokenProcessPool:
        raise HighcardError("a process of the audit was killed; try --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare_worker() -> None:
    collect_rarely()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _usable_cpus() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
