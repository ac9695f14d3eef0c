"""Playing a seat by typed lines."""

from collections.abc import Awaitable, Callable
from math import ceil
from typing import Final

from highcard.errors import BadInput, Refusal
from highcard.protocol.messages import TIMEOUTS_UNTIL_ABSENT
from highcard_clients.cli.output import note
from highcard_clients.cli.tables.keyboard import Keyboard
from highcard_clients.cli.tables.narration import Narrator
from highcard_clients.cli.tables.tasks import first_of
from highcard_clients.sdk import Seat
from highcard_clients.sdk.seat import TOO_LATE
from highcard_clients.unseen import unseen_cards

_HELP: Final = "Type a card's number or its code (such as 10D), or unseen, resign or quit."


class PlainPlayer:
    def __init__(
        self, seat: Seat, keyboard: Keyboard, withdraw: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        # Only a tournament's game has this, and there a seat cannot be given up in any other way.
        self._withdraw = withdraw
        self._seat = seat
        self._keyboard = keyboard
        self._narrator = Narrator(seat)
        self._asked_in_turn = 0

    async def play(self) -> None:
        """Return when the game has ended, or the player quits."""
        await first_of(self._narrate(), self._obey())
        if self._seat.game.ending:
            self._narrator.catch_up()

    async def _narrate(self) -> None:
        async for game in self._seat.changes():
            self._tell()
            if game.ending:
                return

    def _tell(self) -> None:
        self._narrator.catch_up()
        seat, game = self._seat, self._seat.game
        if not seat.my_turn or self._asked_in_turn == game.turn:
            return
        self._asked_in_turn = game.turn
        hand = game.seat_view(seat.number, 0).playable
        cards = ", ".join(f"{slot + 1} is {card.code}" for slot, card in hand)
        seconds = seat.seconds_left
        if len(game.timeouts[seat.number]) >= TIMEOUTS_UNTIL_ABSENT:
            note("The table has stopped waiting for you. Play a card to come back.")
        elif not seconds:
            seconds = game.created.clock_ms / 1000
        clock = f", {ceil(seconds)} s" if seconds else ""
        note(f"Turn {game.turn} of {game.turns}{clock}: {cards}. Your card?")

    async def _obey(self) -> None:
        seat = self._seat
        while True:
            # A person may resign or quit at any time, but a pipe's lines wait for their turns.
            if not self._keyboard.is_interactive:
                async for _ in seat.changes():
                    if seat.my_turn:
                        break
                self._tell()
            answer = await self._keyboard.line()
            if answer is None:
                raise BadInput("the input ended before the game did")
            if answer in ("q", "quit"):
                if seat.game.status == "waiting" and seat.online and not self._withdraw:
                    await seat.leave()
                return
            try:
                await self._act_on(answer)
            except Refusal as refusal:
                note(f"{'Too late' if refusal.code in TOO_LATE else 'Refused'}: {refusal}.")

    async def _act_on(self, answer: str) -> None:
        seat, game = self._seat, self._seat.game
        if answer == "withdraw" and self._withdraw:
            await self._withdraw()
            return
        if answer == "unseen":
            unseen = unseen_cards(game)
            note(f"{unseen.total()} unseen: {' '.join(card.code for card in unseen.elements())}")
            return
        if answer == "resign":
            self._tell_if_offline("resignation")
            await seat.resign()
            return
        if not seat.can_play:
            note("It is not your turn. You can quit.")
            return
        for slot, card in game.seat_view(seat.number, 0).playable:
            if answer in (str(slot + 1), card.code.lower()):
                self._tell_if_offline(card.code)
                await seat.play(slot)
                return
        note(_HELP)
        self._asked_in_turn = 0
        self._tell()

    def _tell_if_offline(self, what: str) -> None:
        if not self._seat.online:
            note(f"Sending your {what} as soon as the connection is back. Ctrl-C quits.")
