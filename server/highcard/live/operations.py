"""What each request does, apart from `play`, which the session sends straight to the writer."""

from functools import partial
from math import ceil
from typing import Final, NamedTuple

from msgspec.structs import replace

from highcard.bots.strategies import STRATEGIES
from highcard.errors import Refusal
from highcard.live import seat_orders
from highcard.live.addresses import Address
from highcard.live.following import Following
from highcard.live.outbox import Outbox
from highcard.live.services import Services
from highcard.protocol import messages as p
from highcard.protocol.summary import summarize
from highcard.record.chain import canonical
from highcard.record.log import Log
from highcard.rules.commands import Join, Settings
from highcard.rules.decide import settings_of
from highcard.store.listing import GameQuery
from highcard.text.transcript import transcript

_UNGUESSABLE: Final = 16


class Operations(NamedTuple):
    services: Services
    outbox: Outbox
    following: Following
    address: Address | None

    async def perform(self, request: p.Request) -> p.Reply:
        tables, following = self.services.tables, self.following
        match request:
            case p.Create():
                return p.Created(request.id, True, *await self._create(request))
            case p.Get():
                async with tables.holding(request.game) as table:
                    summary = summarize(table.log, live=True)
                return p.Got(request.id, True, summary, self.services.public_key)
            case p.Join():
                return await self._join(request)
            case p.Leave():
                table, holder = following.seat_in(request.game)
                leave = partial(seat_orders.leave, holder, self.services.limits)
                await tables.writer.ask(table, leave)
            case p.Resign():
                table, holder = following.seat_in(request.game)
                await tables.writer.ask(table, partial(seat_orders.resign, holder))
            case p.Rematch():
                return p.Created(request.id, True, *await self._rematch(request))
            case p.Watch():
                async with tables.holding(request.game) as table:
                    following.make_room_for(table.id)
                    return p.Stored(request.id, True, await following.start(table, request.after))
            case p.Unwatch():
                following.stop(request.game)
            case p.List():
                query = GameQuery(*(getattr(request, name) for name in GameQuery._fields))
                return p.Page(request.id, True, *await self.services.lobby.page(query))
            case p.Lobby():
                return await self._lobby(request)
            case p.Transcript():
                async with tables.holding(request.game) as table:
                    return p.Text(request.id, True, public_transcript(table.log))
        return p.Done(request.id, True)

    async def _create(self, request: p.Create) -> tuple[str, str]:
        for bot in request.bots:
            if bot.strategy not in STRATEGIES:
                known = ", ".join(STRATEGIES)
                raise Refusal("bad_request", f"the strategies are {known}, not {bot.strategy!r}")
        if request.unlisted and request.request and len(request.request) < _UNGUESSABLE:
            what = f"at least {_UNGUESSABLE} random characters"
            raise Refusal(
                "bad_request", f"an unlisted table's `request` leads to it, so send {what}"
            )
        settings = Settings(
            seats=request.seats,
            packs=request.packs,
            bots=len(request.bots),
            shuffle=request.shuffle or ("gcc" if request.seed else "fair"),
            seed=request.seed,
            clock_ms=_milliseconds(request.clock),
            pace_ms=_milliseconds(request.pace),
            unlisted=request.unlisted,
        )
        bots = [
            Join(bot.strategy if bot.name is None else bot.name, bot.strategy)
            for bot in request.bots
        ]
        retry = canonical(["create", request.request, settings, bots]) if request.request else None
        return await self.services.tables.create(settings, bots, self.address, retry)

    async def _join(self, request: p.Join) -> p.Joined:
        tables, following = self.services.tables, self.following
        async with tables.holding(request.game) as table:
            following.make_room_for(table.id)
            held = following.holder_in(table.id)
            join = partial(seat_orders.join, request, held, self.services.limits)
            holder = await tables.writer.ask(table, join)
            seq = await following.start(table, request.after, holder)
        return p.Joined(request.id, True, holder.seat, seq)

    async def _rematch(self, request: p.Rematch) -> tuple[str, str]:
        table, _ = self.following.seat_in(request.game)
        game = table.log.game
        if not game.ending:
            raise Refusal("not_finished", "a rematch comes after the game has ended")
        settings = replace(settings_of(game.created), seed=None, shuffle="fair")
        bots = [
            Join(entrant.name, entrant.bot) for entrant in game.entrants if entrant and entrant.bot
        ]
        # Every player's request names the same game, on whichever server it arrives.
        same_for_all = canonical(["rematch", game.id])
        created = await self.services.tables.create(settings, bots, self.address, same_for_all)
        table.here.rematch = created[0]
        if rematch := self.services.tables.by_id.get(created[0]):
            rematch.is_rematch = True
        table.changed()
        return created

    async def _lobby(self, request: p.Lobby) -> p.Page:
        lobby = self.services.lobby
        lobby.unfollow(self.outbox)
        page = await lobby.first_page()
        if request.follow:
            lobby.follow(self.outbox, page)
        return p.Page(request.id, True, *page)


def public_transcript(log: Log) -> str:
    if not (log.game.ending or log.game.created.open):
        raise Refusal("not_finished", f"game {log.game.id} has hidden hands, and has not ended")
    return transcript(log.events())


def _milliseconds(seconds: float) -> int:
    # Upwards, so that a very short clock does not become no clock.
    return ceil(round(seconds * 1000, 6)) or int(seconds > 0)
