"""The rows that lists and searches read, as they follow from one game's events."""

from typing import Final, NamedTuple

from highcard.game.folding import folded
from highcard.protocol.summary import summarize
from highcard.streams.chain import canonical
from highcard.streams.log import Log

NAME: Final = "game_list"
# Raise it when the rows that are already stored would mislead, and every database rebuilds them.
# A new field of Summary whose default is right for the stored games needs no new version.
VERSION: Final = 1

# What every stored summary of this version holds, whatever the wire type has gained since.
SUMMARY_FIELDS: Final = frozenset({
    "id", "kind", "status", "players", "seats", "packs", "shuffle", "seed", "clock", "pace",
    "unlisted", "open", "commitment", "created_at", "ended_at", "turns", "turns_played", "scores",
    "winners", "signer", "imported",
})  # fmt: skip
SEAT_FIELDS: Final = frozenset({"seat", "name", "bot", "resigned"})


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


class SearchRow(NamedTuple):
    game: str
    folded_name: str
    status: str
    created_at: str
    ended_at: str | None


class Derived(NamedTuple):
    game: GameRow | None
    players: frozenset[PlayerRow]
    # The database writes these itself, so they are known only of a game that was read back.
    searches: frozenset[SearchRow] | None = None


def derive(log: Log) -> Derived:
    """Return the rows that a game should have."""
    summary = summarize(log)
    game_id, created_at = summary.id, summary.created_at
    text = canonical(summary).decode()
    return Derived(
        GameRow(game_id, summary.status, summary.unlisted, created_at, summary.ended_at, text),
        frozenset(PlayerRow(game_id, folded(seat.name), created_at) for seat in summary.players),
    )
