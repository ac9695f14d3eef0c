"""The event store: appends, and every way of reading back."""

from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Final

from sqlalchemy import Connection, exists, func, not_, select

from highcard.errors import Refusal, UnknownGame, Withdrawn
from highcard.protocol.summary import Summary
from highcard.store import schema
from highcard.store.database import Conflict, Database, WriteConnection
from highcard.store.listing import GamePage, GameQuery, list_games, summary_of
from highcard.store.projections import game_list
from highcard.store.projections.states import incomplete, require_whole
from highcard.store.reading import Span, next_span, read_span, read_withdrawals
from highcard.store.returning import take_back_pruned
from highcard.store.stored import StoredGame
from highcard.streams.log import Log, read_game
from highcard.streams.recorder import is_game_id
from highcard.streams.signing import Signer

_ADDED_AT_ONCE: Final = 64

_games, _seals, _marks = schema.games.c, schema.seals.c, schema.withdrawals.c
# Built once: a statement is a reference cycle, which a server would keep until it next collects.
_UNFINISHED: Final = select(_games.game).where(_games.ended_at.is_(None))
_SHOWN: Final = select(func.count()).select_from(schema.games)
_HIDDEN: Final = select(func.count()).where(
    _marks.reason == "hidden", exists().where(_seals.game == _marks.id)
)
_OWN_KEY: Final = select(_seals.key).where(_seals.game == _games.game, not_(_seals.imported))
_LAST_KEY: Final = (
    select(_OWN_KEY.scalar_subquery())
    .where(_games.ended_at > "", _OWN_KEY.exists())
    .order_by(_games.ended_at.desc())
    .limit(1)
)
# Release 0.1.0 keeps no position, but it too rebuilds in the order of the ids.
_LAST_ID: Final = select(func.max(schema.events.c.game)).scalar_subquery()
_LACKS_LAST_GAME: Final = select(_LAST_ID.is_not(None) & ~exists().where(_games.game == _LAST_ID))


class Store:
    def __init__(self, database: Database, *, is_current: bool = True) -> None:
        self.database = database
        # False for a reader of release 0.1.0's schema, which has none of the later tables.
        self.is_current = is_current

    async def add(self, logs: Iterable[Log]) -> None:
        """Store new games, or pruned ones again, all or none. Raise Conflict if an id is taken."""
        async with self.database.writing() as writer:
            await self.add_within(writer, logs)

    async def add_within(self, writer: WriteConnection, logs: Iterable[Log]) -> None:
        """The same in the caller's transaction. Only a few games are in memory at a time."""
        remaining = iter(logs)
        while batch := list(islice(remaining, _ADDED_AT_ONCE)):
            games = [StoredGame.of(log) for log in await take_back_pruned(writer, batch)]
            if lost := await self.write(writer, games):
                raise Conflict(f"the database already holds a game {min(lost)}")

    async def append(self, changes: Sequence[StoredGame]) -> set[str]:
        """Store many games' next events in one commit.

        Return the games of which nothing was stored, because their events did not follow on.
        """
        try:
            return await self.database.commit(changes)
        except Conflict:
            if len(changes) == 1:
                return {changes[0].raw.id}
        half = len(changes) // 2
        return await self.append(changes[:half]) | await self.append(changes[half:])

    async def write(self, writer: WriteConnection, changes: Sequence[StoredGame]) -> set[str]:
        """The same in the caller's transaction, which a lost race may also fail with Conflict."""
        return await self.database.append(writer, changes) if changes else set()

    async def tails(self, heads: Mapping[str, int]) -> dict[str, StoredGame]:
        """Return what follows each game's seq. A game with nothing new is left out."""
        return {game.raw.id: game for game in await self.database.tails(heads)}

    async def fetch(self, ids: Iterable[str], *, hidden: bool = False) -> dict[str, StoredGame]:
        """Return those of these games that have events, without their derived rows."""
        wanted = list(filter(is_game_id, ids))

        def read(connection: Connection) -> dict[str, StoredGame]:
            withdrawn = () if hidden else self._withdrawn(connection, wanted)
            starts = {game_id: 0 for game_id in wanted if game_id not in withdrawn}
            return {game.raw.id: game for game in self.database.logs(connection, starts)}

        return await self.database.read(read)

    async def withdrawn(self, ids: Iterable[str]) -> dict[str, str]:
        """Return why each of these games and tournaments was withdrawn, if it was."""
        return await self.database.read(partial(self._withdrawn, ids=[*filter(is_game_id, ids)]))

    async def absence(self, game_id: str) -> Refusal:
        """Return the refusal for a game that `fetch` left out."""
        for reason in (await self.withdrawn([game_id])).values():
            return Withdrawn(f"game {game_id}", reason)
        return UnknownGame(game_id)

    async def history(self, game_id: str) -> StoredGame:
        for game in (await self.fetch([game_id])).values():
            return game
        raise await self.absence(game_id)

    async def log(self, game_id: str) -> Log:
        return read_game((await self.history(game_id)).raw)

    async def stored(self, game_id: str) -> StoredGame:
        """Return every row that names a game, as an audit needs them."""
        for game in [*await self.read(Span.around(game_id))] if is_game_id(game_id) else ():
            if game.raw.id == game_id and not game.withdrawn:
                return game
        raise await self.absence(game_id)

    async def spans(self) -> AsyncIterator[Span]:
        """Divide all games, unlisted and hidden ones too, into pages."""
        after: str | None = ""
        while after is not None:
            span = await self.database.read(partial(next_span, after=after))
            yield span
            after = span.last

    async def read(self, span: Span, *, derived: bool = True) -> Iterator[StoredGame]:
        database, is_current = self.database, self.is_current
        return await database.in_bulk(
            lambda at: read_span(at, database, span, derived=derived, is_current=is_current)
        )

    async def scan(self, *, derived: bool = True) -> AsyncIterator[Iterator[StoredGame]]:
        """Yield every game, a page at a time. No snapshot outlives its page."""
        async for span in self.spans():
            yield await self.read(span, derived=derived)

    async def games(self, query: GameQuery) -> GamePage:
        def read(connection: Connection) -> GamePage:
            self.require_whole_lists(connection)
            return list_games(connection, query, is_current=self.is_current)

        return await self.database.read(read)

    async def summary(self, game_id: str) -> Summary | None:
        """Return what lists show of a game, an unlisted one too. If None, ask for its log."""
        if not is_game_id(game_id):
            return None
        return await self.database.read(partial(summary_of, game_id=game_id))

    async def count(self) -> int:
        """Count the games that are here, unlisted and hidden ones too."""
        counts = (_SHOWN, _HIDDEN) if self.is_current else (_SHOWN,)
        return await self.database.read(lambda at: sum(at.scalar(count) or 0 for count in counts))

    async def unfinished(self) -> list[str]:
        def read(connection: Connection) -> list[str]:
            self.require_whole_lists(connection)
            return list(connection.scalars(_UNFINISHED))

        return await self.database.read(read)

    async def touch(self) -> None:
        """Make a write that changes nothing, to learn whether the database takes writes."""
        async with self.database.writer() as writer:
            await writer.driver.execute("UPDATE alembic_version SET version_num = version_num")

    async def last_key(self) -> str | None:
        """Return the key that sealed the last game that ended here."""
        key: str | None = await self.database.read(lambda connection: connection.scalar(_LAST_KEY))
        return key

    async def key_warning(self, signer: Signer) -> str | None:
        last_key = await self.last_key()
        if last_key in (None, signer.public_key):
            return None
        return (
            f"the signing key was lost or replaced: the last game here was sealed by {last_key}, "
            f"and new games will be sealed by {signer.public_key}. "
            "Older games still verify under the key that sealed them."
        )

    def require_whole_lists(self, connection: Connection) -> None:
        """Call this in any snapshot that takes `games` or `players` to hold every game."""
        if self.is_current:
            require_whole(connection, game_list.NAME)
        elif connection.scalar(_LACKS_LAST_GAME):
            raise incomplete(game_list.NAME)

    def _withdrawn(self, connection: Connection, ids: Collection[str]) -> dict[str, str]:
        return read_withdrawals(connection, ids) if self.is_current else {}
