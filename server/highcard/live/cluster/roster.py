"""What servers on one PostgreSQL say to each other, in SQL: leases, presence and hints."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Final

import msgspec

from highcard.errors import HighcardError
from highcard.live.tables.presence import Presence
from highcard.store.backends.postgres import LEASE_SECONDS, PostgresDatabase

_CHANNEL: Final = "highcard"
# NOTIFY carries under 8000 bytes.
_GAMES_A_HINT: Final = 150
_EXPIRE: Final = f"""
    DELETE FROM servers WHERE id IN (
        SELECT id FROM servers WHERE beat < now() - interval '{LEASE_SECONDS} seconds'
        FOR UPDATE SKIP LOCKED
    )
"""
_RENEW: Final = """
    WITH renewed AS (UPDATE servers SET beat = now() WHERE id = $1 RETURNING id)
    SELECT id FROM servers WHERE id <> $1 UNION ALL SELECT id FROM renewed
"""
_TELL: Final = """
    WITH said AS (SELECT * FROM unnest($2::text[], $3::text[]) AS said (game, note)),
    gone AS (
        DELETE FROM presence
        WHERE server = $1 AND game IN (SELECT game FROM said WHERE note IS NULL)
    )
    INSERT INTO presence
    SELECT game, id, note FROM said, servers WHERE id = $1 AND note IS NOT NULL
    ON CONFLICT (game, server) DO UPDATE SET note = excluded.note
    WHERE presence.note <> excluded.note
"""
_ASK: Final = "SELECT game, server, note FROM presence WHERE game = ANY($2) AND server <> $1"
# A game that is only just created is about to be claimed by its own server.
_ORPHANS: Final = """
    SELECT game FROM games
    WHERE ended_at IS NULL AND created_at::timestamptz < now() - interval '1 second'
        AND NOT EXISTS (SELECT FROM presence WHERE game = games.game)
"""


class Hint(msgspec.Struct, omit_defaults=True):
    server: str
    heads: dict[str, int] = {}
    # Games whose presence has changed.
    presence: list[str] = []
    leaving: bool = False


class Roster:
    def __init__(self, database: PostgresDatabase, key: str) -> None:
        self.server = secrets.token_hex(8)
        self._database = database
        self._key = key
        self._connection: Any = None

    async def enrol(self, hear: Callable[[Hint], None]) -> set[str]:
        """Take a lease, and return the other servers. Refuse if they sign with another key."""
        with self._database.failures_explained():
            self.disconnect()
            connection = self._connection = await self._database.connect()
            # Listen before catching up, so that nothing falls between the two.
            await connection.add_listener(_CHANNEL, partial(_notified, self.server, hear))
            # None of this needs to outlive a crash.
            await connection.execute("SET synchronous_commit = off")
            async with connection.transaction():
                await connection.execute(f"LOCK TABLE servers IN EXCLUSIVE MODE; {_EXPIRE}")
                await connection.execute("DELETE FROM servers WHERE id = $1", self.server)
                others = dict(await connection.fetch("SELECT id, key FROM servers"))
                for key in set(others.values()) - {self._key}:
                    raise HighcardError(
                        f"the servers on {self._database.name} sign with the key {key}, and this "
                        f"one has {self._key}; give it a copy of their key file with --key-file"
                    )
                await connection.execute(
                    "INSERT INTO servers VALUES ($1, $2, now())", self.server, self._key
                )
        await self._notify([Hint(self.server)])
        return set(others)

    async def renew(self) -> set[str] | None:
        """Return the other servers, or None if this one's lease is gone."""
        await self._fetch(_EXPIRE)
        servers = {server for (server,) in await self._fetch(_RENEW, self.server)}
        return servers - {self.server} if self.server in servers else None

    async def leave(self) -> None:
        try:
            if self._connection:
                await self._fetch("DELETE FROM servers WHERE id = $1", self.server)
                await self._notify([Hint(self.server, leaving=True)])
        finally:
            self.disconnect()

    def disconnect(self) -> None:
        if self._connection:
            self._connection.terminate()
            self._connection = None

    async def tell(self, presence: Mapping[str, Presence | None]) -> None:
        """Record this server's part in these games; None gives a game up."""
        notes = [part and msgspec.json.encode(part).decode() for part in presence.values()]
        await self._fetch(_TELL, self.server, list(presence), notes)

    async def ask(self, game_ids: list[str]) -> dict[str, dict[str, Presence]]:
        """Return the other servers' parts in these games."""
        return _by_game(await self._fetch(_ASK, self.server, game_ids))

    async def read_presence(self, game_ids: Sequence[str]) -> dict[str, dict[str, Presence]]:
        """`ask`, for any task: the roster's own connection takes one query at a time."""
        async with self._database.reading() as connection:
            rows = await connection.exec_driver_sql(_ASK, (self.server, list(game_ids)))
        return _by_game(rows)

    async def orphans(self) -> list[str]:
        """Return the unfinished games that no living server holds."""
        return [game_id for (game_id,) in await self._fetch(_ORPHANS)]

    async def hint(self, heads: Mapping[str, int], presence: Collection[str]) -> None:
        seqs, games, step = list(heads.items()), list(presence), _GAMES_A_HINT
        await self._notify(
            [
                Hint(self.server, dict(seqs[start : start + step]), games[start : start + step])
                for start in range(0, max(len(seqs), len(games)), step)
            ]
        )

    async def _notify(self, hints: list[Hint]) -> None:
        payloads = [msgspec.json.encode(hint).decode() for hint in hints]
        await self._fetch("SELECT pg_notify($1, h) FROM unnest($2::text[]) h", _CHANNEL, payloads)

    async def _fetch(self, query: str, *arguments: object) -> list[Any]:
        with self._database.failures_explained():
            if not self._connection:
                raise ConnectionError("the connection is closed")
            rows: list[Any] = await self._connection.fetch(query, *arguments)
            return rows


def _by_game(rows: Iterable[Sequence[Any]]) -> dict[str, dict[str, Presence]]:
    parts: dict[str, dict[str, Presence]] = defaultdict(dict)
    for game_id, server, note in rows:
        parts[game_id][server] = msgspec.json.decode(note, type=Presence)
    return parts


def _notified(
    this_server: str, hear: Callable[[Hint], None], _: object, _pid: int, _name: str, payload: str
) -> None:
    with suppress(msgspec.DecodeError):
        hint = msgspec.json.decode(payload, type=Hint)
        if hint.server != this_server:
            hear(hint)
