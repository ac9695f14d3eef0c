"""The event store: appends, and every way of reading back."""

from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from typing import Final

from sqlalchemy import bindparam, delete, func, not_, select

from highcard.errors import UnknownGame
from highcard.record.log import Log
from highcard.record.recorder import is_game_id
from highcard.record.signing import Signer
from highcard.store import schema
from highcard.store.database import Conflict, Database, WriteConnection
from highcard.store.listing import GamePage, GameQuery, list_games
from highcard.store.projections.game_list import Derived
from highcard.store.reading import Selection, Span, next_span, read_games, read_tails
from highcard.store.stored import StoredGame

# Built once: a statement is a reference cycle, which a server would keep until it next collects.
_REMOVE_DERIVED: Final = [
    delete(table).where(table.c.game.in_(bindparam("ids", expanding=True)))
    for table in schema.DERIVED
]


class Store:
    def __init__(self, database: Database, *, is_current: bool = True) -> None:
        self.database = database
        # False for a reader of release 0.1.0's schema, which has none of the later tables.
        self.is_current = is_current

    async def add(self, logs: Iterable[Log]) -> None:
        """Store new games, all or none. Raise Conflict if an id is taken."""
        games = [StoredGame.of(log) for log in logs]
        if games:
            async with self.database.writing() as writer:
                if lost := await self._write(writer, games):
                    raise Conflict(f"the database already holds a game {min(lost)}")

    async def append(self, changes: Sequence[StoredGame]) -> set[str]:
        """Store many games' next events in one commit.

        Return the games of which nothing was stored, because their events did not follow on.
        """
        database = self.database
        only_events = not any(game.derived or game.secrets or game.raw.seal for game in changes)
        logs = [game.raw for game in changes]
        try:
            if only_events and database.appends_in_one_statement(logs):
                async with database.writer() as writer:
                    return await database.append(writer, logs)
            async with database.writing() as writer:
                return await self._write(writer, changes)
        except Conflict:
            if len(changes) == 1:
                return {logs[0].game_id}
        half = len(changes) // 2
        return await self.append(changes[:half]) | await self.append(changes[half:])

    async def tails(self, heads: Mapping[str, int]) -> dict[str, StoredGame]:
        """Return what follows each game's seq. A game with nothing new is left out."""
        async with self.database.writer() as writer:
            return await read_tails(self.database, writer.driver, heads)

    async def fetch(self, ids: Iterable[str]) -> dict[str, StoredGame]:
        """Return those of these games that have events, without their derived rows."""
        starts = {game_id: 0 for game_id in ids if is_game_id(game_id)}
        async with self.database.reading() as connection:
            driver = (await connection.get_raw_connection()).driver_connection
            return await read_tails(self.database, driver, starts)

    async def history(self, game_id: str) -> StoredGame:
        for game in (await self.fetch([game_id])).values():
            return game
        raise UnknownGame(game_id)

    async def log(self, game_id: str) -> Log:
        return Log.read((await self.history(game_id)).raw)

    async def stored(self, game_id: str) -> StoredGame:
        """Return every row that names a game, as an audit needs them."""
        if is_game_id(game_id):
            for game in [*await self._read(lambda column: column == game_id, derived=True)]:
                return game
        raise UnknownGame(game_id)

    async def spans(self) -> AsyncIterator[Span]:
        """Divide all games, unlisted ones too, into pages."""
        span = await self._span_after("")
        yield span
        while span.last is not None:
            span = await self._span_after(span.last)
            yield span

    async def read(self, span: Span, *, derived: bool = True) -> Iterator[StoredGame]:
        return await self._read(span.holds, derived=derived)

    async def scan(self, *, derived: bool = True) -> AsyncIterator[Iterator[StoredGame]]:
        """Yield every game, a page at a time. No snapshot outlives its page."""
        async for span in self.spans():
            yield await self.read(span, derived=derived)

    async def games(self, query: GameQuery) -> GamePage:
        async with self.database.reading() as connection:
            return await list_games(connection, query)

    async def count(self) -> int:
        async with self.database.reading() as connection:
            return await connection.scalar(select(func.count()).select_from(schema.games)) or 0

    async def unfinished(self) -> list[str]:
        games = schema.games.c
        async with self.database.reading() as connection:
            return list(
                await connection.scalars(select(games.game).where(games.ended_at.is_(None)))
            )

    async def touch(self) -> None:
        """Make a write that changes nothing, to learn whether the database takes writes."""
        async with self.database.writer() as writer:
            await writer.driver.execute("UPDATE alembic_version SET version_num = version_num")

    async def key_warning(self, signer: Signer) -> str | None:
        """Say so if the last game that ended here was sealed with another key."""
        games, seals = schema.games.c, schema.seals.c
        key = select(seals.key).where(seals.game == games.game, not_(seals.imported))
        latest = select(key.scalar_subquery()).where(games.ended_at > "", key.exists())
        async with self.database.reading() as connection:
            last_key = await connection.scalar(latest.order_by(games.ended_at.desc()).limit(1))
        if last_key in (None, signer.public_key):
            return None
        return (
            f"the signing key was lost or replaced: the last game here was sealed by {last_key}, "
            f"and new games will be sealed by {signer.public_key}. "
            "Older games still verify under the key that sealed them."
        )

    async def write_derived(self, writer: WriteConnection, listings: Sequence[Derived]) -> None:
        games = [listing.game for listing in listings if listing.game]
        players = [row for listing in listings for row in listing.players]
        await self.database.insert(writer, schema.games, games)
        await self.database.insert(writer, schema.players, players)

    async def _span_after(self, after: str) -> Span:
        (span,) = await self.database.in_bulk(lambda connection: [next_span(connection, after)])
        return span

    async def _read(self, wanted: Selection, *, derived: bool) -> Iterator[StoredGame]:
        database = self.database
        return await database.in_bulk(lambda at: read_games(at, database, wanted, derived=derived))

    async def _write(self, writer: WriteConnection, changes: Sequence[StoredGame]) -> set[str]:
        database = self.database
        lost = await database.append(writer, [game.raw for game in changes])
        seals, secrets, listings, outdated = [], [], [], []
        for game in changes:
            raw = game.raw
            if raw.game_id in lost:
                continue
            if raw.seal:
                seals.append((raw.game_id, raw.seal.key, raw.seal.signature, raw.imported))
            secrets += [(raw.game_id, seq, value) for seq, value in game.secrets.items()]
            if game.derived:
                listings.append(game.derived)
                if raw.rows[0][0] > 1:
                    outdated.append(raw.game_id)
        await database.insert(writer, schema.seals, seals)
        await database.insert(writer, schema.secrets, secrets)
        for removal in _REMOVE_DERIVED if outdated else ():
            await writer.connection.execute(removal, {"ids": outdated})
        await self.write_derived(writer, listings)
        return lost
