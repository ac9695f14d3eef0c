"""Random ids and secrets."""

import secrets
from collections.abc import Iterator
from typing import Final

from highcard.game.dealer import Dealer
from highcard.streams.stream import ID_BYTES, game_id_from

_IDS_A_RUN: Final = 16_384


def new_game_id() -> str:
    return game_id_from(secrets.token_bytes(ID_BYTES))


def new_game_ids(count: int) -> Iterator[str]:
    """Yield random ids in sorted runs: an index takes many keys far faster in their order."""
    for start in range(0, count, _IDS_A_RUN):
        yield from sorted(new_game_id() for _ in range(min(_IDS_A_RUN, count - start)))


def new_dealer() -> Dealer:
    return Dealer(secrets.token_hex(32))
