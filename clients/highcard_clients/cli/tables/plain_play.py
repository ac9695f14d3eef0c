"""Playing a seat by typed lines."""

import re
from collections.abc import Awaitable, Callable, Sequence
from math import ceil
from typing import Final

from highcard.engine.state import PileGame
from highcard.engine.view import fault_in_choice
from highcard.errors import BadInput, Refusal
from highcard.game.state import Game
from highcard.protocol.messages import TIMEOUTS_UNTIL_ABSENT
from highcard.rulesets.highcard.state import classic
from highcard_clients.cli.output import note, show_qr
from highcard_clients.cli.tables.keyboard import Keyboard
from highcard_clients.cli.tables.narration import Narrator
from highcard_clients.cli.tables.tasks import first_of
from highcard_clients.new_table import hosted_ruleset
from highcard_clients.phrases import may_fill, sentence, waits_alone
from highcard_clients.pile_words import outlook, position, rules_text
from highcard_clients.sdk import Client, Seat
from highcard_clients.sdk.seat import TOO_LATE
from highcard_clients.unseen import unseen_cards

_CLASSIC_HELP: Final = "Type a card's number or its code (such as 10D), or unseen, resign or quit."
_HELP: Final = "You can also type table, rules, resign or quit."


class PlainPlayer:
    def __init__(
        self,
        client: Client,
        seat: Seat[Game],
        keyboard: Keyboard,
        withdraw: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        # Only a tournament's game has this, and there a seat cannot be given up in any other way.
        self._withdraw = withdraw
        self._client, self._seat = client, seat
        self._keyboard = keyboard
        self._narrator = Narrator(seat)
        self._asked_in_turn = 0
        self._offered_bots = False
        # The player has left a table that bots cannot fill, for a new one.
        self.wants_a_bot = False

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
        may_ask = self._keyboard.is_interactive and not self._offered_bots
        if may_ask and (may_fill(seat) or waits_alone(seat)):
            self._offered_bots = True
            note("Type qr for the link as a QR code. If nobody comes, type fill to play bots.")
        if not seat.my_turn or self._asked_in_turn == game.turn:
            return
        self._asked_in_turn = game.turn
        seconds = seat.seconds_left
        if len(game.timeouts[seat.number]) >= TIMEOUTS_UNTIL_ABSENT:
            note("The table has stopped waiting for you. Make a move to come back.")
        elif not seconds:
            seconds = game.created.clock_ms / 1000
        clock = f", {ceil(seconds)} s" if seconds else ""
        if isinstance(game, PileGame):
            note("\n".join([*outlook(game, seat.number), _question(game, seat.number, clock)]))
            return
        hand = classic(game).seat_view(seat.number, 0).playable
        cards = ", ".join(f"{slot + 1} is {card.code}" for slot, card in hand)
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
            choice = self._choice_in(answer)
            self.wants_a_bot = answer == "fill" and waits_alone(seat) and not may_fill(seat)
            if self.wants_a_bot or (choice is None and answer in ("q", "quit")):
                if seat.game.status == "waiting" and seat.online and not self._withdraw:
                    await seat.leave()
                return
            try:
                await (self._act_on(answer) if choice is None else self._move(choice))
            except Refusal as refusal:
                note(f"{'Too late' if refusal.code in TOO_LATE else 'Refused'}: {refusal}.")

    def _choice_in(self, answer: str) -> int | list[str] | None:
        seat, game = self._seat, self._seat.game
        if not seat.can_play:
            return None
        if asked := game.asked(seat.number):
            return words_chosen(answer, asked.choices or (), asked.count or 1)
        playable = classic(game).seat_view(seat.number, 0).playable
        slots = (slot for slot, card in playable if answer in (str(slot + 1), card.code.lower()))
        return next(slots, None)

    async def _move(self, choice: int | list[str]) -> None:
        self._tell_if_offline("move")
        await self._seat.move(choice)

    async def _act_on(self, answer: str) -> None:
        seat, game = self._seat, self._seat.game
        if answer == "withdraw" and self._withdraw:
            await self._withdraw()
        elif answer == "resign":
            self._tell_if_offline("resignation")
            await seat.resign()
        elif answer == "fill":
            await seat.fill()
        elif answer == "qr":
            link = await self._client.link_to_share(self._client.address.link(seat.id))
            show_qr(link)
            note(link)
        elif answer == "rules":
            ruleset = await hosted_ruleset(self._client, game.created.ruleset)
            note(rules_text(ruleset, game.created.options))
        elif answer == "table" and isinstance(game, PileGame):
            note("\n".join(position(game)))
        elif answer == "unseen" and not isinstance(game, PileGame):
            unseen = unseen_cards(classic(game))
            note(f"{unseen.total()} unseen: {' '.join(card.code for card in unseen.elements())}")
        elif not seat.can_play:
            note("It is not your turn. You can quit.")
        else:
            asked = game.asked(seat.number)
            note(f"Type {asked.count} of the choices. {_HELP}" if asked else _CLASSIC_HELP)
            self._asked_in_turn = 0
            self._tell()

    def _tell_if_offline(self, what: str) -> None:
        if not self._seat.online:
            note(f"Sending your {what} as soon as the connection is back. Ctrl-C quits.")


def words_chosen(answer: str, choices: Sequence[str], count: int) -> list[str] | None:
    """Read choices as they are spelt, in any case, or by their numbers."""
    known = _numbered(choices) | {choice.lower(): choice for choice in choices}
    words = [answer] if count == 1 else re.split(r"\s*,\s*" if "," in answer else r"\s+", answer)
    chosen = [known.get(word, "") for word in words]
    return None if fault_in_choice(chosen, choices, count) else chosen


def _numbered(choices: Sequence[str]) -> dict[str, str]:
    # A bid of 1 must never be taken for the first choice, which is a bid of 0.
    if any(choice.isdecimal() for choice in choices):
        return {}
    return {str(number): choice for number, choice in enumerate(choices, 1)}


def _question(game: PileGame, seat: int, clock: str) -> str:
    asked = game.prompts[seat]
    choices = asked.choices or ()
    listed = [f"{number} is {choice}" for number, choice in _numbered(choices).items()] or choices
    wanted = "Your choice?" if asked.count == 1 else f"Your {asked.count} choices?"
    text = sentence(asked.text or asked.kind).rstrip(".")
    colon = ":" * text[-1:].isalnum()
    return f"Turn {game.turn}{clock}. {text}{colon} {', '.join(listed)}. {wanted}"
