"""Reading and appending games on a plain SQLite connection, in whichever thread owns it."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain
from typing import Any, Final

from highcard.store import schema
from highcard.store.database import unless_malformed
from highcard.store.stored import RowsBeside, StoredStream
from highcard.streams.chain import Row, link
from highcard.streams.log import RawLog
from highcard.streams.signing import Seal

_ROWS_A_STATEMENT: Final = 128
_MOST_HEADS: Final = 50_000
_EVENTS: Final = """
    SELECT seq, CAST(body AS BLOB), CAST(hash AS BLOB) FROM events
    WHERE game = ? AND seq > ? ORDER BY seq LIMIT ?
"""
_SEAL: Final = "SELECT key, signature, imported FROM seals WHERE game = ?"
_SECRETS: Final = "SELECT seq, value FROM secrets WHERE game = ? AND seq > ?"
_HASH: Final = "SELECT CAST(hash AS BLOB) FROM events WHERE game = ? AND seq = ?"


def read_logs(
    connection: sqlite3.Connection, heads: Mapping[str, int], most: int
) -> Iterator[StoredStream]:
    for head in heads.items():
        rows: list[Row] = []
        whole = False
        # A game on a damaged page is read as far as it can be, and harms no other.
        with unless_malformed():
            rows.extend(connection.execute(_EVENTS, (*head, most)))
            whole = True
        if rows or not whole:
            raw = RawLog(head[0], rows)
            for key, signature, imported in connection.execute(_SEAL, head[:1]):
                raw = RawLog(head[0], rows, Seal(str(key), str(signature)), bool(imported))
            yield StoredStream(raw, None, dict(connection.execute(_SECRETS, head)))


class Appender:
    """Appends on one connection. It reads a game's last hash only if that can be a surprise."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        # It changes when another connection commits.
        self._data_version: int | None = None
        # The last hashes of running streams that went in here, with no other writer since.
        self._heads: dict[str, bytes] = {}

    def append(self, changes: Sequence[StoredStream]) -> set[str]:
        """Append in the open transaction, or else in one of its own."""
        connection = self._connection
        lost = self._not_following_on([change.raw for change in changes])
        if lost:
            changes = [change for change in changes if change.raw.id not in lost]
        events: list[object] = []
        for change in changes:
            game_id = change.raw.id
            for seq, body, digest in change.raw.rows:
                # The driver binds a bytearray at once, but first looks for an adapter for bytes.
                events += (game_id, seq, body.decode(), bytearray(digest))
        beside = RowsBeside.of(changes)
        is_one_statement = len(events) <= 4 * _ROWS_A_STATEMENT and not any(beside)
        with nullcontext() if is_one_statement or connection.in_transaction else self._atomic():
            _insert_values(connection, "events", 4, events)
            if any(beside):
                self._write(beside)
        self._heads |= {change.raw.id: change.raw.rows[-1][2] for change in changes}
        for seal in beside.rows["seals"]:
            self._heads.pop(seal[0], None)
        return lost

    def _look_for_others(self) -> None:
        ((version,),) = self._connection.execute("PRAGMA data_version").fetchall()
        if version != self._data_version or len(self._heads) > _MOST_HEADS:
            self._data_version = version
            self._heads.clear()

    def _not_following_on(self, logs: Sequence[RawLog]) -> set[str]:
        """Return the games whose events do not chain from the stored event before them."""
        self._look_for_others()
        lost = set()
        for log in logs:
            seq, body, digest = log.rows[0]
            if seq > 1 and link(self._heads.get(log.id, b""), body) != digest:
                before = self._connection.execute(_HASH, (log.id, seq - 1)).fetchall()
                if not before or link(before[0][0], body) != digest:
                    lost.add(log.id)
        return lost

    @contextmanager
    def _atomic(self) -> Iterator[None]:
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def _write(self, beside: RowsBeside) -> None:
        for table, ids in beside.outdated.items():
            key = schema.metadata.tables[table].c[0].name
            for start in range(0, len(ids), _ROWS_A_STATEMENT):
                some = ids[start : start + _ROWS_A_STATEMENT]
                deleting = f"DELETE FROM {table} WHERE {key} IN ({_marks(len(some))})"
                self._connection.execute(deleting, some)
        for table, rows in beside.rows.items():
            insert(self._connection, table, rows)


def insert(connection: sqlite3.Connection, table: str, rows: Sequence[Sequence[Any]]) -> None:
    """Insert many rows a statement: `executemany` would wait for the GIL again after each row."""
    if rows:
        _insert_values(connection, table, len(rows[0]), list(chain.from_iterable(rows)))


def _insert_values(
    connection: sqlite3.Connection, table: str, width: int, values: list[Any]
) -> None:
    row = f"({_marks(width)})"
    for start in range(0, len(values), width * _ROWS_A_STATEMENT):
        some = values[start : start + width * _ROWS_A_STATEMENT]
        marks = ",".join([row] * (len(some) // width))
        connection.execute(f"INSERT INTO {table} VALUES {marks}", some)


def _marks(count: int) -> str:
    return ",".join("?" * count)
