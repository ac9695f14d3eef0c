"""The user's own strategies, seated beside them by `play --bot file.py:function`."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from highcard.errors import Refusal
from highcard.game.commands import CLASSIC
from highcard.game.names import MAX_NAME_LENGTH
from highcard.game.state import Game
from highcard.game.strategies import AnyStrategy, choose
from highcard.services.strategies import load_strategy
from highcard_clients.cli.output import note
from highcard_clients.cli.tables.ruleset_flag import RulesetFlag
from highcard_clients.cli.tables.tasks import first_of, in_daemon_thread
from highcard_clients.new_table import free_if_waiting
from highcard_clients.sdk import Client, Seat
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.seat import TOO_LATE


def bot_name(spec: str) -> str:
    return spec.rpartition(":")[2][:MAX_NAME_LENGTH]


def strategy_for(spec: str | None, flag: RulesetFlag, ruleset: str) -> tuple[str, AnyStrategy]:
    """Return a strategy and its spec. By default it is the usual one, if its code is at hand."""
    code = flag.code_of(ruleset)
    spec = spec or (code.usual_strategy if code else "random")
    return spec, load_strategy(spec, note, code)


class OwnBots:
    def __init__(self, specs: Sequence[str], flag: RulesetFlag) -> None:
        self.specs, self._flag = specs, flag
        self._strategies = [load_strategy(spec, note) for spec in specs]
        self._seated: list[_SeatedBot] = []
        # One thinks at a time, since each strategy's imports are swapped in while it does.
        self._thinking = asyncio.Lock()

    @asynccontextmanager
    async def seated(self, address: Address, game: str) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for spec, strategy in zip(self.specs, self._strategies, strict=True):
                # A connection holds one seat in a game.
                client = await stack.enter_async_context(
                    Client(address, ruleset_files=self._flag.files)
                )
                seat = await client.join(
                    game, bot_name(spec), numbered=True, ruleset=self._flag.name or CLASSIC
                )
                self._seated.append(_SeatedBot(client, seat, strategy, self._thinking))
                stack.push_async_callback(self._seated[-1].stand_up)
            yield

    async def play(self) -> None:
        """Play every game and rematch, until a strategy fails or this is cancelled."""
        await first_of(asyncio.Event().wait(), *(bot.play() for bot in self._seated))


class _SeatedBot:
    def __init__(
        self, client: Client, seat: Seat[Game], strategy: AnyStrategy, thinking: asyncio.Lock
    ) -> None:
        self._client, self._seat = client, seat
        self._strategy, self._thinking = strategy, thinking

    async def play(self) -> object:
        while True:
            await self._play_game(self._seat)
            self._seat = await accept_rematch(self._client, self._seat)

    async def stand_up(self) -> None:
        await free_if_waiting(self._seat)

    async def _play_game(self, seat: Seat[Game]) -> None:
        async for view in seat.turns():
            # In a thread, so that the screen stays alive while a slow strategy thinks.
            think = partial(choose, seat.name, self._strategy, view, seat.id)
            async with self._thinking:
                choice = await in_daemon_thread(think)
            try:
                await seat.move(choice, prompt=view.prompt)
            except Refusal as refusal:
                if refusal.code not in TOO_LATE:
                    raise


async def accept_rematch(client: Client, seat: Seat[Game]) -> Seat[Game]:
    """Wait until another player offers one."""
    async for _ in seat.changes():
        if seat.presence and seat.presence.rematch:
            break
    game = await seat.rematch()
    await seat.close()
    return await client.join(game, seat.name, ruleset=seat.game.created.ruleset)
