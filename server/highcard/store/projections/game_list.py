"""The rows that lists and searches read. They follow from the events, and can be rebuilt."""

import unicodedata
from typing import NamedTuple

from highcard.protocol.summary import summarize
from highcard.record.chain import canonical
from highcard.record.log import Log


class GameRow(NamedTuple):
    game: str
    status: str
    unlisted: bool
    created_at: str
    ended_at: str | None
    summary: str


class PlayerRow(NamedTuple):
    game: str
    folded_name: str
    created_at: str


class Derived(NamedTuple):
    game: GameRow | None
    players: frozenset[PlayerRow]


def derive(log: Log) -> Derived:
    """Return the rows that a game should have."""
    summary = summarize(log)
    game_id, created_at = summary.id, summary.created_at
    text = canonical(summary).decode()
    return Derived(
        GameRow(game_id, summary.status, summary.unlisted, created_at, summary.ended_at, text),
        frozenset(PlayerRow(game_id, folded(seat.name), created_at) for seat in summary.players),
    )


def folded(name: str) -> str:
    """Return a name as searches compare it."""
    return unicodedata.normalize("NFC", name).casefold()
