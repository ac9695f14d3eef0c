"""A game as text."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Footer, Static

from highcard.text.wording import inert
from highcard_clients.tui.keys import QUIT, bind


class TranscriptScreen(Screen[None]):
    """It opens at a turn, or at its end if it has not reached that turn."""

    BINDINGS: ClassVar[list[BindingType]] = [bind("escape,t", "app.back", "Back"), QUIT]

    def __init__(self, text: str, turn: int | None = None) -> None:
        super().__init__()
        lines = inert(text).splitlines()
        starts = (row for row, line in enumerate(lines) if line.startswith(f"{turn}) "))
        cut = 0 if turn is None else next(starts, max(0, len(lines) - 1))
        # In two parts, since lines wrap, and only a widget knows where it ends up.
        self._parts = [Static(Text("\n".join(part))) for part in (lines[:cut], lines[cut:]) if part]

    def compose(self) -> ComposeResult:
        yield VerticalScroll(*self._parts)
        yield Footer()

    def on_mount(self) -> None:
        if self._parts:
            self.call_after_refresh(self._parts[-1].scroll_visible, animate=False, top=True)
