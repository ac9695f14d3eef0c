"""A connection to one server, and all that can be asked of it."""

import asyncio
import logging
import os
import re
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from typing import Self, TypeVar

import msgspec

from highcard.cards.shuffles import ShuffleName
from highcard.errors import HighcardError, Refusal
from highcard.protocol import messages as p
from highcard.protocol.finding import the_one_meant
from highcard.protocol.summary import ListOrder, StatusFilter, Summary
from highcard.record.recorder import is_game_id
from highcard_clients.sdk import tickets
from highcard_clients.sdk.address import DEFAULT_SERVER, Address, locate
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.http import fetch
from highcard_clients.sdk.known_keys import remember_key
from highcard_clients.sdk.lobby import Lobby
from highcard_clients.sdk.seat import Seat
from highcard_clients.sdk.table import Table

TableT = TypeVar("TableT", bound=Table)


class Client:
    """Use it in `async with`. It reconnects by itself, and repeats what went unanswered.

    A request is given up after `patience` seconds. A table is followed until it is closed.
    """

    def __init__(self, address: str | Address | None = None, *, patience: float = 30) -> None:
        address = address or os.environ.get("HIGHCARD_SERVER") or DEFAULT_SERVER
        self.address = Address.parse(address) if isinstance(address, str) else address
        self._connection = Connection(self.address, patience, self._take_push, self._wake)
        self._lobby = Lobby(self._connection)
        self._tables: dict[str, Table] = {}
        self._key: str | None = None
        self.key_warning: str | None = None

    async def __aenter__(self) -> Self:
        await self._connection.open()
        return self

    async def __aexit__(self, *exception: object) -> None:
        for table in list(self._tables.values()):
            await table._stop()
        await self._connection.close()

    @property
    def online(self) -> bool:
        return self._connection.online

    async def create(
        self,
        *,
        seats: int = 2,
        packs: int = 1,
        bots: Sequence[str | tuple[str, str]] = (),
        seed: int | None = None,
        shuffle: ShuffleName | None = None,
        clock: float = 30,
        pace: float = 1,
        unlisted: bool = False,
    ) -> str:
        """Create a table and return its id. Each bot is a strategy, or (strategy, name)."""
        bot_seats = [p.BotSeat(bot) if isinstance(bot, str) else p.BotSeat(*bot) for bot in bots]
        once = secrets.token_urlsafe(16)
        request = p.Create(0, seats, packs, seed, shuffle, bot_seats, clock, pace, unlisted, once)
        return (await self._connection.request(request, p.Created)).game

    async def get(self, game: str) -> Summary:
        return (await self._get(game)).table

    async def find(self, game: str, *, last: ListOrder = "ended") -> Summary:
        """Resolve an id, a unique prefix, a link or `last`, which is the last in this order."""
        game = locate(game, str(self.address))[1].strip().lower()
        if is_game_id(game):
            return await self.get(game)
        if game == "last":
            found = (await self.games(order=last, limit=1)).games
        elif re.fullmatch("[a-z2-7]{1,15}", game):
            found = (await self.games(prefix=game, limit=5)).games
        else:
            found = []
        return await self.get(the_one_meant(game, found, str(self.address)))

    async def games(
        self,
        *,
        status: StatusFilter | None = None,
        player: str | None = None,
        prefix: str | None = None,
        order: ListOrder = "created",
        limit: int = 50,
        cursor: str | None = None,
    ) -> p.Page:
        """Return a page of `games`, newest first, and the `cursor` of the next."""
        request = p.List(0, status, player, prefix, order, limit, cursor)
        return await self._connection.request(request, p.Page)

    def lobby(self) -> AsyncIterator[list[Summary]]:
        """Yield the unfinished games now, and whenever they or `online` change."""
        return self._lobby.follow()

    async def watch(self, game: str) -> Table:
        """Follow a game as a spectator. Return once its history has arrived."""
        await self._get(game)
        await self._unfollow(game)
        return await self._catch_up(Table(self._connection, game))

    async def join(self, game: str, name: str | None = None, *, numbered: bool = False) -> Seat:
        """Take a seat, or resume the one that this user holds under this name.

        With no name, resume any seat that no running program uses, or join as the login name.
        With `numbered`, a name that is in use becomes name-2, name-3 and so on.
        """
        # The commitment is fetched and on disk before the server learns any entropy.
        got = await self._get(game)
        await self._unfollow(game)
        claim = tickets.claim(self.address, got.table, name, numbered=numbered)
        try:
            return await self._catch_up(Seat(self._connection, claim, got.key))
        except Refusal as refusal:
            if refusal.code in ("table_full", "name_taken", "game_over", "bad_request"):
                claim.forget()
            raise

    async def transcript(self, game: str) -> str:
        return (await self._fetch("transcript.txt", game)).decode(errors="replace")

    async def archive(self, game: str) -> bytes:
        return await self._fetch("archive.jsonl", game)

    async def key(self) -> str:
        """Return the server's public signing key, as hex."""
        key = (await self._fetch("key")).decode(errors="replace").strip()
        if not re.fullmatch("[0-9a-f]{64}", key):
            raise HighcardError(f"{self.address}/key is not a public key")
        self._notice_key(key)
        return key

    async def _get(self, game: str) -> p.Got:
        got = await self._connection.request(p.Get(0, game), p.Got)
        # The id goes on to name a file.
        if got.table.id != game or not is_game_id(game):
            raise HighcardError(f"asked for game {game!r}, {self.address} sent {got.table.id!r}")
        self._notice_key(got.key)
        return got

    async def _fetch(self, name: str, game: str | None = None) -> bytes:
        return await fetch(self.address, name, self._connection.patience, game)

    def _notice_key(self, key: str) -> None:
        if key != self._key:
            self._key = key
            if warning := remember_key(self.address, key):
                self.key_warning = warning
                logging.getLogger(__package__).warning("warning: %s", warning)

    async def _unfollow(self, game: str) -> None:
        """A connection follows a game in one way at a time."""
        if earlier := self._tables.get(game):
            await earlier.close()

    async def _catch_up(self, table: TableT) -> TableT:
        self._tables = {game: kept for game, kept in self._tables.items() if not kept._closed}
        self._tables[table.id] = table
        try:
            async with self._connection.deadline():
                await table._until(lambda: table._has_caught_up)
        except (Exception, asyncio.CancelledError):
            await table._stop()
            raise
        return table

    def _take_push(self, push: str, game: str | None, frame: str | bytes) -> None:
        if push == "lobby":
            with suppress(msgspec.DecodeError):
                self._lobby.show(msgspec.json.decode(frame, type=p.LobbyPush).games)
        elif table := self._tables.get(game or ""):
            table._take_push(push, frame)

    def _wake(self) -> None:
        self._lobby.changed.fire()
        for table in self._tables.values():
            table._changed.fire()
