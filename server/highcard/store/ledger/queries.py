"""Reading the ledger from a plain connection, so that a request costs one trip to the database."""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from sqlalchemy import Connection, LargeBinary, Text, bindparam, cast, func, select

from highcard.errors import Refusal
from highcard.ledger.entries import LedgerEntry, Numbered, decode_entry, ref_of
from highcard.ledger.tiles import Tile, bundle
from highcard.ledger.tree import HASH_BYTES, Subtree, TreeHead, fold, subtrees
from highcard.store import schema

_entries: Final = schema.ledger_entries.c
_body: Final = cast(_entries.body, Text)
_STATUS: Final = select(
    schema.ledger,
    select(func.coalesce(func.max(_entries.position) + 1, 0)).scalar_subquery(),
    select(func.count()).select_from(select(schema.ledger_queue.c.position).limit(10_000).subquery())
    .scalar_subquery(),
)  # fmt: skip
_IN_RANGE: Final = (_entries.position >= bindparam("start"), _entries.position < bindparam("stop"))
_BODIES: Final = select(_entries.position, _body).where(*_IN_RANGE).order_by(_entries.position)
_HASHES: Final = select(_entries.position, cast(_entries.hashes, LargeBinary))
_HASHES_IN_RANGE: Final = _HASHES.where(*_IN_RANGE)
_HASHES_AT: Final = _HASHES.where(_entries.position.in_(bindparam("positions", expanding=True)))
_ABOUT: Final = select(_entries.position, _body).where(
    _entries.subject.in_(bindparam("subjects", expanding=True))
)


class LedgerDamaged(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__("storage_failed", f"the ledger is damaged: {cause}")


class Status(NamedTuple):
    origin: str
    # Its next entry must go under a new origin, since the original may have gone on.
    is_backup: bool
    # A mirror's server and its key; the newest checkpoint whose entries are all here; and the
    # newest that was seen, which differs only while entries are being fetched.
    mirror_of: str | None
    mirror_key: str | None
    held_checkpoint: str | None
    newest_checkpoint: str | None
    size: int
    # Counted up to 10,000.
    queued: int


def status(connection: Connection) -> Status:
    rows = connection.execute(_STATUS).all()
    if len(rows) != 1:
        raise LedgerDamaged("it has no origin, or several")
    return Status(*rows[0])


def head(connection: Connection, now: Status) -> TreeHead:
    return TreeHead(now.origin, now.size, fold(hashes(connection, subtrees(0, now.size))))


def extends(connection: Connection, now: Status, earlier: TreeHead) -> bool:
    if earlier.size > now.size:
        return False
    return fold(hashes(connection, subtrees(0, earlier.size))) == earlier.root


def hashes(connection: Connection, wanted: Sequence[Subtree]) -> list[bytes]:
    if not (positions := [subtree.last_leaf for subtree in wanted]):
        return []
    start, stop = min(positions), max(positions) + 1
    if stop - start <= len(positions):
        rows = connection.execute(_HASHES_IN_RANGE, {"start": start, "stop": stop})
    else:
        rows = connection.execute(_HASHES_AT, {"positions": positions})
    stored: dict[int, bytes] = dict(rows.all())
    found = []
    for (level, _), position in zip(wanted, positions, strict=True):
        found.append(stored.get(position, b"")[level * HASH_BYTES : (level + 1) * HASH_BYTES])
        if len(found[-1]) != HASH_BYTES:
            raise LedgerDamaged(f"entry {position} is missing, or lacks its hashes")
    return found


def bodies(connection: Connection, start: int, stop: int) -> list[bytes]:
    """Return the entries in a range as they were hashed. It may reach past the last."""
    rows = connection.execute(_BODIES, {"start": start, "stop": stop}).all()
    if rows and rows[-1].position != start + len(rows) - 1:
        raise LedgerDamaged(f"an entry from {start} to {rows[-1].position} is missing")
    return [text.encode() for _, text in rows]


def entries(connection: Connection, start: int, stop: int) -> list[Numbered]:
    """The same, decoded. An entry of a type that this release does not know is None."""
    numbered = enumerate(bodies(connection, start, stop), start)
    return [Numbered(at, decoded(body, f"entry {at}")) for at, body in numbered]


def about(connection: Connection, refs: Iterable[str]) -> dict[str, list[Numbered]]:
    """Return each ref's entries in order: its sealing, then withdrawals and restorations."""
    found: dict[str, list[Numbered]] = {ref: [] for ref in refs}
    subjects = [subject(ref) for ref in found]
    for at, text in sorted(connection.execute(_ABOUT, {"subjects": subjects}) if found else ()):
        entry = decoded(text.encode(), f"entry {at}")
        if (ref := ref_of(entry)) and ref in found:
            found[ref].append(Numbered(at, entry))
    return found


def tile(connection: Connection, wanted: Tile) -> bytes | None:
    """Return None if the tree has not grown so far."""
    if wanted.least_size > status(connection).size:
        return None
    if wanted.level is None:
        return bundle(bodies(connection, wanted.numbers.start, wanted.numbers.stop))
    return b"".join(hashes(connection, wanted.subtrees))


def subject(ref: str) -> int:
    """Return the start of a ref, which keeps its index small enough to write to at random."""
    return int(ref[:15], 16)


def decoded(body: bytes, what: str) -> LedgerEntry | None:
    try:
        return decode_entry(body)
    except ValueError:
        raise LedgerDamaged(f"{what} cannot be read") from None
