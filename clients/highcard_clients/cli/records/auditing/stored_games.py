"""Auditing every game of a database. Each worker loads this module, so it imports little."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Sequence
from concurrent.futures import Future
from typing import Final

from msgspec.structs import replace

from highcard.audit import Report
from highcard.store.auditing import audit_stored
from highcard.store.opening import open_store
from highcard.store.reading import Span
from highcard.store.store import Store
from highcard.system.collector import collect_rarely
from highcard_clients.cli.records.auditing.parallel import audit_pool
from highcard_clients.cli.records.evidence import Evidence

_SPANS_A_TASK: Final = 4


async def audit_games(
    store: Store, db: str | None, evidence: Evidence, jobs: int
) -> AsyncGenerator[Report]:
    """Yield every game's report in order of id, holding only a few pages at a time."""
    if jobs <= 1:
        collect_rarely()
        async for span in store.spans():
            for report in await _audit_span(store, span, evidence):
                yield report
        return
    with audit_pool(jobs) as pool:
        running: deque[Future[list[Report]]] = deque()
        task: list[Span] = []
        async for span in store.spans():
            task.append(span)
            if len(task) == _SPANS_A_TASK or span.last is None:
                running.append(pool.submit(_work, db, evidence, task))
                task = []
            while len(running) > (0 if span.last is None else 2 * jobs):
                for report in await asyncio.wrap_future(running.popleft()):
                    yield report


async def _audit_span(store: Store, span: Span, evidence: Evidence) -> list[Report]:
    reports = []
    for stored in await store.read(span):
        report = audit_stored(stored, keys=evidence.keys, notes=evidence.notes(stored.raw.id))
        # An unlisted game's id is the key to it, so it is given only when there is a fault.
        if report.log and report.log.state.created.unlisted and report.ok:
            report = replace(report, game=None)
        reports.append(replace(report, log=None))
    return reports


def _work(db: str | None, evidence: Evidence, task: Sequence[Span]) -> list[Report]:
    async def audit_spans() -> list[Report]:
        async with open_store(db) as store:
            return [report for span in task for report in await _audit_span(store, span, evidence)]

    return asyncio.run(audit_spans())
