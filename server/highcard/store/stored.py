"""What goes into the store and comes out of it, for every kind of stream."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final, Literal, NamedTuple

from msgspec import Struct

from highcard.errors import CorruptGame, Refusal, UnknownGame
from highcard.game.state import GameLog
from highcard.rulesets.formats import read_game
from highcard.store.list_rows import Derived, derive, derive_tournament
from highcard.streams.log import Log, RawLog
from highcard.tournaments.log import CorruptTournament, UnknownTournament, read_tournament
from highcard.tournaments.state import Tournament

KindName = Literal["game", "tournament"]


class Kind(NamedTuple):
    """All that the store asks of a kind of stream."""

    # Raises one of DAMAGE unless the log is sound.
    derive: Callable[[RawLog], Derived]
    unknown: Callable[[str], Refusal]


KINDS: Final[Mapping[KindName, Kind]] = {
    "game": Kind(lambda raw: derive(read_game(raw)), UnknownGame),
    "tournament": Kind(lambda raw: derive_tournament(read_tournament(raw)), UnknownTournament),
}
DAMAGE: Final = (CorruptGame, CorruptTournament)


class StoredStream(Struct, frozen=True):
    """All that a database holds of one stream, or just what is new since some event."""

    raw: RawLog
    # None where the derived rows are left as they are, or were not asked for.
    derived: Derived | None = None
    # By seq: a game's shuffle secret at 1, and otherwise the hash of a token.
    secrets: Mapping[int, str] = {}
    # Why the operator has withdrawn it. Appending ignores this.
    withdrawn: str | None = None
    kind: KindName = "game"

    @classmethod
    def of(cls, log: GameLog) -> "StoredStream":
        return cls(log.raw(), derive(log))

    @classmethod
    def of_tournament(cls, log: Log[Tournament], tokens: Mapping[int, str] = {}) -> "StoredStream":
        return cls(log.raw(), derive_tournament(log.state), tokens, kind="tournament")

    def due_rows(self) -> Derived:
        return KINDS[self.kind].derive(self.raw)


class RowsBeside(NamedTuple):
    """What an append writes besides events, by the name of the table."""

    # The streams whose derived rows make way for new ones.
    outdated: dict[str, list[str]]
    rows: dict[str, list[tuple[Any, ...]]]

    @classmethod
    def of(cls, changes: Iterable[StoredStream]) -> "RowsBeside":
        outdated, rows = beside = cls(defaultdict(list), defaultdict(list))
        for change in changes:
            raw = change.raw
            if raw.seal:
                rows["seals"].append((raw.id, raw.seal.key, raw.seal.signature, raw.imported))
            for seq, value in change.secrets.items():
                rows["secrets"].append((raw.id, seq, value))
            if change.kind != "game" and raw.rows[0][0] == 1:
                rows["stream_kinds"].append((raw.id, change.kind))
            for table, derived in change.derived.items() if change.derived else ():
                rows[table] += derived
                if raw.rows[0][0] > 1:
                    outdated[table].append(raw.id)
        return beside
