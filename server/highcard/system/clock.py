"""The time, as events spell it."""

from datetime import UTC, datetime


def timestamp(epoch_seconds: float | None = None) -> str:
    """Return a moment, by default the present one, as events spell it."""
    moment = (
        datetime.now(UTC) if epoch_seconds is None else datetime.fromtimestamp(epoch_seconds, UTC)
    )
    return moment.isoformat(timespec="microseconds").replace("+00:00", "Z")


def epoch_seconds_of(at: str) -> float:
    return datetime.fromisoformat(at).timestamp()
