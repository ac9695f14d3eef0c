"""`highcard bot --stay`: a bot that always has a table open."""

import asyncio
import signal
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Final

from highcard.errors import HighcardError, Refusal
from highcard.game.names import checked_name
from highcard.game.state import Game
from highcard.game.strategies import AnyStrategy
from highcard_clients.cli.output import note, result
from highcard_clients.cli.tables.finding import is_running
from highcard_clients.cli.tables.following import follow
from highcard_clients.cli.tables.own_bots import accept_rematch, bot_name, strategy_for
from highcard_clients.cli.tables.ruleset_flag import RulesetFlag
from highcard_clients.cli.tables.tasks import alongside, cancel, first_of
from highcard_clients.new_table import NewTable, free_if_waiting, hosted_ruleset
from highcard_clients.phrases import name_of, outcome
from highcard_clients.sdk import Client, Seat, UnfairGame, Unreachable, Unseated, saved_seats
from highcard_clients.sdk.address import Address, locate
from highcard_clients.sdk.connection import backoff

# Well under what a server allows one address.
_MOST_TABLES: Final = 16
_SEATS_RECALLED: Final = 100
_REMATCH_SECONDS: Final = 60
# Waiting does not mend these.
_HOPELESS: Final = frozenset({"name_taken", "name_blocked", "bad_request"})


async def stay(
    new: NewTable, spec: str | None, name: str | None, flag: RulesetFlag, server: str | None
) -> None:
    spec, strategy = strategy_for(spec, flag, new.ruleset)
    address, _ = locate("", server)
    own_name = checked_name((name or bot_name(spec)).strip())
    bot = _StayingBot(address, new, flag, strategy, own_name, numbered=not name)
    stopped = asyncio.Event()
    with suppress(NotImplementedError):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopped.set)
    await first_of(bot.run(), stopped.wait())


class _StayingBot:
    """Each table has a task and a connection of its own, so trouble at one leaves the rest be."""

    def __init__(
        self,
        address: Address,
        new: NewTable,
        flag: RulesetFlag,
        strategy: AnyStrategy,
        name: str,
        *,
        numbered: bool,
    ) -> None:
        self._address, self._new, self._strategy = address, new, strategy
        self._connect = partial(Client, address, ruleset_files=flag.files)
        self._name, self._numbered = name, numbered
        # Each table's task, and whether it keeps a seat free for the next visitor.
        self._is_open: dict[asyncio.Task[None], bool] = {}
        self._changed = asyncio.Event()
        self._last_trouble = ""

    async def run(self) -> object:
        try:
            for game in await self._games_to_resume():
                self._start(game)
            while True:
                self._changed.clear()
                for task in [task for task in self._is_open if task.done()]:
                    del self._is_open[task]
                    task.result()
                if not any(self._is_open.values()) and len(self._is_open) < _MOST_TABLES:
                    self._start(None)
                await self._changed.wait()
        finally:
            await cancel(*self._is_open)

    def _start(self, game: str | None) -> None:
        task = asyncio.create_task(self._keep_table(game))
        task.add_done_callback(lambda _: self._changed.set())
        self._is_open[task] = True

    async def _games_to_resume(self) -> list[str]:
        ours = [seat for seat in saved_seats.remembered(self._address) if seat.name == self._name]
        games = [seat.game for seat in ours[:_SEATS_RECALLED] if saved_seats.is_idle(seat)]
        delays = backoff()
        while True:
            try:
                async with self._connect() as client:
                    return [
                        game for game in games if await is_running(client, game, self._new.ruleset)
                    ]
            except Unreachable as error:
                self._complain(error)
                await asyncio.sleep(next(delays))

    async def _keep_table(self, game: str | None) -> None:
        for delay in backoff():
            try:
                async with self._connect() as client:
                    game = game or await self._create(client)
                    seat = await client.join(
                        game, self._name, numbered=self._numbered, ruleset=self._new.ruleset
                    )
                    self._last_trouble = ""
                    await self._play_on(client, seat)
                return
            except (Refusal, Unreachable, UnfairGame, Unseated) as error:
                if isinstance(error, Refusal) and error.code in _HOPELESS:
                    raise
                self._complain(error)
                await asyncio.sleep(delay)
                if game and not isinstance(error, Unreachable):
                    return

    async def _create(self, client: Client) -> str:
        """Leave one seat for a visitor. The server's bots take any others."""
        ruleset = await hosted_ruleset(client, self._new.ruleset)
        bots = [ruleset.usual_strategy] * (ruleset.usual_seats - 2)
        new = replace(self._new, bots=bots, seats=ruleset.usual_seats)
        return await new.create(client, None if self._numbered else self._name)

    async def _play_on(self, client: Client, seat: Seat[Game]) -> None:
        """Play a game, and every rematch that is offered soon after."""
        task = asyncio.current_task()
        assert task is not None
        if seat.game.status == "waiting":
            note(f"{seat.name} is waiting at {client.address.link(seat.id)}")
        try:
            while True:
                async with alongside(self._notice_start(task, seat)):
                    seat = await follow(client, seat, lambda ours: ours.play_with(self._strategy))
                if not seat.game.turn:
                    return
                self._close(task)
                names = ", ".join(name_of(seat.game, one) for one in range(seat.game.created.seats))
                result(f"{seat.id} {names}: {outcome(seat.game)}\n")
                try:
                    seat = await asyncio.wait_for(accept_rematch(client, seat), _REMATCH_SECONDS)
                except TimeoutError:
                    return
        finally:
            await free_if_waiting(seat)

    async def _notice_start(self, task: asyncio.Task[None], seat: Seat[Game]) -> None:
        async for game in seat.changes():
            if game.status != "waiting" or (seat.presence and seat.presence.reserved):
                break
        self._close(task)

    def _close(self, task: asyncio.Task[None]) -> None:
        self._is_open[task] = False
        self._changed.set()

    def _complain(self, error: HighcardError) -> None:
        if str(error) != self._last_trouble:
            self._last_trouble = str(error)
            note(f"warning: {error}. Carrying on.")
