"""What /metrics shows."""

from collections.abc import Callable

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self.events = self.counter("events", "Events stored")
        self.games_ended = self.counter("games_ended", "Tables that ended", "status")
        self.refusals = self.counter("refusals", "Requests refused", "code")
        self.dropped = self.counter("connections_dropped", "Connections dropped", "limit")
        self.storage_failures = self.counter("storage_failures", "Commits that failed")
        self.races_lost = self.counter("races_lost", "Appends that another server got ahead of")
        self.commit_seconds = Histogram(
            "highcard_commit_seconds",
            "Time that each commit took",
            buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
            registry=self._registry,
        )

    def gauge(self, name: str, meaning: str, read: Callable[[], float] | None = None) -> Gauge:
        gauge = Gauge(f"highcard_{name}", meaning, registry=self._registry)
        if read:
            gauge.set_function(read)
        return gauge

    def text(self) -> bytes:
        return generate_latest(self._registry)

    def counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"highcard_{name}", meaning, labels, registry=self._registry)
