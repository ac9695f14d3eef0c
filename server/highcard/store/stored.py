"""What goes into the store and comes out of it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct

from highcard.store.projections.game_list import Derived, GameRow, PlayerRow, derive
from highcard.streams.log import Log, RawLog


class StoredGame(Struct, frozen=True):
    """All that a database holds of one game, or just what is new since some event."""

    raw: RawLog
    # None where the derived rows are left as they are, or were not asked for.
    derived: Derived | None = None
    # By seq: the shuffle secret at 1, and the hash of each remote player's token at their join.
    secrets: Mapping[int, str] = {}
    # Why the operator has withdrawn it. Appending ignores this.
    withdrawn: str | None = None

    @classmethod
    def of(cls, log: Log) -> "StoredGame":
        return cls(log.raw(), derive(log))


class RowsBeside(NamedTuple):
    """What an append writes besides events."""

    seals: list[tuple[str, str, str, bool]]
    secrets: list[tuple[str, int, str]]
    # The games whose derived rows make way for new ones.
    outdated: list[str]
    games: list[GameRow]
    players: list[PlayerRow]

    @classmethod
    def of(cls, changes: Iterable[StoredGame]) -> "RowsBeside":
        rows = cls([], [], [], [], [])
        for change in changes:
            raw, derived = change.raw, change.derived
            if raw.seal:
                rows.seals.append((raw.id, raw.seal.key, raw.seal.signature, raw.imported))
            for seq, value in change.secrets.items():
                rows.secrets.append((raw.id, seq, value))
            if derived and raw.rows[0][0] > 1:
                rows.outdated.append(raw.id)
            if derived and derived.game:
                rows.games.append(derived.game)
                rows.players.extend(derived.players)
        return rows
