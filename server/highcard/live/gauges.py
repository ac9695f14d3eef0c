"""The gauges that read the server's parts."""

import sys

from highcard.live.admission.admission import Admission
from highcard.live.monitoring.metrics import Metrics
from highcard.live.sending.outbox import Outboxes
from highcard.live.tables.command_queue import CommandQueue
from highcard.live.tables.pacer import Pacer
from highcard.live.tables.registry import Registry


def add_gauges(
    metrics: Metrics,
    admission: Admission,
    outboxes: Outboxes,
    registry: Registry,
    queue: CommandQueue,
    pacer: Pacer,
) -> None:
    gauge, held = metrics.gauge, registry.by_id
    gauge("connections", "Open connections", lambda: admission.connections)
    gauge("tables", "Unfinished tables", lambda: len(registry.unfinished))
    gauge("games_in_memory", "Tables, and ended games still followed", lambda: len(held))
    gauge(
        "followers",
        "Players and spectators, counted at each game that they follow",
        lambda: sum(len(table.attendance) for table in held.values()),
    )
    gauge("waiting_commands", "Commands not yet answered", lambda: queue.waiting_commands)
    gauge("waiting_reads", "Reads of the database not yet done", lambda: pacer.waiting_reads)
    gauge("memory_blocks", "Blocks of memory that Python has in use", sys.getallocatedblocks)
    gauge("unsent_bytes", "Bytes waiting for slow readers", lambda: outboxes.total_bytes)
