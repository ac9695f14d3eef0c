"""Reading and appending games on a plain SQLite connection, in whichever thread owns it."""

import math
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from itertools import chain
from time import monotonic
from typing import Any, Final

from sqlalchemy.exc import DatabaseError

from highcard.store.stored import RowsBeside, StoredGame
from highcard.streams.chain import Row, link
from highcard.streams.log import RawLog
from highcard.streams.signing import Seal

_ROWS_A_STATEMENT: Final = 2048
_MOST_IN_STEP: Final = 50_000
_EVENTS: Final = """
    SELECT seq, CAST(body AS BLOB), CAST(hash AS BLOB) FROM events
    WHERE game = ? AND seq > ? ORDER BY seq
"""
_SEAL: Final = "SELECT key, signature, imported FROM seals WHERE game = ?"
_SECRETS: Final = "SELECT seq, value FROM secrets WHERE game = ? AND seq > ?"
_HASH: Final = "SELECT CAST(hash AS BLOB) FROM events WHERE game = ? AND seq = ?"


def read_logs(connection: sqlite3.Connection, heads: Mapping[str, int]) -> Iterator[StoredGame]:
    for head in heads.items():
        rows: list[Row] = []
        whole = False
        # A game on a damaged page is read as far as it can be, and harms no other.
        with unless_malformed():
            rows.extend(connection.execute(_EVENTS, head))
            whole = True
        if rows or not whole:
            raw = RawLog(head[0], rows)
            for key, signature, imported in connection.execute(_SEAL, head[:1]):
                raw = RawLog(head[0], rows, Seal(str(key), str(signature)), bool(imported))
            yield StoredGame(raw, None, dict(connection.execute(_SECRETS, head)))


@contextmanager
def unless_malformed() -> Iterator[None]:
    """Give the block up if it meets a damaged page."""
    try:
        yield
    except (sqlite3.DatabaseError, DatabaseError) as error:
        cause = getattr(error, "orig", error)
        if not getattr(cause, "sqlite_errorname", "").startswith("SQLITE_CORRUPT"):
            raise


class Appender:
    """Appends on one connection. It reads a game's last hash only if that can be a surprise."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        # It changes when another connection commits.
        self.data_version: int | None = None
        self.looked_at = -math.inf
        # Running games whose last events went in here, with no other connection writing since.
        self._in_step: set[str] = set()

    def append(self, changes: Sequence[StoredGame]) -> set[str]:
        """Append in the open transaction, or else in one of its own."""
        connection = self._connection
        lost = self._astray([change.raw for change in changes])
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
        self._in_step.difference_update(seal[0] for seal in beside.seals)
        return lost

    def look_for_others(self) -> None:
        ((version,),) = self._connection.execute("PRAGMA data_version").fetchall()
        if version != self.data_version or len(self._in_step) > _MOST_IN_STEP:
            self.data_version = version
            self._in_step.clear()
        self.looked_at = monotonic()

    def _astray(self, logs: Sequence[RawLog]) -> set[str]:
        """Return the games whose events do not chain from the stored event before them."""
        self.look_for_others()
        lost = set()
        for log in logs:
            if log.id not in self._in_step and log.rows[0][0] > 1:
                seq, body, digest = log.rows[0]
                before = self._connection.execute(_HASH, (log.id, seq - 1)).fetchall()
                if before and link(before[0][0], body) == digest:
                    self._in_step.add(log.id)
                else:
                    lost.add(log.id)
        return lost

    @contextmanager
    def _atomic(self) -> Iterator[None]:
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def _write(self, beside: RowsBeside) -> None:
        connection = self._connection
        insert(connection, "seals", beside.seals)
        insert(connection, "secrets", beside.secrets)
        for ids, room in _padded(beside.outdated, 1):
            for table in ("games", "players"):
                connection.execute(f"DELETE FROM {table} WHERE game IN ({_marks(room)})", ids[:-1])
        insert(connection, "games", beside.games)
        insert(connection, "players", beside.players)


def insert(connection: sqlite3.Connection, table: str, rows: Sequence[Sequence[Any]]) -> None:
    """Insert many rows a statement: `executemany` would wait for the GIL again after each row."""
    if rows:
        _insert_values(connection, table, len(rows[0]), list(chain.from_iterable(rows)))


def _insert_values(
    connection: sqlite3.Connection, table: str, width: int, values: list[Any]
) -> None:
    for chunk, room in _padded(values, width):
        connection.execute(_insert_statement(table, width, room), chunk)


def _padded(values: list[Any], width: int) -> Iterable[tuple[list[Any], int]]:
    """Yield a statement's values, ending with the count of real rows, and the rows in all.

    Sizes double, so that a few prepared statements serve.
    """
    for start in range(0, len(values), width * _ROWS_A_STATEMENT):
        chunk = values[start : start + width * _ROWS_A_STATEMENT]
        rows = len(chunk) // width
        room = 2 ** (rows - 1).bit_length()
        chunk += [0] * (width * (room - rows))
        chunk.append(rows)
        yield chunk, room


@lru_cache
def _insert_statement(table: str, width: int, room: int) -> str:
    values = ",".join([f"({_marks(width)})"] * room)
    return f"INSERT INTO {table} SELECT * FROM (VALUES {values}) LIMIT ?"


def _marks(count: int) -> str:
    return ",".join("?" * count)
