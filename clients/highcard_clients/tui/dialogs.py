"""Small screens that open over another."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from highcard.errors import Refusal
from highcard.game.names import checked_name
from highcard.text.wording import inert
from highcard_clients.qr import qr_code
from highcard_clients.tui import palette as ink
from highcard_clients.tui.keys import bind


class Sheet(ModalScreen[None]):
    """Something to read."""

    BINDINGS: ClassVar[list[BindingType]] = [bind("escape,question_mark,q,s,enter", "dismiss")]

    def __init__(self, heading: str, lines: Sequence[Text]) -> None:
        super().__init__()
        self._heading, self._lines = heading, lines

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog wide") as box:
            box.border_title, box.border_subtitle = self._heading, "↑ ↓ scroll · esc closes"
            yield Static(Text("\n").join(self._lines))


class Invitation(ModalScreen[None]):
    """A link, for a phone's camera."""

    BINDINGS: ClassVar[list[BindingType]] = [bind("escape,i,q,enter", "dismiss")]

    def __init__(self, link: str) -> None:
        super().__init__()
        self._link = link

    def compose(self) -> ComposeResult:
        lines = [*qr_code(self._link), Text(self._link, ink.GOLD), Text("esc closes", ink.FAINT)]
        yield Static(Text("\n").join(lines), id="invitation")


class Confirm(ModalScreen[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("y", "dismiss(True)"),
        bind("n,escape", "dismiss(False)"),
    ]

    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        choices = Text.assemble(("y", ink.GOLD), " yes   ", ("n", ink.GOLD), " no")
        with Vertical(classes="dialog narrow"):
            yield Static(Text.assemble(self._question, "\n\n", choices))


class NameForm(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [bind("escape", "dismiss(None)")]

    def __init__(self, name: str) -> None:
        super().__init__()
        self._current = name

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog narrow") as box:
            box.border_title, box.border_subtitle = "Your name", "enter saves · esc cancels"
            yield Input(self._current, compact=True)
            yield Static(classes="fault")

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        try:
            self.dismiss(checked_name(submitted.value.strip()))
        except Refusal as refusal:
            self.query_one(".fault", Static).update(Text(inert(refusal.message)))
