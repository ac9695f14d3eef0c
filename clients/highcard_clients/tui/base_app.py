"""What the live app and the replay share: the look, going back, and how they end."""

from typing import ClassVar

from textual.app import App
from textual.binding import BindingType

from highcard_clients.tui.hangup import on_hangup
from highcard_clients.tui.keys import bind
from highcard_clients.tui.palette import THEME


class BaseApp(App[None]):
    TITLE = "Highcard"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [bind("ctrl+c", "quit", priority=True)]

    def __init__(self) -> None:
        super().__init__()
        self.failure: Exception | None = None
        self.register_theme(THEME)
        self.theme = THEME.name

    async def show(self) -> None:
        with on_hangup(lambda: self.call_later(self.action_quit)):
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
