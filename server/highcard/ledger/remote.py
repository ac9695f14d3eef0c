"""A server's ledger as of one checkpoint. Whatever the server sends is checked against its root."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from typing import Final, Protocol

from highcard.errors import BadInput, HighcardError
from highcard.ledger.batches import Packed, unpack
from highcard.ledger.checkpoints import MAX_CHECKPOINT_BYTES, Checkpoint, is_public_key
from highcard.ledger.entries import Numbered, Sealing, decode_entry
from highcard.ledger.inclusion import entry_fault
from highcard.ledger.proofs import Proof
from highcard.ledger.tiles import WIDTH, Tile, hash_in_tile, unbundle
from highcard.ledger.tree import Frontier, Subtree, TreeHead, leaf_hash

# The most entries that one download is asked to cover.
WINDOW: Final = 64

_TILES_CACHED: Final = 16
_MAX_BATCH_BYTES: Final = 64 * 2**20


class Downloads(Protocol):
    """The way to a server's files."""

    @property
    def address(self) -> object: ...

    async def get(self, path: str, *, limit: int = ...) -> bytes: ...


class LedgerBroken(HighcardError):
    """What a server sent does not fit its own checkpoint."""


class RemoteLedger:
    def __init__(self, connection: Downloads, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.head = checkpoint.head
        self._connection = connection
        self._tiles: dict[Tile, bytes] = {}

    @classmethod
    async def newest(cls, connection: Downloads) -> "RemoteLedger":
        """Fetch the present checkpoint. Whose signature it bears is for the caller to check."""
        path = "/ledger/checkpoint"
        data = await connection.get(path, limit=MAX_CHECKPOINT_BYTES)
        try:
            return cls(connection, Checkpoint.parse(data.decode(errors="replace")))
        except BadInput as error:
            raise LedgerBroken(f"cannot read {connection.address}{path}: {error}") from None

    async def extends(self, earlier: TreeHead) -> bool:
        if earlier.size > self.head.size:
            return False
        return (await self.frontier(earlier.size)).root == earlier.root

    async def frontier(self, size: int) -> Frontier:
        """Return the right edge of the tree of the first entries."""
        frontier = await Frontier.of(self, size)
        await self._require_start(frontier)
        return frontier

    async def pages(self, start: int = 0) -> AsyncIterator[tuple[list[Numbered], list[bytes]]]:
        """Yield the entries from a position on, a tile at a time: decoded, and as hashed."""
        frontier = await self.frontier(start)
        while (first := frontier.size) < self.head.size:
            tile = Tile.at(None, first // WIDTH, self.head.size)
            bodies = unbundle(await self._get(tile))[first % WIDTH :]
            if first + len(bodies) != tile.numbers.stop:
                raise self._broken(f"its tile {tile.path} has the wrong number of entries")
            for body in bodies:
                frontier.append(leaf_hash(body))
            await self._require_start(frontier)
            yield [self._decoded(*numbered) for numbered in enumerate(bodies, first)], bodies

    async def logs(self, wanted: Mapping[int, Sealing]) -> dict[int, Packed]:
        """Download the logs of listed entries. Some may be missing."""
        found: dict[int, Packed] = {}
        while wanted:
            start = min(wanted)
            last = max(position for position in wanted if position < start + WINDOW)
            path = f"/ledger/records?start={start}&count={last + 1 - start}"
            try:
                logs, after = unpack(await self._connection.get(path, limit=_MAX_BATCH_BYTES))
            except (ValueError, RecursionError) as error:
                raise self._broken(f"{path} cannot be read: {error}") from None
            if after <= start:
                raise self._broken(f"{path} covers nothing")
            found |= {position: log for position, log in logs.items() if position in wanted}
            wanted = {position: entry for position, entry in wanted.items() if position >= after}
        return found

    async def hashes(self, subtrees: Sequence[Subtree]) -> list[bytes]:
        """Return what the server says. Only `leads_to` shows whether it is so."""
        hashes = []
        for subtree in subtrees:
            tile = Tile.holding(subtree, self.head.size)
            # Moved to the end, so that the tiles at the right edge stay.
            data = self._tiles[tile] = self._tiles.pop(tile, b"") or await self._get(tile)
            hashes.append(hash_in_tile(subtree, data))
            if len(self._tiles) > _TILES_CACHED:
                del self._tiles[next(iter(self._tiles))]
        return hashes

    async def _require_start(self, frontier: Frontier) -> None:
        if not await frontier.leads_to(self.head, self):
            raise self._broken("its tiles do not lead to the root of its checkpoint")

    def _decoded(self, position: int, body: bytes) -> Numbered:
        try:
            entry = decode_entry(body)
        except ValueError:
            raise self._broken(f"entry {position} cannot be read") from None
        if isinstance(entry, Sealing) and (fault := entry_fault(entry)):
            raise self._broken(f"entry {position} is malformed: {fault}")
        return Numbered(position, entry)

    async def _get(self, tile: Tile) -> bytes:
        return await self._connection.get(f"/ledger/tile/{tile.path}")

    def _broken(self, cause: str) -> LedgerBroken:
        return LedgerBroken(f"the ledger of {self._connection.address} is broken: {cause}")


async def fetch_proof(connection: Downloads, game_id: str) -> Proof:
    path = f"/games/{game_id}/proof.tlog-proof"
    data = await connection.get(path, limit=MAX_CHECKPOINT_BYTES)
    try:
        return Proof.parse(data.decode(errors="replace"))
    except BadInput as error:
        raise LedgerBroken(f"cannot read {connection.address}{path}: {error}") from None


async def signer_of(connection: Downloads, checkpoint: Checkpoint, known: Collection[str]) -> str:
    """Return the key that signed a checkpoint: a known one, or the one that the server shows."""
    if key := checkpoint.signer_among(known):
        return key
    if key := checkpoint.signer_among([await shown_key(connection)]):
        return key
    raise LedgerBroken(f"the checkpoint of {connection.address} is not signed by its key")


async def shown_key(connection: Downloads) -> str:
    key = (await connection.get("/key", limit=2**10)).decode(errors="replace").strip()
    if not is_public_key(key):
        raise HighcardError(f"{connection.address} is not a Highcard server: it shows no key")
    return key
