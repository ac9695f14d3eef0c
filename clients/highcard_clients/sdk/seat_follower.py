"""Holding a seat: joining again on each socket, and writing down all that is sent and signed."""

from contextlib import suppress

from msgspec.structs import replace

from highcard.errors import Refusal
from highcard.game import receipts as notes
from highcard.game.events import Moved, PlayerResigned
from highcard.game.seat_proofs import proven_key, sign_move
from highcard.game.state import Game
from highcard.protocol import messages as p
from highcard.rulesets.catalog import Catalog
from highcard.streams.signing import Receipt
from highcard_clients.sdk.channel import Channel, Dropped, Frame, ReplyT, Request
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.errors import UnfairGame, Unseated
from highcard_clients.sdk.game_follower import GameFollower
from highcard_clients.sdk.known_keys import remember_holders
from highcard_clients.sdk.ledger.watching import KeptCheckpoints
from highcard_clients.sdk.names import key_for
from highcard_clients.sdk.receipts_file import ReceiptsFile
from highcard_clients.sdk.saved_seats import SeatLock, lock_named


class SeatFollower(GameFollower):
    def __init__(
        self,
        connection: Connection,
        lock: SeatLock,
        got: p.Got,
        rulesets: Catalog,
        *,
        reserved: bool,
    ) -> None:
        saved = lock.saved
        super().__init__(connection, saved.game)
        self.name = saved.name
        self.number = -1
        self.has_left = self._is_leaving = False
        self.rules_checked = False
        self._lock = lock
        self._server_key = got.key
        self._rulesets = rulesets
        self._ruleset = got.table.ruleset
        # In a tournament another device may have sat down, with entropy of its own.
        self._was_taken = reserved and saved.name in [one.name for one in got.table.players]
        self._receipts = ReceiptsFile(saved.game)
        self._receipts.write(notes.CommitmentSeen(saved.game, saved.commitment, got.key))

    async def _request(self, request: Request, reply_type: type[ReplyT]) -> ReplyT:
        """Send a request from the seat, however long the connection is lost for."""
        while True:
            await self.until(lambda: self.online and not (self.failure or self.is_closed))
            assert self.channel is not None
            with suppress(Dropped):
                return await self.channel.call(request, reply_type)

    async def play(self, turn: int, slot: int, card: str | None) -> None:
        note = notes.PlaySent(self.subject, self.number, turn, slot, card)
        await self._send_move(p.Play(0, self.subject, turn, slot), note)

    async def move(self, game: Game, prompt: int, choice: tuple[str, ...]) -> None:
        request, entrant = p.Move(0, self.subject, prompt, choice), game.entrants[self.number]
        key = key_for(self.connection.address, self.name)
        if key and entrant and proven_key(game.created, entrant):
            request.signature = sign_move(key, game.created, prompt, choice)
        await self._send_move(request, notes.MoveSent(self.subject, self.number, prompt, choice))

    async def fill(self, strategy: str | None) -> None:
        await self._request(p.Fill(0, self.subject, strategy), p.Done)

    async def _send_move(self, request: Request, note: notes.MoveNote) -> None:
        self._receipts.write(note)
        stored = await self._request(request, p.Stored)
        self._receipts.write(replace(note, seq=stored.seq))
        await self.until(lambda: len(self.live.lines) >= stored.seq)

    async def resign(self) -> None:
        self._receipts.write(notes.ResignSent(self.subject, self.number))
        await self._request(p.Resign(0, self.subject), p.Done)

    async def leave(self) -> None:
        self._receipts.write(notes.LeaveSent(self.subject, self.number))
        self._is_leaving = True
        try:
            await self._request(p.Leave(0, self.subject), p.Done)
        except Refusal as refusal:
            if not (refusal.code == "not_seated" or self.has_left):
                raise
        finally:
            self._is_leaving = False
        self.has_left = True
        self._lock.forget()
        await self.close()

    async def rematch(self) -> str:
        created = await self._request(p.Rematch(0, self.subject), p.Created)
        # The new seat is reserved for this one's token, which a `join` then finds on disk.
        self._lock.release()
        address, token = self.connection.address, self._lock.saved.token
        lock_named(address, created.game, created.commitment, self.name, token).release()
        return created.game

    def share(self) -> None:
        self._receipts.shared_seats.add(self.number)

    async def stop(self) -> None:
        self._lock.release()
        await super().stop()

    async def _subscribe(self, channel: Channel, after: int) -> int:
        game, saved = self.subject, self._lock.saved
        if self._is_leaving:
            # If the leave was stored and its reply lost, a join would take a seat again.
            players = (await channel.call(p.Get(0, game), p.Got)).table.players
            self.has_left = all((one.seat, one.name) != (self.number, self.name) for one in players)
        if self.has_left:
            return await super()._subscribe(channel, after)
        # The last event is asked for again, which shows whether the server's history is ours.
        overlap = max(0, after - 1)
        join = p.Join(0, game, self.name, saved.token, saved.entropy, saved.commitment, overlap)
        join.ruleset = self._ruleset
        joined = await channel.call(join, p.Joined)
        if joined.seat != self.number:
            self.number = joined.seat
            # Without the notes of its earlier plays, the server would seem to have made them up.
            is_foreign = self._has_played() or self._was_taken
            if joined.seat in self._receipts.earlier_seats or not is_foreign:
                self._receipts.write(notes.Seated(game, joined.seat, saved.entropy))
        return joined.seq

    def _has_played(self) -> bool:
        ours = (one for one in self.live.events if getattr(one, "seat", None) == self.number)
        return any(
            isinstance(one, PlayerResigned) or (isinstance(one, Moved) and one.by == "player")
            for one in ours
        )

    async def _conclude(self) -> None:
        archive, address = b"\n".join(self.shown.lines), self.connection.address
        report = self._receipts.check(archive, self._server_key, self._rulesets)
        self.rules_checked = report.rules_checked
        remember_holders(address, {seat.name: seat.key for seat in report.seats if seat.key})
        try:
            await self.check_ledger()
        except UnfairGame as unfair:
            kept = KeptCheckpoints(address).paths
            held_to = ["--checkpoint", str(kept[0])] if len(kept) == 1 else []
            whole = ["--all", "--server", str(address), *held_to]
            raise self._receipts.unfair(str(unfair), archive, *whole) from None

    def _take_receipt(self, receipt: Receipt) -> None:
        self._receipts.write(notes.ReceiptGiven(self.subject, receipt))

    def _read_push(self, push: str, frame: Frame) -> None:
        if push == "unseated":
            raise Unseated(f"another connection has taken your seat in game {self.subject}")
        super()._read_push(push, frame)
