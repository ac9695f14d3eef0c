"""The operations of whoever holds a seat, or wants one."""

from collections.abc import Awaitable, Callable

from highcard.errors import Refusal
from highcard.game.names import checked_name
from highcard.live.limits import Limits
from highcard.live.sending.caller import Caller
from highcard.live.tables.command_queue import CommandQueue
from highcard.live.tables.commands import (
    FillWithBots,
    LeaveSeat,
    MakeMove,
    ResignSeat,
    TakeSeat,
    not_seated,
)
from highcard.live.tables.following import Following
from highcard.live.tables.names import NameCheck
from highcard.live.tables.pacer import Pacer
from highcard.live.tables.rematches import Rematches
from highcard.live.tables.table import Table
from highcard.live.tables.tables import Tables
from highcard.live.websocket.watching import send_history
from highcard.protocol import messages as p
from highcard.protocol.base import token_hash
from highcard.store.reservations import Reservation


class Seating:
    def __init__(
        self,
        tables: Tables,
        queue: CommandQueue,
        rematches: Rematches,
        names: NameCheck,
        pacer: Pacer,
        limits: Limits,
        entrant_name: Callable[[str, str], Awaitable[str | None]],
    ) -> None:
        self._entrant_name = entrant_name
        self._tables = tables
        self._queue = queue
        self._rematches = rematches
        self._names = names
        self._pacer = pacer
        self._limits = limits

    def move(self, request: p.Play | p.Move, caller: Caller, following: Following) -> None:
        """Queue a move, which answers the caller once it is on disk."""
        table, holder = following.seat_in(request.game)
        self._queue.submit(table, MakeMove(request, holder, caller))

    async def join(self, request: p.Join, following: Following) -> p.Joined:
        async with self._tables.holding(request.game) as table:
            if (ruleset := table.log.state.created.ruleset) != request.ruleset:
                raise Refusal("wrong_ruleset", f"this table plays {ruleset}, not {request.ruleset}")
            following.make_room_for(table.id)
            entrant = await self._entrant_at(table, request.token)
            objection = await self._objection_to(request, table, following, entrant)
            held = following.holder_in(table.id)
            take = TakeSeat(request, held, objection, self._limits, entrant)
            await self._queue.ask(table, take)
            if table.log.state.ending:
                table.show_rematch(await self._rematches.offer_after(table.id))
            follower = following.start(table, take.holder)
            # The clock may have to run for this seat again.
            self._queue.wake(table)
            await send_history(table, follower, request.after, self._pacer)
            return p.Joined(request.id, True, take.holder.seat, table.log.state.seq)

    async def leave(self, request: p.Leave, following: Following) -> p.Done:
        table, holder = following.seat_in(request.game)
        await self._queue.ask(table, LeaveSeat(holder, self._limits))
        return p.Done(request.id, True)

    async def fill(self, request: p.Fill, following: Following) -> p.Done:
        table, holder = following.seat_in(request.game)
        await self._queue.ask(table, FillWithBots(holder, request.strategy))
        return p.Done(request.id, True)

    async def resign(self, request: p.Resign, following: Following) -> p.Done:
        table, holder = following.seat_in(request.game)
        await self._queue.ask(table, ResignSeat(holder))
        return p.Done(request.id, True)

    async def rematch(self, request: p.Rematch, caller: Caller, following: Following) -> p.Created:
        if not (token := following.token_in(request.game)):
            raise not_seated()
        async with self._tables.holding(request.game) as table:
            if token not in table.holders():
                raise not_seated()
            return p.Created(request.id, True, *await self._rematches.create(table, caller.address))

    async def _entrant_at(self, table: Table, token: str) -> str | None:
        """Return whose seat a token is for in a tournament, where an entrant may have two."""
        if not (table.tournament and table.reservation):
            return None
        holders, hashed = table.reservation.holders, token_hash(table.tournament, token)
        name = holders.get(hashed) or await self._entrant_name(table.tournament, hashed)
        return name if name in holders.values() else None

    async def _objection_to(
        self, request: p.Join, table: Table, following: Following, entrant: str | None
    ) -> Refusal | None:
        """Return why this join may not take a new seat. One that resumes a seat is not checked."""
        game = table.log.state
        if game.status != "waiting" or token_hash(table.id, request.token) in table.holders():
            return Refusal("busy", "the seat has just changed hands", retry_after=0.1)
        try:
            name = checked_name(request.name)
            if table.reservation and name != entrant:
                _check_holder(table.reservation, name, request.token, following)
            reserved = table.tournament is not None
            await self._names.check_join(game.created, name, request.entropy, reserved=reserved)
        except Refusal as refusal:
            return refusal.with_traceback(None)
        return None


def _check_holder(reservation: Reservation, name: str, token: str, following: Following) -> None:
    scope, holders, _ = reservation
    # A client may bring a new token to a rematch, on the connection that held its earlier seat.
    tokens = (token_hash(scope, token), following.token_in(scope))
    kept_for = [holders[token] for token in tokens if token in holders]
    if not kept_for:
        raise Refusal("table_full", "the seats are reserved for other players; you can watch")
    if name not in kept_for:
        raise Refusal("bad_request", f"your seat is reserved under the name {kept_for[0]!r}")
