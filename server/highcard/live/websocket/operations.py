"""Which code carries out each request."""

from collections.abc import Awaitable, Callable
from functools import reduce
from operator import or_
from typing import Any, TypeVar

import msgspec

from highcard.live.sending.caller import Caller
from highcard.live.tables.following import Following
from highcard.live.tables.lobby import Lobby
from highcard.live.websocket.creating import Creating
from highcard.live.websocket.seating import Seating
from highcard.live.websocket.watching import Watching
from highcard.protocol import messages as p
from highcard.protocol.base import BaseRequest, Done

_R = TypeVar("_R", bound=BaseRequest)


class Operations:
    def __init__(
        self, creating: Creating, seating: Seating, watching: Watching, lobby: Lobby
    ) -> None:
        self.seating = seating
        self._creating = creating
        self._watching = watching
        self._lobby = lobby
        self._added: dict[type[BaseRequest], Callable[[Any, Caller], Awaitable[Done]]] = {}
        self.decoder = msgspec.json.Decoder[BaseRequest](p.Request)

    def add(self, kind: type[_R], handler: Callable[[_R, Caller], Awaitable[Done]]) -> None:
        """Serve a feature's operation. Its handler returns the reply, or raises a Refusal."""
        self._added[kind] = handler
        self.decoder = msgspec.json.Decoder(reduce(or_, self._added, p.Request))

    async def perform(self, request: BaseRequest, caller: Caller, following: Following) -> Done:
        """Carry out any request but moves and `ping`, which the session handles with no task."""
        match request:
            case p.Create():
                return await self._creating.create(request, caller)
            case p.Join():
                return await self.seating.join(request, following)
            case p.Leave():
                return await self.seating.leave(request, following)
            case p.Fill():
                return await self.seating.fill(request, following)
            case p.Resign():
                return await self.seating.resign(request, following)
            case p.Rematch():
                return await self.seating.rematch(request, caller, following)
            case p.Get():
                return await self._watching.get(request)
            case p.Watch():
                return await self._watching.watch(request, caller, following)
            case p.Transcript():
                return await self._watching.transcript(request)
            case p.Unwatch():
                following.stop(request.game)
                return Done(request.id, True)
            case p.List():
                return p.Page(request.id, True, *await self._lobby.page(request))
            case p.Lobby():
                page = await self._lobby.enter(caller, request.ruleset, follow=request.follow)
                return p.Page(request.id, True, *page)
        return await self._added[type(request)](request, caller)
