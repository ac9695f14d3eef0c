"""The time and the randomness that the pure layers are handed."""

import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Final

from highcard.record.scribe import GAME_ID_BYTES, game_id_from
from highcard.rules.dealer import Dealer

_IDS_A_RUN: Final = 16_384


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


def new_game_ids(count: int) -> Iterator[str]:
    """Yield random ids in sorted runs: an index takes many keys far faster in their order."""
    for start in range(0, count, _IDS_A_RUN):
        yield from sorted(new_game_id() for _ in range(min(_IDS_A_RUN, count - start)))


def new_dealer() -> Dealer:
    return Dealer(secrets.token_hex(32))
