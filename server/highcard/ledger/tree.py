"""The Merkle tree of RFC 6962, worked with through its complete subtrees, which never change."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from hashlib import sha256
from itertools import islice
from typing import Final, NamedTuple, Protocol

HASH_BYTES: Final = 32
EMPTY_ROOT: Final = sha256().digest()


class Subtree(NamedTuple):
    """The 2^level leaves from leaf `number` * 2^level on."""

    level: int
    number: int

    @property
    def last_leaf(self) -> int:
        return ((self.number + 1) << self.level) - 1


class TreeHead(NamedTuple):
    origin: str
    size: int
    root: bytes


class Tree(Protocol):
    async def hashes(self, subtrees: Sequence[Subtree]) -> list[bytes]: ...


def leaf_hash(entry: bytes) -> bytes:
    return sha256(b"\x00" + entry).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def subtrees(start: int, stop: int) -> list[Subtree]:
    """Return the fewest complete subtrees that cover a range of leaves, from left to right."""
    found = []
    while start < stop:
        level = (stop - start).bit_length() - 1
        if start:
            level = min(level, (start & -start).bit_length() - 1)
        found.append(Subtree(level, start >> level))
        start += 1 << level
    return found


def fold(hashes: Sequence[bytes]) -> bytes:
    """Return the root over complete subtrees that get smaller from left to right."""
    if not hashes:
        return EMPTY_ROOT
    return reduce(lambda right, left: node_hash(left, right), reversed(hashes))


class Frontier:
    """A tree's right edge, which is all that it takes to grow it and to know its root."""

    def __init__(self, size: int = 0, hashes: Iterable[bytes] = ()) -> None:
        self.size = size
        self._hashes = list(hashes)

    @classmethod
    async def of(cls, tree: Tree, size: int) -> "Frontier":
        return cls(size, await tree.hashes(subtrees(0, size)))

    @property
    def root(self) -> bytes:
        return fold(self._hashes)

    def append(self, digest: bytes, level: int = 0) -> list[bytes]:
        """Add a leaf's hash, or a subtree's. Return it and the hashes of all that it completes."""
        completed = [digest]
        number = self.size >> level
        while number & 1:
            completed.append(node_hash(self._hashes.pop(), completed[-1]))
            number >>= 1
        self._hashes.append(completed[-1])
        self.size += 1 << level
        return completed

    async def leads_to(self, head: TreeHead, tree: Tree) -> bool:
        """Whether these leaves are the first of a head's. The tree need not be trusted."""
        if self.size > head.size:
            return False
        grown, rest = Frontier(self.size, self._hashes), subtrees(self.size, head.size)
        for subtree, digest in zip(rest, await tree.hashes(rest), strict=True):
            grown.append(digest, subtree.level)
        return grown.root == head.root


def inclusion_path(
    hashes_of: Callable[[list[Subtree]], list[bytes]], index: int, size: int
) -> list[bytes]:
    """Return the hashes beside a leaf's way to the root, from its sibling upwards."""
    siblings = [subtrees(*span) for span in _sibling_spans(index, size)]
    hashes = iter(hashes_of([subtree for sibling in siblings for subtree in sibling]))
    return [fold(list(islice(hashes, len(sibling)))) for sibling in siblings]


def includes(head: TreeHead, index: int, entry: bytes, path: Sequence[bytes]) -> bool:
    spans = _sibling_spans(index, head.size)
    if not 0 <= index < head.size or len(path) != len(spans):
        return False
    digest = leaf_hash(entry)
    for (start, _), sibling in zip(spans, path, strict=True):
        digest = node_hash(sibling, digest) if start < index else node_hash(digest, sibling)
    return digest == head.root


def _sibling_spans(index: int, size: int) -> list[tuple[int, int]]:
    starts = [((index >> level) ^ 1) << level for level in range((size - 1).bit_length())]
    return [
        (start, min(start + (1 << level), size))
        for level, start in enumerate(starts)
        if start < size
    ]
