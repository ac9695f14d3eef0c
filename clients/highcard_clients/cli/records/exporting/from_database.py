"""Reading ended records out of a database."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager
from itertools import islice
from typing import Final

from highcard.errors import CorruptGame
from highcard.ledger.entries import GameSealed, Sealing, listed_id
from highcard.store.ledger.reading import entry_pages
from highcard.store.listing import GameQuery
from highcard.store.store import Store
from highcard.store.tournaments.exporting import export
from highcard.store.tournaments.reading import fetch_sealed
from highcard.streams.log import Log, RawLog, read_game
from highcard_clients.cli.records.scratch import Scratch
from highcard_clients.cli.records.selection import Selection
from highcard_clients.cli.records.source import Records

_GAMES_AT_ONCE: Final = 64


class DatabaseExporter:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def tournament(self, text: str) -> AsyncIterator[bytes]:
        # It brings in the whole SDK.
        from highcard_clients.cli.tournaments.in_database import StoredTournaments

        async for lines in export(self._store, await StoredTournaments(self._store).find(text)):
            yield lines

    @asynccontextmanager
    async def ended(self, chosen: Selection) -> AsyncIterator[Records]:
        with Scratch[None]() as wanted:
            query = GameQuery("ended", order="ended", limit=500, **chosen._asdict())
            while True:
                games, cursor = await self._store.games(query)
                for summary in games:
                    wanted[summary.id] = None
                if cursor is None:
                    break
                query = query._replace(cursor=cursor)
            async with aclosing(self._records(wanted)) as records:
                yield Records(len(wanted), records)

    async def _records(self, wanted: Scratch[None]) -> AsyncGenerator[Log | RawLog | None]:
        store = self._store
        if store.is_current:
            async for page in entry_pages(store):
                sealed = [entry for _, entry in page if isinstance(entry, Sealing)]
                listed = [
                    (listed_id(entry) or "", isinstance(entry, GameSealed)) for entry in sealed
                ]
                due = (one for one, is_game in listed if (wanted.discard(one) if is_game else one))
                tournaments = {one for one, is_game in listed if not is_game}
                for ids in _in_batches(due):
                    async for record in self._read(ids, tournaments):
                        yield record
        # What is not entered yet, or all that release 0.1.0 stored, goes in the order it ended.
        for ids in _in_batches(game_id for game_id, _ in wanted.items(last_first=True)):
            async for record in self._read(ids, set()):
                yield record

    async def _read(
        self, ids: Sequence[str], tournaments: set[str]
    ) -> AsyncIterator[Log | RawLog | None]:
        games = await self._store.fetch(ids)
        withdrawn = await self._store.withdrawn(set(ids) - games.keys())
        for record_id in ids:
            if record_id in withdrawn:
                continue
            if record_id in tournaments:
                for raw in (await fetch_sealed(self._store, [record_id])).values():
                    yield raw
            elif (game := games.get(record_id)) and game.raw.seal:
                yield read_game(game.raw)
            else:
                raise CorruptGame(record_id, "its events or its seal are missing")


def _in_batches(ids: Iterator[str]) -> Iterator[list[str]]:
    while batch := list(islice(ids, _GAMES_AT_ONCE)):
        yield batch
