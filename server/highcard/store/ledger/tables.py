"""The ledger's tables."""

from typing import Final

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, Table, Text

from highcard.store.schema import KEY, metadata

_POSITION: Final = BigInteger().with_variant(Integer(), "sqlite")

# One row. Whoever adds entries locks it first.
state: Final = Table(
    "ledger",
    metadata,
    Column("origin", Text, primary_key=True),
    Column("is_backup", Boolean, nullable=False),
    Column("mirror_of", Text),
    Column("mirror_key", Text),
    Column("held_checkpoint", Text),
    Column("newest_checkpoint", Text),
)

entries: Final = Table(
    "ledger_entries",
    metadata,
    Column("position", _POSITION, primary_key=True, autoincrement=False),
    Column("body", Text, nullable=False),
    Column("subject", BigInteger),
    # The leaf's hash, then those of the subtrees that end with it: so the tree only ever grows.
    Column("hashes", LargeBinary, nullable=False),
    Index("ledger_entries_by_subject", "subject"),
)

# Each row is a stream, which a trigger on `seals` has put here, or else a whole entry.
queue: Final = Table(
    "ledger_queue",
    metadata,
    Column("position", _POSITION, primary_key=True),
    Column("game", KEY),
    Column("body", Text),
)

# In a mirror: the entries whose games or tournaments are still to be fetched.
awaited: Final = Table(
    "ledger_awaited",
    metadata,
    Column("position", _POSITION, primary_key=True, autoincrement=False),
    # The server was asked for it, and did not give what the entry describes.
    Column("withheld", Boolean, nullable=False),
)


def subject(ref: str) -> int:
    """Return the start of a ref, which keeps its index small enough to write to at random."""
    return int(ref[:15], 16)
