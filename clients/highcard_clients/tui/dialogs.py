"""Small screens that open over another."""

from collections.abc import Sequence
from typing import ClassVar, Final

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from highcard.errors import Refusal
from highcard.game.names import checked_name
from highcard.text.wording import inert
from highcard_clients.tui import palette as ink
from highcard_clients.tui.keys import bind
from highcard_clients.tui.scene import BY_CLOCK

_RULES: Final = (
    "Each turn, everyone plays one card face down and draws another. The card with the most points "
    "takes the points of them all, and if the most is shared nobody scores. An ace is 15, and a "
    "jack, queen or king 10. The highest score at the end wins. When time runs out, the clock "
    f"plays your highest card ({BY_CLOCK}). ✓ marks a player who holds their name."
)


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [bind("escape,question_mark,q,enter", "dismiss")]

    def __init__(self, bindings: Sequence[BindingType]) -> None:
        super().__init__()
        self._keys = [
            next(iter(Binding.make_bindings([one])))
            for one in bindings
            if isinstance(one, Binding) and one.tooltip
        ]

    def compose(self) -> ComposeResult:
        lines = [
            Text.assemble((f"{self.app.get_key_display(key):>9}  ", ink.GOLD), key.tooltip)
            for key in self._keys
        ]
        with VerticalScroll(classes="dialog wide") as box:
            box.border_title, box.border_subtitle = "Help", "esc closes"
            yield Static(Text("\n").join([*lines, Text(), Text(_RULES, ink.FAINT)]))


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
