"""Dates and times as users give them."""

from datetime import UTC, datetime

from highcard.errors import Refusal


def moment(text: str) -> str:
    """Return a date or an ISO 8601 time, UTC unless it has an offset, as events spell it."""
    try:
        given = datetime.fromisoformat(text.strip().upper())
        in_utc = given.astimezone(UTC) if given.tzinfo else given
    except (ValueError, OverflowError):
        raise Refusal(
            "bad_request",
            f"{text[:40]!r} is not a date or a time; write 2026-03-14, or 2026-03-14T09:30+01:00",
        ) from None
    return f"{in_utc.replace(tzinfo=None).isoformat(timespec='microseconds')}Z"
