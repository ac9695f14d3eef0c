"""Reading a database's ledger."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Final, NamedTuple

from sqlalchemy import LargeBinary, Text, bindparam, cast, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.errors import HighcardError, Refusal
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.entries import LedgerEntry, Numbered, Sealing, decode_entry, ref_of
from highcard.ledger.proofs import Proof
from highcard.ledger.tree import HASH_BYTES, Frontier, Subtree, TreeHead, inclusion_path
from highcard.store.ledger import tables
from highcard.store.store import Store

PAGE: Final = 512

_entries: Final = tables.entries.c
_body: Final = cast(_entries.body, Text)
_STATUS: Final = select(
    tables.state,
    select(func.coalesce(func.max(_entries.position) + 1, 0)).scalar_subquery(),
    select(func.count()).select_from(select(tables.queue.c.position).limit(10_000).subquery())
    .scalar_subquery(),
)  # fmt: skip
_BODIES: Final = (
    select(_body)
    .where(_entries.position >= bindparam("start"), _entries.position < bindparam("stop"))
    .order_by(_entries.position)
)
_HASHES: Final = select(_entries.position, cast(_entries.hashes, LargeBinary)).where(
    _entries.position.in_(bindparam("positions", expanding=True))
)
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


class Ledger:
    """The ledger as one connection sees it: a reader's snapshot, or a writer's transaction."""

    def __init__(self, connection: AsyncConnection) -> None:
        self.connection = connection

    async def status(self) -> Status:
        rows = (await self.connection.execute(_STATUS)).all()
        if len(rows) != 1:
            raise LedgerDamaged("it has no origin, or several")
        return Status(*rows[0])

    async def head(self) -> TreeHead:
        status = await self.status()
        return TreeHead(status.origin, status.size, (await Frontier.of(self, status.size)).root)

    async def extends(self, earlier: TreeHead) -> bool:
        if earlier.size > (await self.status()).size:
            return False
        return (await Frontier.of(self, earlier.size)).root == earlier.root

    async def hashes(self, subtrees: Sequence[Subtree]) -> list[bytes]:
        if not subtrees:
            return []
        positions = [subtree.last_leaf for subtree in subtrees]
        rows = await self.connection.execute(_HASHES, {"positions": positions})
        stored: dict[int, bytes] = dict(rows.all())
        found = []
        for (level, _), position in zip(subtrees, positions, strict=True):
            found.append(stored.get(position, b"")[level * HASH_BYTES : (level + 1) * HASH_BYTES])
            if len(found[-1]) != HASH_BYTES:
                raise LedgerDamaged(f"entry {position} is missing, or lacks its hashes")
        return found

    async def bodies(self, start: int, stop: int) -> list[bytes]:
        """Return the entries in a range as they were hashed. It may reach past the last."""
        texts = await self.connection.scalars(_BODIES, {"start": start, "stop": stop})
        bodies = [text.encode() for text in texts]
        if len(bodies) < stop - start and start + len(bodies) < (await self.status()).size:
            raise LedgerDamaged(f"an entry from {start} to {stop - 1} is missing")
        return bodies

    async def entries(self, start: int, stop: int) -> list[Numbered]:
        """The same, decoded. An entry of a type that this release does not know is None."""
        bodies = enumerate(await self.bodies(start, stop), start)
        return [Numbered(position, _decoded(position, body)) for position, body in bodies]

    async def about(self, refs: Iterable[str]) -> dict[str, list[Numbered]]:
        """Return each ref's entries in order: its sealing, then withdrawals and restorations."""
        found: dict[str, list[Numbered]] = {ref: [] for ref in refs}
        if found:
            subjects = [tables.subject(ref) for ref in found]
            rows = await self.connection.execute(_ABOUT, {"subjects": subjects})
            for position, text in sorted(rows):
                entry = _decoded(position, text.encode())
                if (ref := ref_of(entry)) and ref in found:
                    found[ref].append(Numbered(position, entry))
        return found

    async def queued_about(self) -> dict[str, list[LedgerEntry]]:
        """The same for all that waits in the queue, apart from games."""
        queue, found = tables.queue.c, defaultdict(list)
        waiting = select(cast(queue.body, Text)).where(queue.game.is_(None))
        for text in await self.connection.scalars(waiting.order_by(queue.position)):
            if (entry := queued_entry(text)) and (ref := ref_of(entry)):
                found[ref].append(entry)
        return dict(found)

    async def queued_games(self, ids: Collection[str]) -> set[str]:
        game = tables.queue.c.game
        return set(await self.connection.scalars(select(game).where(game.in_(ids))))

    async def position_of(self, ref: str) -> int | None:
        """Return where a game or a tournament was entered, if it has been."""
        history = (await self.about([ref]))[ref]
        return next((place for place, entry in history if isinstance(entry, Sealing)), None)

    async def proof(self, position: int, checkpoint: Checkpoint) -> Proof:
        (body,) = await self.bodies(position, position + 1)
        path = await inclusion_path(self, position, checkpoint.head.size)
        return Proof(body, position, path, checkpoint)


@asynccontextmanager
async def reading_ledger(store: Store) -> AsyncIterator[Ledger]:
    if not store.is_current:
        raise HighcardError(f"{store.database.name} has no ledger yet; run: highcard db upgrade")
    async with store.database.reading() as connection:
        yield Ledger(connection)


async def ledger_status(store: Store) -> Status:
    async with reading_ledger(store) as ledger:
        return await ledger.status()


async def entry_pages(store: Store) -> AsyncIterator[list[Numbered]]:
    """Yield the entries that there are now, in order. No snapshot outlives its page."""
    size = (await ledger_status(store)).size
    for start in range(0, size, PAGE):
        async with reading_ledger(store) as ledger:
            page = await ledger.entries(start, min(start + PAGE, size))
        yield page


def queued_entry(text: str | None) -> LedgerEntry | None:
    try:
        return decode_entry((text or "").encode())
    except ValueError:
        raise LedgerDamaged("an entry in its queue cannot be read") from None


def _decoded(position: int, body: bytes) -> LedgerEntry | None:
    try:
        return decode_entry(body)
    except ValueError:
        raise LedgerDamaged(f"entry {position} cannot be read") from None
