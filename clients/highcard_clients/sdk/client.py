"""A connection to one server, and all that can be asked of it."""

import asyncio
import logging
import os
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import aclosing, suppress
from datetime import date
from http import HTTPStatus
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import msgspec

from highcard.cards.shuffles import ShuffleName
from highcard.errors import HighcardError, Refusal, UnknownGame
from highcard.game.commands import ANY, CLASSIC, OptionValue
from highcard.game.names import checked_name
from highcard.game.seat_proofs import public_key_of
from highcard.ledger.remote import shown_key
from highcard.protocol import messages as p
from highcard.protocol.feed import FeedEvent, FeedQuery
from highcard.protocol.rulesets import Rulesets, RulesetSummary
from highcard.protocol.summary import ListOrder, StatusFilter, Summary
from highcard.rulesets.formats import parse_archive, read_game
from highcard.rulesets.highcard.review import Review, review
from highcard.streams.finding import find_record
from highcard.streams.stream import is_game_id
from highcard.system.ruleset_files import load_catalog
from highcard_clients.sdk import names
from highcard_clients.sdk.address import DEFAULT_SERVER, Address, locate
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.errors import HttpError
from highcard_clients.sdk.game_follower import GameFollower
from highcard_clients.sdk.known_keys import remember_key
from highcard_clients.sdk.lobby import lobby_of
from highcard_clients.sdk.seat import Seat
from highcard_clients.sdk.seating import take_seat
from highcard_clients.sdk.subscription import Subscription
from highcard_clients.sdk.table import Table
from highcard_clients.sdk.tournaments import Tournaments


class Client:
    """Use it in `async with`. It reconnects by itself, and repeats what went unanswered.

    A request is given up after `patience` seconds. A table is followed until it is closed.
    `ruleset_files` let a seat audit its game against rules that are not installed.
    """

    def __init__(
        self,
        address: str | Address | None = None,
        *,
        patience: float = 30,
        ruleset_files: Sequence[str | Path] = (),
    ) -> None:
        address = address or os.environ.get("HIGHCARD_SERVER") or DEFAULT_SERVER
        self.address = Address.parse(address) if isinstance(address, str) else address
        self.connection = Connection(self.address, patience)
        self.tournaments = Tournaments(self.connection, self.join)
        self.key_warning: str | None = None
        self._lobby: tuple[str, Subscription[list[Summary]]] | None = None
        # By id: the ruleset of each table that this client has created, but for classic ones.
        self._created: dict[str, str] = {}
        self._rulesets = load_catalog(ruleset_files)
        self._key: str | None = None

    async def __aenter__(self) -> Self:
        await self.connection.open()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.connection.close()

    @property
    def online(self) -> bool:
        return self.connection.online

    async def create(
        self,
        *,
        ruleset: str = CLASSIC,
        options: Mapping[str, OptionValue] | None = None,
        seats: int | None = None,
        packs: int = 1,
        bots: Sequence[str | tuple[str, str]] = (),
        seed: int | None = None,
        shuffle: ShuffleName | None = None,
        clock: float = 30,
        pace: float = 1,
        unlisted: bool = False,
        host: str | None = None,
    ) -> str:
        """Create a table and return its id. Each bot is a strategy, or (strategy, name).

        If `host` could not then join under that name, no table is made.
        """
        bot_seats = [p.BotSeat(bot) if isinstance(bot, str) else p.BotSeat(*bot) for bot in bots]
        once = secrets.token_urlsafe(16)
        request = p.Create(0, seats, packs, seed, shuffle, bot_seats, clock, pace, unlisted, once)
        request.ruleset, request.options = ruleset, dict(options or {})
        game = await self._create(request, host)
        if ruleset != CLASSIC:
            self._created[game] = ruleset
        return game

    async def _create(self, request: p.Create, host: str | None) -> str:
        if host is not None:
            request.host = checked_name(host)
            key = names.key_for(self.address, request.host)
            request.host_key = public_key_of(key) if key else None
            # A claim that has lapsed is dropped at the join.
            try:
                return (await self.connection.request(request, p.Created)).game
            except Refusal as error:
                await names.warn_if_lost(self.connection, request.host, error)
                if error.code != "name_not_claimed":
                    raise
            request.host = request.host_key = None
        return (await self.connection.request(request, p.Created)).game

    async def get(self, game: str) -> Summary:
        return (await self._get(game)).table

    async def find(
        self, game: str, *, last: ListOrder = "ended", ruleset: str = CLASSIC
    ) -> Summary:
        """Resolve an id, a unique prefix, a link or `last`, which is the last in this order."""

        async def search(prefix: str | None, limit: int) -> list[str]:
            order = "created" if prefix else last
            page = await self.games(prefix=prefix, order=order, limit=limit, ruleset=ruleset)
            return [summary.id for summary in page.games]

        where = str(self.address)
        return await self.get(await find_record(locate(game, where)[1], search, where))

    async def games(
        self,
        *,
        status: StatusFilter | None = None,
        player: str | None = None,
        prefix: str | None = None,
        order: ListOrder = "created",
        limit: int = 50,
        cursor: str | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        ruleset: str = CLASSIC,
        opponent: str | None = None,
    ) -> p.Page:
        """Return a page of `games`, newest first, and the `cursor` of the next."""
        request = p.List(0, status, player, prefix, order, limit, cursor)
        request.ruleset, request.opponent = ruleset, opponent
        request.since, request.until = (
            when.isoformat() if isinstance(when, date) else when for when in (since, until)
        )
        return await self.connection.request(request, p.Page)

    async def rulesets(self) -> list[RulesetSummary]:
        await self.connection.require("other rulesets")
        listed = await self.connection.get("/api/rulesets")
        try:
            return msgspec.json.decode(listed, type=Rulesets).rulesets
        except msgspec.DecodeError as fault:
            raise HighcardError(f"the server's rulesets cannot be read: {fault}") from None

    async def lobby(self, *, ruleset: str = CLASSIC) -> AsyncIterator[list[Summary]]:
        """Yield the unfinished games now, and whenever they or `online` change."""
        if self._lobby and self._lobby[0] != ruleset:
            await self._lobby[1].stop()
            self._lobby = None
        self._lobby = self._lobby or (ruleset, lobby_of(self.connection, ruleset))
        async for games in self._lobby[1].changes():
            yield games

    async def feed(
        self, *, after: str | None = None, ruleset: str = ANY, player: str | None = None
    ) -> AsyncGenerator[FeedEvent]:
        """Yield results as they happen: from now, `after` an event's id, or from "0"."""
        from highcard_clients.sdk.ledger.feed import follow_feed

        await self.connection.require("the feed")
        async with aclosing(follow_feed(self.address, FeedQuery(after, ruleset, player))) as events:
            async for event in events:
                yield event

    async def watch(self, game: str) -> Table[Any]:
        """Follow a game as a spectator. Return once its history has arrived."""
        await self._approach(game)
        follower = GameFollower(self.connection, game)
        await follower.start()
        return Table(follower)

    async def join(
        self,
        game: str,
        name: str | None = None,
        *,
        numbered: bool = False,
        token: str | None = None,
        ruleset: str | None = None,
    ) -> Seat[Any]:
        """Take a seat, or resume the one that this user holds under this name.

        With no name, resume any seat that no running program uses, or join as the claimed name
        or the login name. With `numbered`, a name that is in use becomes name-2, name-3 and so
        on. A `token` takes the seat that is reserved for it and the name. The table must play
        `ruleset`, which by default is the classic game, or what this client created it with.
        """
        # The commitment is fetched and on disk before the server learns any entropy.
        got = await self._approach(game)
        wanted, played = ruleset or self._created.get(game, CLASSIC), got.table.ruleset
        if wanted not in (played, ANY):
            raise Refusal("wrong_ruleset", f"this table plays {played}, not {wanted}")
        return Seat(
            await take_seat(self.connection, got, name, token, self._rulesets, numbered=numbered)
        )

    async def seek(self, ruleset: str = CLASSIC, name: str | None = None) -> Seat[Any]:
        """Take a seat with whoever else is waiting, or else at a new table."""
        while True:
            request = p.Seek(0, ruleset, secrets.token_urlsafe(16))
            game = (await self.connection.request(request, p.Created)).game
            try:
                return await self.join(game, name, numbered=True, ruleset=ruleset)
            except Refusal as refusal:
                # Others were quicker.
                if refusal.code not in ("table_full", "game_over"):
                    raise

    async def link_to_share(self, link: str) -> str:
        """Return a link to this server as other devices can open it, which loopback is not."""
        if self.address.is_loopback:
            # A server of release 0.2.0 does not say.
            with suppress(HighcardError):
                if url := (await self.connection.get("/network-url", limit=200)).strip():
                    network = Address.parse(url.decode(errors="replace"))
                    return link.replace(self.address.http_url, network.http_url, 1)
        return link

    async def claim(self, name: str) -> str:
        """Own a name on this server from now on, and return it as it is stored."""
        return await names.claim(self.connection, name)

    def export_name(self) -> str:
        """Return the secret line that takes the claimed name to another device."""
        return names.export_line(self.address)

    def import_name(self, line: str, *, replace: bool = False) -> str:
        """Keep the key of an exported line, for the server that it names. Return the name."""
        return names.import_line(line, replace=replace)[1]

    async def transcript(self, game: str) -> str:
        return (await self._download(game, "transcript.txt")).decode(errors="replace")

    async def archive(self, game: str) -> bytes:
        return await self._download(game, "archive.jsonl")

    async def review(self, game: str) -> Review:
        """Split an ended game's scores into the deal and the play. Any server's games will do."""
        log = read_game(parse_archive(await self.archive(game)))
        return await asyncio.to_thread(review, log.events())

    async def key(self) -> str:
        """Return the server's public signing key, as hex."""
        key = await shown_key(self.connection)
        self._notice_key(key)
        return key

    async def _get(self, game: str) -> p.Got:
        got = await self.connection.request(p.Get(0, game), p.Got)
        # The id goes on to name a file.
        if got.table.id != game or not is_game_id(game):
            raise HighcardError(f"asked for game {game!r}, {self.address} sent {got.table.id!r}")
        self._notice_key(got.key)
        return got

    async def _approach(self, game: str) -> p.Got:
        """Get ready to follow a game, which a connection does in one way at a time."""
        await self.connection.route_to(game)
        got = await self._get(game)
        for earlier in self.connection.listeners_to(game):
            await earlier.close()
        return got

    async def _download(self, game: str, name: str) -> bytes:
        try:
            return await self.connection.get(f"/games/{quote(game, safe='')}/{name}")
        except HttpError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                raise UnknownGame(game) from None
            raise error.as_refusal(f"game {game}") from None

    def _notice_key(self, key: str) -> None:
        if key != self._key:
            self._key = key
            if warning := remember_key(self.address, key):
                self.key_warning = warning
                logging.getLogger(__package__).warning("warning: %s", warning)
