"""A game that a client follows, through any number of lost connections."""

from collections.abc import AsyncIterator
from typing import Generic, cast

from typing_extensions import TypeVar

from highcard.game.state import Game
from highcard.protocol.messages import TablePush
from highcard.rulesets.highcard.state import ClassicGame
from highcard.streams.stream import Event
from highcard_clients.sdk.follower import Followed
from highcard_clients.sdk.game_follower import GameFollower
from highcard_clients.sdk.ledger.watching import LedgerCheck

GameT = TypeVar("GameT", bound=Game, default=ClassicGame, covariant=True)


class Table(Followed[GameFollower], Generic[GameT]):
    """`game`, `events` and `presence` keep themselves up to date until the table is closed."""

    @property
    def game(self) -> GameT:
        """The newest state, which may be ahead of the event that a loop has reached."""
        game = self._follower.shown.game
        assert game is not None, "a table is handed out once it has caught up"
        return cast(GameT, game)

    @property
    def events(self) -> list[Event]:
        return list(self._follower.shown.events)

    @property
    def presence(self) -> TablePush | None:
        return self._follower.presence

    @property
    def revealed(self) -> bool:
        """Whether the game has ended, and `game` and `events` hide nothing any more."""
        return self._follower.revealed

    @property
    def seconds_left(self) -> float | None:
        presence = self.presence
        if not presence or self.game.ending or presence.turn != self.game.turn:
            return None
        return self._follower.counted_down(presence.seconds_left)

    @property
    def expires_in(self) -> float | None:
        """Seconds until a table that is still waiting for players is aborted."""
        if not self.presence or self.game.status != "waiting":
            return None
        return self._follower.counted_down(self.presence.expires_in)

    async def __aiter__(self) -> AsyncIterator[Event]:
        """Yield every event from the first to the last, as it was sent."""
        feed, index = self._follower.live, 0
        async for _ in self._follower.updates():
            while index < len(feed.events):
                yield feed.events[index]
                index += 1
            if feed.has_ended:
                return

    async def changes(self) -> AsyncIterator[GameT]:
        """Yield the state now, and whenever anything here has changed, until the table closes."""
        async for _ in self._follower.updates():
            yield self.game

    async def ended(self) -> GameT:
        """Wait for the end, and return the game with nothing hidden."""
        await self._follower.until(lambda: self._follower.is_concluded)
        return self.game

    async def check_ledger(self) -> LedgerCheck:
        """Wait for the end, and check that the game is in a ledger that has only grown."""
        await self.ended()
        return await self._follower.check_ledger()
