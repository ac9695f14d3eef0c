"""A server's ledger as of one checkpoint. Whatever the server sends is checked against its root."""

from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from typing import Final, Protocol, TypeVar

from highcard.errors import BadInput, HighcardError, Unreachable
from highcard.ledger.batches import Packed, unpack
from highcard.ledger.checkpoints import MAX_CHECKPOINT_BYTES, Checkpoint, is_public_key
from highcard.ledger.entries import Numbered, Sealing, decode_entry
from highcard.ledger.inclusion import entry_fault
from highcard.ledger.proofs import Proof
from highcard.ledger.tiles import WIDTH, Tile, bundle, hash_in_tile, unbundle
from highcard.ledger.tree import HASH_BYTES, Frontier, Subtree, TreeHead, leaf_hash

T = TypeVar("T")

# The most entries that one download is asked to cover.
WINDOW: Final = 64

_TRIES: Final = 3
_MAX_TILE_BYTES: Final = 16 * 2**20
_TILES_CACHED: Final = 16
_MAX_BATCH_BYTES: Final = 64 * 2**20


class MaybeCutOff(bytes):
    """A reply that stated no length, and so ended when its connection did."""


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
        return cls(connection, await _read(connection, path, _checkpoint, MAX_CHECKPOINT_BYTES))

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
            logs, after = await _read(self._connection, path, unpack, _MAX_BATCH_BYTES)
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
        def whole(data: bytes) -> bytes:
            if tile.level is not None:
                is_whole = len(data) == tile.width * HASH_BYTES
            else:
                is_whole = len(bodies := unbundle(data)) == tile.width and bundle(bodies) == data
            if not is_whole:
                raise ValueError("it has the wrong length")
            return data

        return await _read(self._connection, f"/ledger/tile/{tile.path}", whole, _MAX_TILE_BYTES)

    def _broken(self, cause: str) -> LedgerBroken:
        return LedgerBroken(f"the ledger of {self._connection.address} is broken: {cause}")


async def fetch_proof(connection: Downloads, game_id: str) -> Proof:
    path = f"/games/{game_id}/proof.tlog-proof"
    return await _read(connection, path, _proof, MAX_CHECKPOINT_BYTES)


async def _read(connection: Downloads, path: str, parse: Callable[[bytes], T], limit: int) -> T:
    """A proxy may pass on a reply that was cut off as if it were whole, so ask again.

    Only a server that sends the same unreadable bytes twice, and in full, is blamed for them.
    """
    seen: set[bytes] = set()
    for _ in range(_TRIES):
        data = await connection.get(path, limit=limit)
        try:
            return parse(data)
        except (BadInput, ValueError, RecursionError) as error:
            if (digest := leaf_hash(data)) in seen and not isinstance(data, MaybeCutOff):
                where = f"the ledger of {connection.address} is broken"
                raise LedgerBroken(f"{where}: {path} cannot be read: {error}") from None
            seen.add(digest)
    raise Unreachable(f"cannot download {connection.address}{path}: it keeps being cut off")


def _whole_lines(data: bytes) -> str:
    if isinstance(data, MaybeCutOff) and not data.endswith(b"\n"):
        raise ValueError("it is cut short")
    return data.decode()


def _checkpoint(data: bytes) -> Checkpoint:
    return Checkpoint.parse(_whole_lines(data))


def _proof(data: bytes) -> Proof:
    return Proof.parse(_whole_lines(data))


async def signer_of(connection: Downloads, checkpoint: Checkpoint, known: Collection[str]) -> str:
    """Return the key that signed a checkpoint: a known one, or the one that the server shows."""
    if key := checkpoint.signer_among(known):
        return key
    if key := checkpoint.signer_among([await shown_key(connection)]):
        return key
    raise LedgerBroken(f"the checkpoint of {connection.address} is not signed by its key")


async def shown_key(connection: Downloads) -> str:
    key = (await _read(connection, "/key", _whole_lines, 2**10)).strip()
    if not is_public_key(key):
        raise HighcardError(f"{connection.address} is not a Highcard server: it shows no key")
    return key
