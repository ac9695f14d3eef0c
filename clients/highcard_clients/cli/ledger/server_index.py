"""What a server's entries add up to, in a temporary file, so that memory stays flat."""

import sqlite3
from collections.abc import Iterator
from typing import Self

from highcard.ledger.entries import (
    Numbered,
    RecordRestored,
    RecordWithdrawn,
    Sealing,
    decode_entry,
    encode_entry,
    listed_id,
    ref,
    withdrawal_after,
)
from highcard.ledger.remote import WINDOW


class ServerIndex:
    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("""
            CREATE TABLE records (
                position INTEGER PRIMARY KEY, ref UNIQUE, entry, is_listed, withdrawal
            )
        """)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._db.close()

    def add(self, numbered: Numbered) -> bool:
        """Take in the next entry. Return False if it enters a record for a second time."""
        position, entry = numbered
        if isinstance(entry, Sealing):
            row = (position, entry.ref, encode_entry(entry), bool(listed_id(entry)))
            adding = "INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?, NULL)"
            return bool(self._db.execute(adding, row).rowcount)
        if isinstance(entry, RecordWithdrawn | RecordRestored):
            change = (withdrawal_after([entry]), entry.ref)
            self._db.execute("UPDATE records SET withdrawal = ? WHERE ref = ?", change)
        return True

    def has(self, record_id: str) -> bool:
        return bool(self._count("ref = ?", ref(record_id)))

    def find(self, ref: str) -> tuple[int, Sealing] | None:
        finding = "SELECT position, entry FROM records WHERE ref = ?"
        for position, body in self._db.execute(finding, (ref,)):
            if isinstance(entry := decode_entry(body), Sealing):
                return position, entry
        return None

    def is_withdrawn(self, entry: Sealing) -> bool:
        return bool(self._count("ref = ? AND withdrawal NOT NULL", entry.ref))

    def withdrawn(self, reason: str) -> int:
        return self._count("withdrawal = ?", reason)

    def shown(self, *, listed: bool = True) -> int:
        return self._count("withdrawal IS NULL AND is_listed = ?", listed)

    def windows(self) -> Iterator[dict[int, Sealing]]:
        """Yield the entries whose records anyone may have, in order, a download at a time."""
        (end,) = self._db.execute("SELECT ifnull(max(position) + 1, 0) FROM records").fetchone()
        shown = """
            SELECT position, entry FROM records
            WHERE position BETWEEN ? AND ? AND is_listed AND withdrawal IS NULL
        """
        for start in range(0, end, WINDOW):
            rows = self._db.execute(shown, (start, start + WINDOW - 1))
            entries = {position: decode_entry(body) for position, body in rows}
            if window := {at: one for at, one in entries.items() if isinstance(one, Sealing)}:
                yield window

    def _count(self, condition: str, value: object) -> int:
        query = f"SELECT count(*) FROM records WHERE {condition}"
        return int(self._db.execute(query, (value,)).fetchone()[0])
