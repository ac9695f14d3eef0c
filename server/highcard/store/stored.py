"""What goes into the store and comes out of it."""

from collections.abc import Mapping

from msgspec import Struct

from highcard.record.log import Log, RawLog
from highcard.store.projections.game_list import Derived, derive


class StoredGame(Struct, frozen=True):
    """All that a database holds of one game, or just what is new since some event."""

    raw: RawLog
    # None where the derived rows are left as they are, or were not asked for.
    derived: Derived | None = None
    # By seq: the shuffle secret at 1, and the hash of each remote player's token at their join.
    secrets: Mapping[int, str] = {}

    @classmethod
    def of(cls, log: Log) -> "StoredGame":
        return cls(log.raw(), derive(log))
