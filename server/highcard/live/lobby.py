"""Lists of games, and the live list that the lobby's followers get."""

import asyncio
from contextlib import suppress
from typing import Final

from highcard.errors import StorageFailed
from highcard.live.frames import frame
from highcard.live.outbox import Outbox
from highcard.live.tables import Tables
from highcard.protocol.messages import LobbyPush
from highcard.protocol.summary import Summary, summarize
from highcard.store.listing import GamePage, GameQuery
from highcard.store.store import Store

_REFRESH_SECONDS: Final = 0.5


class Lobby:
    def __init__(self, store: Store, tables: Tables) -> None:
        self._store = store
        self._tables = tables
        # Each follower, and the push that it last got.
        self._followers: dict[Outbox, bytes] = {}

    async def page(self, query: GameQuery) -> GamePage:
        page = await self._store.games(query)
        return GamePage([self._with_progress(game) for game in page.games], page.cursor)

    async def first_page(self) -> GamePage:
        games, cursor = await self.page(GameQuery(status="unfinished"))
        return GamePage([game for game in games if self._is_on_offer(game)], cursor)

    def follow(self, outbox: Outbox, shown: GamePage) -> None:
        if outbox.is_open:
            self._followers[outbox] = frame(LobbyPush(*shown))

    def unfollow(self, outbox: Outbox) -> None:
        self._followers.pop(outbox, None)

    async def run(self) -> None:
        # Reading the store, and not this server's tables, covers every server on it.
        while True:
            await asyncio.sleep(_REFRESH_SECONDS)
            if self._followers:
                with suppress(StorageFailed):
                    self._push(frame(LobbyPush(*await self.first_page())))

    def _push(self, latest: bytes) -> None:
        for outbox, shown in self._followers.items():
            # Each push replaces the last, so a slow reader can skip some.
            if not outbox.is_backed_up:
                self._followers[outbox] = latest
                if shown != latest:
                    outbox.send(latest)

    def _is_on_offer(self, game: Summary) -> bool:
        """A damaged game can never end, and a rematch's seats are spoken for."""
        table = self._tables.by_id.get(game.id)
        reserved = table and table.is_rematch and game.status == "waiting"
        return not (reserved or game.id in self._tables.damaged)

    def _with_progress(self, stored: Summary) -> Summary:
        table = self._tables.by_id.get(stored.id)
        if table and table.log.game.status == stored.status == "playing":
            return summarize(table.log, live=True)
        return stored
