"""The app: which screen is open, and the requests that lead from one to the next."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import ClassVar, Final, TypeVarTuple

from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.worker import Worker

from highcard.errors import HighcardError, Refusal
from highcard.record.wording import inert
from highcard.rules.events import Event
from highcard_clients.new_table import NewTable
from highcard_clients.sdk import Client, Seat, Table
from highcard_clients.tui.lobby_screen import LobbyScreen
from highcard_clients.tui.palette import THEME
from highcard_clients.tui.replay_screen import replay_of
from highcard_clients.tui.table_screen import TableScreen

_LEAVE_SECONDS: Final = 2

Ts = TypeVarTuple("Ts")


def view_replay(
    events: Sequence[Event], turn: int | None = None, signer_if_imported: str | None = None
) -> None:
    """Step through a game until the user quits. Call it outside any event loop."""
    asyncio.run(ReplayApp(events, turn, signer_if_imported).show())


class _App(App[None]):
    TITLE = "Highcard"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self) -> None:
        super().__init__()
        self.failure: Exception | None = None
        self.register_theme(THEME)
        self.theme = THEME.name

    async def show(self) -> None:
        await self.run_async()
        if self.failure:
            raise self.failure

    async def action_back(self) -> None:
        # The bottom of the stack is Textual's own empty screen.
        if len(self.screen_stack) > 2:
            await self.pop_screen()
        else:
            self.exit()

    def _handle_exception(self, error: Exception) -> None:
        """Leave the report to the command, since Textual's own is a traceback."""
        self.failure = self.failure or error
        self.exit()


class ReplayApp(_App):
    def __init__(self, events: Sequence[Event], turn: int | None, signer: str | None) -> None:
        super().__init__()
        self._replay = events, turn, signer

    def on_mount(self) -> None:
        self.push_screen(replay_of(*self._replay))


class HighcardApp(_App):
    def __init__(
        self,
        client: Client,
        table: Table | None = None,
        *,
        as_player: bool,
        player_name: str | None = None,
    ) -> None:
        super().__init__()
        self.client = client
        self.as_player = as_player
        self.player_name = player_name
        self.last_seat: Seat | None = None
        self._first_table = table
        self._table: Table | None = None
        self._is_busy = False
        self._warned: str | None = None

    async def on_mount(self) -> None:
        await self.push_screen(LobbyScreen())
        if self._first_table:
            self.attempt(self._open, self._first_table, self.client.address.turn)

    def attempt(
        self, work: Callable[[*Ts], Awaitable[None]], *arguments: *Ts, exclusive: bool = True
    ) -> Worker[None] | None:
        """Work in the background, and show a failure. A key pressed twice does not work twice."""
        if exclusive and self._is_busy:
            return None
        self._is_busy |= exclusive

        async def run() -> None:
            try:
                await work(*arguments)
            except (HighcardError, OSError) as error:
                self.complain(error)
            finally:
                self._is_busy &= not exclusive

        return self.run_worker(run)

    def complain(self, trouble: object, *, lasting: bool = False) -> None:
        text, seconds = inert(str(trouble)), 3600 if lasting else None
        self.notify(text, severity="warning", timeout=seconds, markup=False)

    async def spectate(self, game: str) -> None:
        await self._open(await self.client.watch(game))

    async def join(self, game: str) -> None:
        try:
            seat = await self.client.join(game, self.player_name)
        except Refusal:
            # Asking for a seat stopped the watching.
            if self._table and self._table.id == game:
                await self.spectate(game)
            raise
        await self._open(seat)

    async def create(self, new: NewTable) -> None:
        await self._open(await new.open(self.client, self.player_name))

    async def rematch(self, seat: Seat) -> None:
        await self._open(await self.client.join(await seat.rematch(), seat.name))

    async def action_back(self) -> None:
        if isinstance(self.screen, TableScreen):
            await self._close_table()
        if not isinstance(self.screen, LobbyScreen):
            await super().action_back()

    async def action_quit(self) -> None:
        await self._close_table()
        self.exit()

    async def _open(self, table: Table, turn: int | None = None) -> None:
        screen: Screen[None] = TableScreen(table)
        if table.revealed and not isinstance(table, Seat):
            summary = await self.client.get(table.id)
            screen = replay_of(table.events, turn, summary.signer if summary.imported else None)
            await table.close()
        await self._close_table()
        while len(self.screen_stack) > 2:
            await self.pop_screen()
        self._table = table
        self.last_seat = table if isinstance(table, Seat) else self.last_seat
        await self.push_screen(screen)
        if self.client.key_warning != self._warned:
            self._warned = self.client.key_warning
            self.complain(f"Warning: {self._warned}", lasting=True)

    async def _close_table(self) -> None:
        table, self._table = self._table, None
        # A game should not start with a player who has walked away.
        if isinstance(table, Seat) and table.game.status == "waiting":
            with suppress(HighcardError, OSError, TimeoutError):
                await asyncio.wait_for(table.leave(), _LEAVE_SECONDS)
        if table:
            await table.close()
