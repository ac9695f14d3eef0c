"""Lists of games, and the live list that the lobby's followers get."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from highcard.errors import Refusal
from highcard.game.commands import ANY
from highcard.live.sending.caller import Caller
from highcard.live.sending.frames import frame
from highcard.live.sending.subscribers import Subscribers
from highcard.live.tables.pacer import Pacer
from highcard.live.tables.peers import Peers
from highcard.live.tables.registry import Registry
from highcard.protocol import messages as p
from highcard.protocol.summary import Summary
from highcard.store.listing import GamePage, GameQuery
from highcard.store.store import Store

_REFRESH_SECONDS: Final = 0.5


class Lobby:
    def __init__(self, store: Store, registry: Registry, pacer: Pacer, peers: Peers) -> None:
        self._store = store
        self._registry = registry
        self._pacer = pacer
        self._peers = peers
        self._followers: dict[str, Subscribers] = defaultdict(Subscribers)

    async def page(self, request: p.List) -> GamePage:
        query = GameQuery(*(getattr(request, name) for name in GameQuery._fields))
        async with self._pacer.reading():
            games, cursor = await self._store.games(query)
            waiting = [game.id for game in games if game.status == "waiting"]
            elsewhere = await self._peers.seats_elsewhere(waiting) if waiting else {}
        return GamePage([self._as_it_is_now(game, elsewhere) for game in games], cursor)

    async def enter(self, caller: Caller, ruleset: str, *, follow: bool) -> GamePage:
        if ruleset != ANY:
            # Each that is followed costs a query twice a second, so it must be one that exists.
            self._registry.rulesets.named(ruleset)
        for followers in self._followers.values():
            followers.remove(caller)
        page = await self._first_page(ruleset)
        if follow:
            self._followers[ruleset].add(caller, frame(p.LobbyPush(*page)))
        return page

    async def run(self) -> None:
        # Reading the store, and not this server's tables, covers every server on it.
        while True:
            await asyncio.sleep(_REFRESH_SECONDS)
            for ruleset, followers in list(self._followers.items()):
                if followers:
                    with suppress(Refusal):
                        followers.push(frame(p.LobbyPush(*await self._first_page(ruleset))))

    async def _first_page(self, ruleset: str) -> GamePage:
        games, cursor = await self.page(p.List(0, status="unfinished", ruleset=ruleset))
        # A damaged game can never end.
        return GamePage([game for game in games if game.id not in self._registry.damaged], cursor)

    def _as_it_is_now(self, stored: Summary, elsewhere: dict[str, set[int]]) -> Summary:
        table = self._registry.by_id.get(stored.id)
        if stored.status == "waiting":
            here = table.attendance.seated if table else ()
            return replace(stored, connected=sorted({*here, *elsewhere.get(stored.id, ())}))
        if table and table.log.state.status == stored.status == "playing":
            game = table.log.state
            return replace(stored, turns_played=game.turns_played, scores=game.scores)
        return stored
