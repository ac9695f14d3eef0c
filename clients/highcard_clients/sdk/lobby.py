"""The list of unfinished games, kept up to date."""

from collections.abc import AsyncIterator
from contextlib import suppress

from highcard.protocol import messages as p
from highcard.protocol.summary import Summary
from highcard_clients.sdk.channel import Channel, Dropped
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.signal import Signal


class Lobby:
    def __init__(self, connection: Connection) -> None:
        self.changed = Signal()
        self._connection = connection
        self._games: list[Summary] = []
        self._subscribed_on: Channel | None = None

    def show(self, games: list[Summary]) -> None:
        self._games = games
        self.changed.fire()

    async def follow(self) -> AsyncIterator[list[Summary]]:
        while True:
            channel = await self._connection.channel()
            if channel is not self._subscribed_on:
                with suppress(Dropped):
                    await self._subscribe(channel)
            while True:
                count, was_open = self.changed.count, channel.is_open
                yield self._games
                if not was_open:
                    break
                await self.changed.after(count)

    async def _subscribe(self, channel: Channel) -> None:
        before = self._games
        page = await channel.call(p.Lobby(0), p.Page)
        self._subscribed_on = channel
        # A push that came right behind the reply is newer than it.
        if self._games is before:
            self.show(page.games)
