"""A table where the client holds a seat."""

import random
from collections.abc import AsyncIterator
from typing import Any, Final, cast

from highcard.engine.view import words_in
from highcard.errors import Refusal
from highcard.game.commands import CLASSIC
from highcard.game.strategies import AnyStrategy, choose
from highcard.rulesets.highcard.state import classic
from highcard_clients.sdk.seat_follower import SeatFollower
from highcard_clients.sdk.table import GameT, Table

# The clock, or another player's resignation, came before the play.
TOO_LATE: Final = frozenset({"already_played", "wrong_turn", "game_over"})


class Seat(Table[GameT]):
    """Its requests wait out a lost connection, however long that takes."""

    _follower: SeatFollower

    @property
    def name(self) -> str:
        return self._follower.name

    @property
    def number(self) -> int:
        return self._follower.number

    @property
    def has_left(self) -> bool:
        return self._follower.has_left

    @property
    def rules_checked(self) -> bool:
        """Whether the audit at the end had the game's ruleset at hand."""
        return self._follower.rules_checked

    @property
    def can_play(self) -> bool:
        """Whether the turn lacks this seat's move. One that is made offline is sent on return."""
        game = self.game
        is_playing = game.status == "playing" and self.number not in game.resigned
        return is_playing and self.number in game.to_move()

    @property
    def my_turn(self) -> bool:
        return self.online and self.can_play

    async def turns(self) -> AsyncIterator[Any]:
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
        game = classic(self.game)
        turn = game.turn if turn is None else turn
        hand = game.players[self.number].slots if game.players and turn == game.turn else []
        card = hand[slot] if 0 <= slot < len(hand) else None
        await self._follower.play(turn, slot, card.code if card else None)

    async def move(self, choice: object, *, prompt: int | None = None) -> None:
        """Answer a prompt as a strategy would, in any ruleset.

        Name the `prompt`, and a late move cannot answer the next one.
        """
        game = self.game
        if game.created.ruleset == CLASSIC:
            return await self.play(cast(int, choice), turn=prompt)
        if prompt is None and not self.can_play:
            raise Refusal("illegal_move", "this seat has no prompt to answer")
        prompt = game.prompt_of(self.number) if prompt is None else prompt
        return await self._follower.move(game, prompt, words_in(choice))

    async def fill(self, strategy: str | None = None) -> None:
        """Give the free seats to bots, which starts the game."""
        await self._follower.fill(strategy)

    async def play_with(self, strategy: AnyStrategy) -> GameT:
        """Let a function play every turn, and return the ended game."""
        name = getattr(strategy, "__name__", repr(strategy))
        async for view in self.turns():
            try:
                await self.move(choose(name, strategy, view, self.id), prompt=view.prompt)
            except Refusal as refusal:
                if refusal.code not in TOO_LATE:
                    raise
        return await self.ended()

    def share(self) -> None:
        """Say that another device may play this seat too, so that its moves fail no check."""
        self._follower.share()

    async def resign(self) -> None:
        await self._follower.resign()
        await self._follower.until(lambda: self.number in self.game.resigned)

    async def leave(self) -> None:
        """Free the seat before the game starts, and close the table."""
        await self._follower.leave()

    async def rematch(self) -> str:
        """Return the id of a new table like this one. Every player who asks gets the same."""
        return await self._follower.rematch()
