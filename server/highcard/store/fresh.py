"""The time and the randomness that the pure layers are handed."""

import secrets
from datetime import UTC, datetime

from highcard.record.scribe import GAME_ID_BYTES, game_id_from
from highcard.rules.dealer import Dealer


def timestamp(epoch_seconds: float | None = None) -> str:
    """Return a moment, by default the present one, as events spell it."""
    moment = (
        datetime.now(UTC) if epoch_seconds is None else datetime.fromtimestamp(epoch_seconds, UTC)
    )
    return moment.isoformat(timespec="microseconds").replace("+00:00", "Z")


def epoch_seconds_of(at: str) -> float:
    return datetime.fromisoformat(at).timestamp()


def new_game_id() -> str:
    return game_id_from(secrets.token_bytes(GAME_ID_BYTES))


def new_dealer() -> Dealer:
    return Dealer(secrets.token_hex(32))
