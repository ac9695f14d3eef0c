"""The records of a database, which is only ever read."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Final

from msgspec.structs import asdict

from highcard.errors import CorruptGame, HighcardError, UnknownGame, Withdrawn
from highcard.game.commands import ANY, CLASSIC
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.entries import GameSealed, Sealing, listed_id
from highcard.ledger.proofs import Proof
from highcard.protocol.feed import FeedEvent, FeedQuery
from highcard.protocol.players import Leaderboard, Profile
from highcard.protocol.summary import ListOrder, StatusFilter, Summary, summarize
from highcard.rulesets.formats import read_game
from highcard.services.database_ledger import DatabaseLedger
from highcard.services.scratch import Scratch
from highcard.services.source import (
    Batch,
    Kind,
    Library,
    Record,
    Selection,
    Signed,
    View,
    Withdrawal,
    WithdrawnSummary,
)
from highcard.store.auditing import check_derived, kept_beside
from highcard.store.database import NoDatabase
from highcard.store.ledger.feed import feed_page
from highcard.store.ledger.proving import inclusion_of
from highcard.store.ledger.reading import entry_pages, ledger_status
from highcard.store.ledger.signed_heads import SignedHeads
from highcard.store.list_rows import derive_tournament
from highcard.store.list_statements import RULESETS
from highcard.store.listing import GameQuery
from highcard.store.opening import open_store
from highcard.store.paging import STATUSES, cursor_at, place_of
from highcard.store.players import profiles
from highcard.store.reading import Span, hidden_ids
from highcard.store.store import Store
from highcard.store.stored import StoredStream
from highcard.store.tournaments import TournamentQuery, fetch_view, list_tournaments
from highcard.streams.finding import find_record
from highcard.streams.signing import Signer
from highcard.system.keyfile import load_signer
from highcard.tournaments.log import read_tournament
from highcard.tournaments.view import TournamentSummary, TournamentView, view_of

_GAMES_AT_ONCE: Final = 64
_SPANS_A_BATCH: Final = 4
_FEED_POLL_SECONDS: Final = 0.5


@asynccontextmanager
async def open_database(
    db: str | None, key_file: Path | None = None
) -> AsyncIterator["DatabaseSource"]:
    async with open_store(db) as store:
        yield DatabaseSource(store, key_file)


async def game_in(db: str | None, game_id: str) -> View | None:
    """Return a game if there is a database, and it holds that game."""
    with suppress(NoDatabase, UnknownGame):
        async with open_database(db) as database:
            return await database.view(game_id)
    return None


async def key_warning(db: str | None, signer: Signer) -> str | None:
    """Say so if there is a database, and another key sealed its last game."""
    with suppress(NoDatabase):
        async with open_store(db) as store:
            return await store.key_warning(signer)
    return None


class DatabaseSource(Library):
    def __init__(self, store: Store, key_file: Path | None = None) -> None:
        """`key_file` signs its checkpoints."""
        self._store = store
        self._key_file = key_file
        self._hidden: list[WithdrawnSummary] | None = None

    async def find(self, text: str, kind: Kind = "game") -> str:
        async def search(prefix: str | None, limit: int) -> list[str]:
            if kind == "tournament":
                page = await list_tournaments(
                    self._store, TournamentQuery(None, prefix, limit, ruleset=ANY)
                )
                return [summary.id for summary in page.tournaments]
            order: ListOrder = "created" if prefix else "ended"
            query = GameQuery(prefix=prefix, order=order, limit=limit, ruleset=ANY)
            games, _ = await self._store.games(query)
            hidden = await self._hidden_games() if prefix else ()
            return [one.id for one in (*games, *hidden) if one.id.startswith(prefix or "")][:limit]

        return await find_record(text, search, self._store.database.name, kind)

    async def fetch(self, record_id: str, kind: Kind = "game") -> Record:
        try:
            return _record(await self._store.stored(record_id, kind))
        except Withdrawn:
            if await self.shows_withdrawn():
                for stored in list(await self._store.read(Span.around(record_id), kind)):
                    return _record(stored)
            raise

    async def shows_withdrawn(self) -> bool:
        return bool((await ledger_status(self._store)).mirror_of)

    async def view(self, game_id: str) -> View:
        with suppress(Withdrawn):
            # Quicker than `fetch`, which reads the derived rows too.
            return Record((await self._store.history(game_id)).raw).view()
        return await super().view(game_id)

    async def fetch_games(self, ids: Sequence[str]) -> AsyncIterator[Record | Withdrawal]:
        for batch in _in_batches(iter(ids)):
            games = await self._store.fetch(batch, hidden=True)
            withdrawn = await self._store.withdrawn(batch)
            for game_id in batch:
                if game_id in games:
                    yield Record(games[game_id].raw, withdrawn=withdrawn.get(game_id))
                elif game_id in withdrawn:
                    yield Withdrawal(game_id, withdrawn[game_id])

    async def count(self) -> int:
        return await self._store.count()

    async def scan_games(self) -> AsyncIterator[Batch]:
        spans: list[Span] = []
        async for span in self._store.spans():
            spans.append(span)
            if len(spans) == _SPANS_A_BATCH or span.last is None:
                yield _Spans(self._store.database.location, spans, self._store)
                spans = []

    async def scan_tournaments(self) -> AsyncIterator[Record]:
        async for page in self._store.scan("tournament"):
            for stored in list(page):
                yield _record(stored)

    async def ledger(self) -> DatabaseLedger:
        return await DatabaseLedger.read(self._store)

    async def games(
        self, status: StatusFilter | None, chosen: Selection, limit: int, cursor: str | None
    ) -> tuple[Sequence[Summary], str | None]:
        query = GameQuery(status, limit=limit, cursor=cursor, **chosen._asdict())
        games, after = await self._store.games(query)
        hidden = [
            one
            for one in await self._hidden_games()
            if one.status in STATUSES[status]
            and chosen.admits(one)
            and _place(one) < place_of(cursor)
            and (after is None or _place(one) > place_of(after))
        ]
        games = sorted([*games, *hidden], key=_place, reverse=True)
        return games[:limit], cursor_at(_place(games[limit - 1])) if games[limit:] else after

    async def feed(self, query: FeedQuery) -> AsyncGenerator[FeedEvent]:
        cursor = query.after
        while True:
            await self._store.read_masks()
            page = await feed_page(self._store, cursor)
            for event in page.events(query):
                yield event
            cursor = page.cursor
            if page.is_last:
                await asyncio.sleep(_FEED_POLL_SECONDS)

    async def rulesets(self) -> Collection[str]:
        return await self._store.database.read(lambda at: at.scalars(RULESETS).all())

    async def tournaments(
        self, status: StatusFilter | None, ruleset: str, limit: int, cursor: str | None
    ) -> tuple[Sequence[TournamentSummary], str | None]:
        query = TournamentQuery(status, None, limit, cursor, ruleset)
        return await list_tournaments(self._store, query)

    async def tournament(self, tournament_id: str) -> TournamentView:
        with suppress(Withdrawn):
            return await fetch_view(self._store, tournament_id)
        return view_of(read_tournament((await self.fetch(tournament_id, "tournament")).raw), {})

    async def leaderboard(self, ruleset: str = CLASSIC) -> Leaderboard:
        return await profiles.leaderboard(self._store, ruleset)

    async def profile(self, name: str, ruleset: str = CLASSIC) -> Profile:
        return await profiles.profile(self._store, name, ruleset)

    async def published(self, chosen: Selection) -> AsyncIterator[Record | Withdrawal]:
        with Scratch[None]() as wanted:
            query = GameQuery("ended", order="ended", limit=500, **chosen._asdict())
            while True:
                games, cursor = await self._store.games(query)
                for summary in games:
                    wanted[summary.id] = None
                if cursor is None:
                    break
                query = query._replace(cursor=cursor)
            async for page in entry_pages(self._store):
                kinds: dict[str, Kind] = {
                    record_id: "game" if isinstance(entry, GameSealed) else "tournament"
                    for _, entry in page
                    if isinstance(entry, Sealing) and (record_id := listed_id(entry))
                }
                withdrawn = await self._store.withdrawn(kinds)
                due = (
                    one
                    for one, kind in kinds.items()
                    if wanted.discard(one) or kind == "tournament" or one in withdrawn
                )
                async for record in self._read(due):
                    yield record
            # What is not entered yet goes in the order in which it ended.
            async for record in self._read((one for one, _ in wanted.items(last_first=True))):
                yield record

    async def checkpoint(self) -> Signed:
        checkpoint, warnings = await self._checkpoint()
        return Signed(checkpoint.text, warnings)

    async def proof(self, text: str) -> Signed:
        game_id = await self.find(text)
        checkpoint, warnings = await self._checkpoint()
        even_withdrawn = await self.shows_withdrawn()
        reading = partial(
            inclusion_of, game_id, head=checkpoint.head, even_withdrawn=even_withdrawn
        )
        if not (inclusion := await self._store.database.read(reading)):
            raise HighcardError(
                f"game {game_id} is not entered yet; run a server, or: highcard db upgrade"
            )
        return Signed(Proof(*inclusion, checkpoint).text, warnings)

    async def _checkpoint(self) -> tuple[Checkpoint, list[str]]:
        """Sign the head, or give what the server of a mirror signed."""
        store, status = self._store, await ledger_status(self._store)
        if status.mirror_of and not status.held_checkpoint:
            name = store.database.name
            raise HighcardError(f"{name} is not whole yet; run `highcard mirror` again")
        if status.mirror_of and status.held_checkpoint:
            return Checkpoint.parse(status.held_checkpoint), []
        signer, heads = load_signer(self._key_file), SignedHeads(store)
        checkpoint = await heads.sign(signer)
        return checkpoint, [*filter(None, (await store.key_warning(signer), heads.trouble))]

    async def _hidden_games(self) -> Sequence[WithdrawnSummary]:
        """Return those that a mirror holds. They have no rows in its lists, as on its server."""
        if self._hidden is None:
            self._hidden = []
            ids = (
                await self._store.database.read(hidden_ids) if await self.shows_withdrawn() else []
            )
            async for game in self.fetch_games(ids):
                if isinstance(game, Record):
                    fields = asdict(summarize(read_game(game.raw)))
                    self._hidden.append(WithdrawnSummary(**fields, withdrawn="hidden"))
        return self._hidden

    async def _read(self, ids: Iterator[str]) -> AsyncIterator[Record | Withdrawal]:
        for batch in _in_batches(ids):
            games = await self._store.fetch(batch, None, hidden=await self.shows_withdrawn())
            withdrawn = await self._store.withdrawn(batch)
            for record_id in batch:
                if (game := games.get(record_id)) and game.raw.seal:
                    yield Record(game.raw, game.kind, withdrawn=withdrawn.get(record_id))
                elif record_id in withdrawn:
                    yield Withdrawal(record_id, withdrawn[record_id])
                else:
                    raise CorruptGame(record_id, "its events or its seal are missing")


class _Spans:
    def __init__(self, db: str | None, spans: Sequence[Span], store: Store | None = None) -> None:
        self._db = db
        self._spans = spans
        self._store = store

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the database for itself."""
        return _Spans, (self._db, self._spans)

    async def records(self) -> Iterable[Record]:
        if self._store:
            return await self._read(self._store)
        async with open_store(self._db) as store:
            return await self._read(store)

    async def _read(self, store: Store) -> list[Record]:
        return [_record(stored) for span in self._spans for stored in await store.read(span)]


def _record(stored: StoredStream) -> Record:
    if stored.kind == "game":
        return Record(stored.raw, withdrawn=stored.withdrawn, beside=kept_beside(stored))
    return Record(
        stored.raw,
        stored.kind,
        withdrawn=stored.withdrawn,
        check_derived=lambda tournament: check_derived(stored, derive_tournament(tournament)),
    )


def _place(game: Summary) -> tuple[str, str]:
    return game.created_at, game.id


def _in_batches(ids: Iterator[str]) -> Iterator[list[str]]:
    while batch := list(islice(ids, _GAMES_AT_ONCE)):
        yield batch
