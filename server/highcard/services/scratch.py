"""A mapping in a temporary file, so that memory stays flat however many games there are."""

import pickle
import sqlite3
from collections.abc import Iterator
from typing import Generic, Self, TypeVar

V = TypeVar("V")


class Scratch(Generic[V]):
    """Use it in `with`. The file has no name, so not even a killed program leaves it behind."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE items (key TEXT PRIMARY KEY, value BLOB)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._db.close()

    def __setitem__(self, key: str, value: V) -> None:
        self._db.execute("REPLACE INTO items VALUES (?, ?)", (key, pickle.dumps(value)))

    def __contains__(self, key: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM items WHERE key = ?", (key,)).fetchone())

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM items").fetchone()[0])

    def get(self, key: str) -> V | None:
        row = self._db.execute("SELECT value FROM items WHERE key = ?", (key,)).fetchone()
        return pickle.loads(row[0]) if row else None

    def discard(self, key: str) -> bool:
        """Return whether it was there."""
        return bool(self._db.execute("DELETE FROM items WHERE key = ?", (key,)).rowcount)

    def items(self, *, last_first: bool = False) -> Iterator[tuple[str, V]]:
        order = "DESC" if last_first else "ASC"
        for key, value in self._db.execute(f"SELECT key, value FROM items ORDER BY rowid {order}"):
            yield key, pickle.loads(value)
