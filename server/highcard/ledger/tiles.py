"""The tree and its entries as files: C2SP's tlog-tiles."""

import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from highcard.ledger.tree import HASH_BYTES, Frontier, Subtree

HEIGHT: Final = 8
WIDTH: Final = 2**HEIGHT

_PATH: Final = re.compile(
    r"(entries|[0-7])/((?:x[0-9]{3}/){0,5}[0-9]{3})(?:\.p/([1-9][0-9]{0,2}))?"
)


class Tile(NamedTuple):
    # None for the entries whose hashes are in the tile of level 0.
    level: int | None
    number: int
    width: int

    @classmethod
    def parse(cls, path: str) -> "Tile | None":
        """Read what follows `tile/`. Each tile has exactly one spelling."""
        parts = _PATH.fullmatch(path)
        if not parts:
            return None
        level = None if parts[1] == "entries" else int(parts[1])
        tile = cls(level, int(re.sub("[x/]", "", parts[2])), int(parts[3] or WIDTH))
        return tile if tile.width <= WIDTH and tile.path == path else None

    @classmethod
    def at(cls, level: int | None, number: int, size: int) -> "Tile":
        """Return a tile as wide as it is in a tree of this size."""
        return cls(level, number, min(WIDTH, (size >> HEIGHT * (level or 0)) - number * WIDTH))

    @classmethod
    def holding(cls, subtree: Subtree, size: int) -> "Tile":
        level, height = divmod(subtree.level, HEIGHT)
        return cls.at(level, (subtree.number << height) // WIDTH, size)

    @property
    def path(self) -> str:
        *first, last = f"{self.number:,}".split(",")
        groups = [*(f"x{group:0>3}" for group in first), f"{last:0>3}"]
        partial = f".p/{self.width}" if self.width < WIDTH else ""
        return f"{'entries' if self.level is None else self.level}/{'/'.join(groups)}{partial}"

    @property
    def numbers(self) -> range:
        """The places of its hashes in their level, or of its entries in the ledger."""
        return range(self.number * WIDTH, self.number * WIDTH + self.width)

    @property
    def subtrees(self) -> list[Subtree]:
        return [Subtree(HEIGHT * (self.level or 0), number) for number in self.numbers]

    @property
    def least_size(self) -> int:
        """The size of the first tree that has it."""
        return self.numbers.stop << HEIGHT * (self.level or 0)


def hash_in_tile(subtree: Subtree, tile: bytes) -> bytes:
    """Work out a subtree's hash from the tile that holds it."""
    height = subtree.level % HEIGHT
    first, frontier = (subtree.number << height) % WIDTH, Frontier()
    for number in range(first, first + (1 << height)):
        frontier.append(tile[number * HASH_BYTES : (number + 1) * HASH_BYTES])
    return frontier.root


def bundle(entries: Iterable[bytes]) -> bytes:
    return b"".join(len(entry).to_bytes(2) + entry for entry in entries)


def unbundle(data: bytes) -> list[bytes]:
    """Split a tile of entries. One that is cut short will not match its hash."""
    entries, start = [], 0
    while start < len(data):
        stop = start + 2 + int.from_bytes(data[start : start + 2])
        entries.append(data[start + 2 : stop])
        start = stop
    return entries
