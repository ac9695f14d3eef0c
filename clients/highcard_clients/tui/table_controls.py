"""A seated player's plays and resignation, from the key to the server's answer."""

from collections.abc import Callable

from highcard.errors import Refusal
from highcard_clients.sdk import Seat
from highcard_clients.sdk.seat import TOO_LATE
from highcard_clients.tui.keys import RepeatFilter


class Controls:
    def __init__(self, seat: Seat, on_change: Callable[[], None]) -> None:
        self.seat = seat
        # The slot that is on its way to the server.
        self.sending: int | None = None
        self._is_resigning = False
        self._on_change = on_change
        self._repeats = RepeatFilter()

    @property
    def unsent(self) -> str | None:
        if self._is_resigning:
            return "resignation"
        return None if self.sending is None else "card"

    async def play(self, slot: int) -> None:
        seat, turn = self.seat, self.seat.game.turn
        if not await self._repeats.is_deliberate(slot) or self.unsent:
            return
        game = seat.game
        if not (seat.can_play and game.turn == turn and game.players[seat.number].slots[slot]):
            return
        self.sending = slot
        self._on_change()
        try:
            await seat.play(slot, turn=turn)
        except Refusal as refusal:
            if refusal.code not in TOO_LATE:
                raise
            raise Refusal(refusal.code, "That card came too late.") from None
        finally:
            self.sending = None
            self._on_change()

    async def resign(self) -> None:
        self._is_resigning = True
        self._on_change()
        try:
            await self.seat.resign()
        finally:
            self._is_resigning = False
            self._on_change()
