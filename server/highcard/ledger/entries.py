"""The ledger's entries. They can never be removed, so none holds text that a user typed."""

from collections.abc import Iterable
from typing import Final, Literal, NamedTuple, get_args

import msgspec
from msgspec import Struct, field

from highcard.cards.shuffles import mix
from highcard.streams.chain import canonical
from highcard.streams.signing import Hex32, Hex64

WithdrawalReason = Literal["hidden", "pruned"]


class _Entry(Struct, tag_field="type", frozen=True, omit_defaults=True, gc=False):
    at: str


class GameSealed(_Entry, tag="game_sealed", frozen=True):
    """`at` is when the game ended. Its id is left out if it is unlisted.

    Release 0.2.0 takes a log that it cannot read for a forgery. So the id of a record in a later
    format is under another key, and that release passes over it as over an unlisted one.
    """

    ref: Hex32
    head: Hex32
    format_1_id: str | None = field(default=None, name="game")
    imported: bool = False
    id: str | None = None

    @property
    def game(self) -> str | None:
        return self.format_1_id or self.id


class TournamentSealed(_Entry, tag="tournament_sealed", frozen=True):
    ref: Hex32
    head: Hex32
    version_1_id: str | None = field(default=None, name="tournament")
    id: str | None = None

    @property
    def tournament(self) -> str | None:
        return self.version_1_id or self.id


class RecordWithdrawn(_Entry, tag="record_withdrawn", frozen=True):
    ref: Hex32
    reason: WithdrawalReason


class RecordRestored(_Entry, tag="record_restored", frozen=True):
    ref: Hex32


class NameClaimed(_Entry, tag="name_claimed", frozen=True):
    name: Hex32
    key: Hex32
    signature: Hex64


class NameReleased(_Entry, tag="name_released", frozen=True):
    name: Hex32


class LedgerRestored(_Entry, tag="ledger_restored", frozen=True):
    """The database was put back from a backup. `origin` is the one that it had before."""

    origin: str


Sealing = GameSealed | TournamentSealed
LedgerEntry = (
    Sealing | RecordWithdrawn | RecordRestored | NameClaimed | NameReleased | LedgerRestored
)


class Numbered(NamedTuple):
    position: int
    # None for a type that a later release added.
    entry: LedgerEntry | None


class _AnyEntry(Struct):
    type: str


_TYPES: Final = frozenset(kind.__struct_config__.tag for kind in get_args(LedgerEntry))
_decode: Final = msgspec.json.Decoder[LedgerEntry](LedgerEntry).decode


def ref(record_id: str) -> str:
    """Return what stands for a game or a tournament without giving its id away."""
    return mix("highcard ref v1", record_id).hex()


def name_hash(name: str) -> str:
    return mix("highcard name v1", name).hex()


def game_sealed(
    game_id: str, at: str, head: bytes, *, unlisted: bool, imported: bool = False, format: int = 1
) -> GameSealed:
    listed = None if unlisted else game_id
    if format > 1:
        return GameSealed(at, ref(game_id), head.hex(), None, imported, listed)
    return GameSealed(at, ref(game_id), head.hex(), listed, imported)


def tournament_sealed(
    tournament_id: str, at: str, head: bytes, *, unlisted: bool, version: int = 1
) -> TournamentSealed:
    listed = None if unlisted else tournament_id
    if version > 1:
        return TournamentSealed(at, ref(tournament_id), head.hex(), None, listed)
    return TournamentSealed(at, ref(tournament_id), head.hex(), listed)


def ref_of(entry: LedgerEntry | None) -> str | None:
    return entry.ref if isinstance(entry, Sealing | RecordWithdrawn | RecordRestored) else None


def withdrawal_after(
    history: Iterable[LedgerEntry | None], *, is_kept: bool = False
) -> WithdrawalReason | None:
    """Return why a record is withdrawn after these entries about it, if it is.

    One that `is_kept` by a mirror is not affected by the server's pruning.
    """
    reason = None
    for entry in history:
        if isinstance(entry, RecordRestored):
            reason = None
        elif isinstance(entry, RecordWithdrawn) and not (is_kept and entry.reason == "pruned"):
            reason = entry.reason
    return reason


def listed_id(entry: Sealing) -> str | None:
    return entry.game if isinstance(entry, GameSealed) else entry.tournament


def encode_entry(entry: LedgerEntry) -> bytes:
    return canonical(entry)


def decode_entry(body: bytes) -> LedgerEntry | None:
    """Return None for a type that a later release added. Raise ValueError for any other fault."""
    try:
        return _decode(body.decode())
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except msgspec.ValidationError:
        if msgspec.json.decode(body, type=_AnyEntry).type in _TYPES:
            raise
        return None
