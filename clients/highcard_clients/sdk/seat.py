"""A table where the client holds a seat."""

import random
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from highcard.bots.strategies import choose
from highcard.errors import Refusal
from highcard.protocol import messages as p
from highcard.record import receipts as notes
from highcard.record.signing import Receipt
from highcard.rules.seat_view import SeatView, Strategy
from highcard.rules.state import Game
from highcard_clients.sdk.channel import Channel, Dropped, ReplyT
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.errors import Unseated
from highcard_clients.sdk.notebook import Notebook
from highcard_clients.sdk.table import Table
from highcard_clients.sdk.tickets import Claim

# The clock, or another player's resignation, came before the play.
TOO_LATE: Final = frozenset({"already_played", "wrong_turn", "game_over"})


class Seat(Table):
    """Its requests wait out a lost connection, however long that takes."""

    def __init__(self, connection: Connection, claim: Claim, key: str) -> None:
        ticket = claim.ticket
        self.name = ticket.name
        self.number = -1
        self._claim = claim
        self.has_left = self._leaving = False
        self._notebook = Notebook(ticket.game)
        self._notebook.write(notes.CommitmentSeen(ticket.game, ticket.commitment, key))
        super().__init__(connection, ticket.game)

    @property
    def my_turn(self) -> bool:
        game = self.game
        is_playing = game.status == "playing" and self.number not in game.resigned
        return self.online and is_playing and game.chosen[self.number] is None

    async def turns(self) -> AsyncIterator[SeatView]:
        """Yield what this seat may see, once for each turn that it is to play."""
        offered = 0
        async for game in self.changes():
            if game.ending:
                return
            if self.my_turn and game.turn > offered:
                offered = game.turn
                yield game.seat_view(self.number, random.random())

    async def play(self, slot: int, *, turn: int | None = None) -> None:
        """Play slot 0, 1 or 2. Name the `turn`, and a late play cannot land in the next one."""
        game = self.game
        turn = game.turn if turn is None else turn
        hand = game.players[self.number].slots if game.players and turn == game.turn else []
        card = hand[slot] if 0 <= slot < len(hand) else None
        note = notes.PlaySent(self.id, self.number, turn, slot, card.code if card else None)
        self._notebook.write(note)
        stored = await self._request(p.Play(0, self.id, turn, slot), p.Stored)
        self._notebook.write(replace(note, seq=stored.seq))
        await self._until(lambda: len(self._live.lines) >= stored.seq)

    async def play_with(self, strategy: Strategy) -> Game:
        """Let a function play every turn, and return the ended game."""
        name = getattr(strategy, "__name__", repr(strategy))
        async for view in self.turns():
            try:
                await self.play(choose(name, strategy, view, self.id), turn=view.turn)
            except Refusal as refusal:
                if refusal.code not in TOO_LATE:
                    raise
        return await self.ended()

    async def resign(self) -> None:
        self._notebook.write(notes.ResignSent(self.id, self.number))
        await self._request(p.Resign(0, self.id), p.Done)
        await self._until(lambda: self.number in self.game.resigned)

    async def leave(self) -> None:
        """Free the seat before the game starts, and close the table."""
        self._notebook.write(notes.LeaveSent(self.id, self.number))
        self._leaving = True
        try:
            await self._request(p.Leave(0, self.id), p.Done)
        except Refusal as refusal:
            if not (refusal.code == "not_seated" or self.has_left):
                raise
        finally:
            self._leaving = False
        self.has_left = True
        self._claim.forget()
        await self.close()

    async def rematch(self) -> str:
        """Return the id of a new table like this one. Every player who asks gets the same."""
        return (await self._request(p.Rematch(0, self.id), p.Created)).game

    async def _request(self, request: p.Request, reply_type: type[ReplyT]) -> ReplyT:
        while True:
            await self._until(lambda: self.online and not (self._failure or self._closed))
            assert self._channel is not None
            with suppress(Dropped):
                return await self._channel.call(request, reply_type)

    async def _subscribe(self, channel: Channel, after: int) -> int:
        if self._leaving:
            # If the leave was stored and its reply lost, a join would take a seat again.
            players = (await channel.call(p.Get(0, self.id), p.Got)).table.players
            self.has_left = (self.number, self.name) not in [
                (one.seat, one.name) for one in players
            ]
        if self.has_left:
            return await super()._subscribe(channel, after)
        ticket = self._claim.ticket
        join = p.Join(0, self.id, self.name, ticket.token, ticket.entropy, ticket.commitment, after)
        joined = await channel.call(join, p.Joined)
        if joined.seat != self.number:
            self.number = joined.seat
            self._notebook.write(notes.Seated(self.id, joined.seat, ticket.entropy))
        return joined.seq

    async def _stop(self) -> None:
        self._claim.release()
        await super()._stop()

    def _conclude(self) -> None:
        self._notebook.check(b"\n".join(self._shown.lines))

    def _take_receipt(self, receipt: Receipt) -> None:
        self._notebook.write(notes.ReceiptGiven(self.id, receipt))

    def _read_push(self, push: str, frame: str | bytes) -> None:
        if push == "unseated":
            raise Unseated(f"another connection has taken your seat in game {self.id}")
        super()._read_push(push, frame)
