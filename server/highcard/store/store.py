"""The event store, for every kind of stream: appends, and every way of reading back."""

from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Final, Self

from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, delete, exists, func, not_, select, text

from highcard.errors import Refusal, Withdrawn
from highcard.game.state import GameLog
from highcard.ledger.entries import RecordRestored, ref
from highcard.protocol.masks import Masks
from highcard.protocol.summary import Summary
from highcard.rulesets.formats import read_game
from highcard.store import list_rows, schema
from highcard.store.database import ALL, Conflict, Database, WriteConnection
from highcard.store.ledger_queue import queue_entries
from highcard.store.listing import GamePage, GameQuery, list_games, summary_of
from highcard.store.projection_states import require_whole
from highcard.store.reading import Span, next_span, read_kinds, read_span, read_withdrawals
from highcard.store.stored import KINDS, KindName, StoredStream
from highcard.streams.log import RawLog
from highcard.streams.signing import Signer
from highcard.streams.stream import is_game_id
from highcard.system.clock import timestamp

_ADDED_AT_ONCE: Final = 64

_games, _seals, _marks = schema.games.c, schema.seals.c, schema.withdrawals.c
_kinds: Final = schema.stream_kinds.c
# Built once: a statement is a reference cycle, which a server would keep until it next collects.
UNFINISHED_GAMES: Final = select(_games.game).where(_games.ended_at.is_(None))
_SHOWN: Final = select(func.count()).select_from(schema.games)
_HIDDEN: Final = select(func.count()).where(
    _marks.reason == "hidden",
    exists().where(_seals.game == _marks.id),
    ~exists().where(_kinds.game == _marks.id),
)
_OWN_KEY: Final = select(_seals.key).where(_seals.game == _games.game, not_(_seals.imported))
_LAST_KEY: Final = (
    select(_OWN_KEY.scalar_subquery())
    .where(_games.ended_at > "", _OWN_KEY.exists())
    .order_by(_games.ended_at.desc())
    .limit(1)
)
_AMONG_PRUNED: Final = _marks.id.in_(bindparam("ids", expanding=True)) & (_marks.reason == "pruned")
_PRUNED: Final = select(_marks.id, _marks.head, _marks.imported).where(_AMONG_PRUNED)
_UNMARK: Final = delete(schema.withdrawals).where(_AMONG_PRUNED)
_MASKS: Final = text(
    "SELECT kind, subject FROM masks UNION SELECT 'name', name FROM blocked_skeletons"
)


class Store:
    """Whatever takes a `kind` passes over streams of other kinds. None stands for every kind."""

    def __init__(self, database: Database) -> None:
        self.database = database
        # As they were when it was opened. A server reads them again when an operator acts.
        self.masks = Masks()
        # True of a reader's copy of a database that has none yet: the copy's must not be signed.
        self.lacks_ledger = False

    async def add(self, logs: Iterable[GameLog]) -> None:
        """Store new games, or pruned ones again, all or none. Raise Conflict if an id is taken."""
        async with self.database.writing() as writer:
            await self.add_within(writer, logs)

    async def add_within(self, writer: WriteConnection, logs: Iterable[GameLog]) -> None:
        """The same in the caller's transaction. Only a few games are in memory at a time."""
        remaining = iter(logs)
        while batch := list(islice(remaining, _ADDED_AT_ONCE)):
            games = [StoredStream.of(log) for log in await _take_back_pruned(writer, batch)]
            if lost := await self.write(writer, games):
                raise Conflict(f"the database already holds a game {min(lost)}")

    async def append(self, changes: Sequence[StoredStream]) -> set[str]:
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

    async def write(self, writer: WriteConnection, changes: Sequence[StoredStream]) -> set[str]:
        """The same in the caller's transaction, which a lost race may also fail with Conflict."""
        return await self.database.append(writer, changes) if changes else set()

    async def tails(self, heads: Mapping[str, int]) -> dict[str, StoredStream]:
        """Return what follows each game's seq. A game with nothing new is left out."""
        return {game.raw.id: game for game in await self.database.tails(heads)}

    async def fetch(
        self, ids: Iterable[str], kind: KindName | None = "game", *, hidden: bool = False
    ) -> dict[str, StoredStream]:
        """Return those of these streams that have events, without their derived rows."""
        wanted = list(filter(is_game_id, ids))

        def read(connection: Connection) -> dict[str, StoredStream]:
            withdrawn = () if hidden else read_withdrawals(connection, wanted)
            starts = {one: 0 for one in wanted if one not in withdrawn}
            return self._logs(connection, starts, kind, ALL)

        return await self.database.read(read)

    async def page(self, stream_id: str, kind: KindName, after: int, most: int) -> StoredStream:
        """Return the events after a seq, withdrawn or not. Only the last page has the seal."""
        starts = {stream_id: after} if is_game_id(stream_id) else {}
        found = await self.database.read(lambda at: self._logs(at, starts, kind, most + 1))
        stream = found.get(stream_id) or StoredStream(RawLog(stream_id, []), kind=kind)
        if len(stream.raw.rows) <= most:
            return stream
        return replace(stream, raw=RawLog(stream_id, stream.raw.rows[:most]))

    async def withdrawn(self, ids: Iterable[str]) -> dict[str, str]:
        """Return why each of these games and tournaments was withdrawn, if it was."""
        return await self.database.read(partial(read_withdrawals, ids=[*filter(is_game_id, ids)]))

    async def pruned_heads(self, ids: Iterable[str]) -> dict[str, bytes | None]:
        """Return the last hash of each of these games that was pruned."""
        rows = await self.database.read(lambda at: at.execute(_PRUNED, {"ids": list(ids)}).all())
        return {row.id: row.head for row in rows}

    async def refuse_withdrawn(self, stream_id: str, kind: KindName | None) -> None:
        for reason in (await self.withdrawn([stream_id])).values():
            raise Withdrawn(f"{kind or 'game'} {stream_id}", reason)

    async def absence(self, stream_id: str, kind: KindName | None = "game") -> Refusal:
        """Return the refusal for a stream that `fetch` left out."""
        for reason in (await self.withdrawn([stream_id])).values():
            return Withdrawn(f"{kind or 'game'} {stream_id}", reason)
        return KINDS[kind or "game"].unknown(stream_id)

    async def history(self, stream_id: str, kind: KindName | None = "game") -> StoredStream:
        for stream in (await self.fetch([stream_id], kind)).values():
            return stream
        raise await self.absence(stream_id, kind)

    async def log(self, game_id: str) -> GameLog:
        return read_game((await self.history(game_id)).raw)

    async def stored(self, stream_id: str, kind: KindName | None = "game") -> StoredStream:
        """Return every row that names a stream, as an audit needs them."""
        if is_game_id(stream_id):
            for stream in [*await self.read(Span.around(stream_id), kind)]:
                if stream.raw.id == stream_id and not stream.withdrawn:
                    return stream
        raise await self.absence(stream_id, kind)

    async def spans(self) -> AsyncIterator[Span]:
        """Divide all streams, unlisted and hidden ones too, into pages."""
        after: str | None = ""
        while after is not None:
            span = await self.database.read(partial(next_span, after=after))
            yield span
            after = span.last

    async def read(
        self, span: Span, kind: KindName | None = "game", *, derived: bool = True
    ) -> Iterator[StoredStream]:
        database = self.database
        return await database.in_bulk(
            lambda at: read_span(at, database, span, kind, derived=derived)
        )

    async def scan(
        self, kind: KindName | None = "game", *, derived: bool = True
    ) -> AsyncIterator[Iterator[StoredStream]]:
        """Yield every stream, a page at a time. No snapshot outlives its page."""
        if kind in (None, "game"):
            async for span in self.spans():
                yield await self.read(span, kind, derived=derived)
            return
        # The other kinds are few and long, and lie far apart among the games.
        ids = select(_kinds.game).where(_kinds.kind == kind).order_by(_kinds.game)
        for stream_id in await self.database.read(lambda at: at.scalars(ids).all()):
            yield await self.read(Span.around(stream_id), kind, derived=derived)

    async def games(self, query: GameQuery) -> GamePage:
        def read(connection: Connection) -> GamePage:
            self.require_whole_lists(connection)
            games, cursor = list_games(connection, query._replace(player=player, opponent=other))
            return GamePage(self.masks.over(games), cursor)

        player, other = (one and self.masks.behind(one) for one in (query.player, query.opponent))
        return await self.database.read(read)

    async def summary(self, game_id: str) -> Summary | None:
        """Return what lists show of a game, an unlisted one too. If None, ask for its log."""
        if not is_game_id(game_id):
            return None
        return self.masks.over(await self.database.read(partial(summary_of, game_id=game_id)))

    async def read_masks(self) -> Self:
        """A blocked name is masked too."""
        rows = await self.database.read(lambda connection: connection.execute(_MASKS).all())
        names, titles = ([one for its, one in rows if its == kind] for kind in ("name", "title"))
        self.masks = Masks(names, titles)
        return self

    async def count(self) -> int:
        """Count the games that are here, unlisted and hidden ones too."""
        counts = _SHOWN, _HIDDEN
        return await self.database.read(lambda at: sum(at.scalar(count) or 0 for count in counts))

    async def unfinished(self) -> list[str]:
        def read(connection: Connection) -> list[str]:
            self.require_whole_lists(connection)
            return list(connection.scalars(UNFINISHED_GAMES))

        return await self.database.read(read)

    async def exposed(self) -> list[str]:
        """Return the unfinished games whose decks may be known, since a restore."""
        exposed = UNFINISHED_GAMES.where(_games.game.in_(select(schema.exposed_games.c.game)))
        return await self.database.read(lambda connection: list(connection.scalars(exposed)))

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
        """Call this in any snapshot that takes the lists to hold every stream."""
        require_whole(connection, list_rows.NAME)

    def _logs(
        self, connection: Connection, starts: Mapping[str, int], kind: KindName | None, most: int
    ) -> dict[str, StoredStream]:
        kinds = read_kinds(connection, starts)
        starts = {one: seq for one, seq in starts.items() if kind in (None, kinds[one])}
        return {
            stream.raw.id: replace(stream, kind=kinds[stream.raw.id])
            for stream in self.database.logs(connection, starts, most)
        }


async def _take_back_pruned(writer: WriteConnection, logs: Sequence[GameLog]) -> Sequence[GameLog]:
    """Restore those of these games that were pruned, and return all as they are to be stored.

    A game comes back as its entry in the ledger has it: one that was played here is no import.
    """
    by_id = {log.state.id: log for log in logs}
    pruned = (await writer.connection.execute(_PRUNED, {"ids": list(by_id)})).all()
    if not pruned:
        return logs
    for game_id, head, imported in pruned:
        if head != by_id[game_id].entries[-1].hash:
            raise Conflict(f"a different game with the id {game_id} was pruned from this database")
        by_id[game_id] = replace(by_id[game_id], imported=imported)
    await writer.connection.execute(_UNMARK, {"ids": list(by_id)})
    await queue_entries(writer, [RecordRestored(timestamp(), ref(row.id)) for row in pruned])
    return list(by_id.values())
