"""A seated player's moves and resignation, from the key to the server's answer."""

from collections.abc import Callable

from highcard.errors import Refusal
from highcard.game.state import Game
from highcard_clients.sdk import Seat
from highcard_clients.sdk.seat import TOO_LATE
from highcard_clients.tui.keys import RepeatFilter


class Controls:
    def __init__(self, seat: Seat[Game], on_change: Callable[[], None]) -> None:
        self.seat = seat
        # The slot, or the choices, on the way to the server.
        self.sending: int | list[str] | None = None
        self.is_deliberate = RepeatFilter().is_deliberate
        self._is_resigning = False
        self._on_change = on_change

    @property
    def unsent(self) -> str | None:
        if self._is_resigning:
            return "resignation"
        return None if self.sending is None else "move"

    async def move(self, choice: int | list[str], prompt: int) -> None:
        seat = self.seat
        if self.unsent or not (seat.can_play and seat.game.prompt_of(seat.number) == prompt):
            return
        self.sending = choice
        self._on_change()
        try:
            await seat.move(choice, prompt=prompt)
        except Refusal as refusal:
            if refusal.code not in TOO_LATE:
                raise
            raise Refusal(refusal.code, "That move came too late.") from None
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
