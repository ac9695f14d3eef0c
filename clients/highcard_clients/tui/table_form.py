"""The form for a new table."""

from typing import ClassVar, Final

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid, Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static

from highcard.errors import BadInput
from highcard.game.limits import MAX_CLOCK_SECONDS, MAX_PACKS, MAX_SEATS, MIN_SEATS
from highcard.rulesets.highcard.strategies import STRATEGIES
from highcard_clients.new_table import DEFAULT_CLOCK, NewTable
from highcard_clients.tui.keys import bind

# Each field's label, first value, least and most.
_NUMBERS: Final = {
    "seats": ("Seats", MIN_SEATS, MIN_SEATS, MAX_SEATS),
    "packs": ("Packs of 52 cards", 1, 1, MAX_PACKS),
    "clock": ("Seconds a turn (0 for no clock)", DEFAULT_CLOCK, 0, MAX_CLOCK_SECONDS),
    "bots": ("Seats for bots", 0, 0, MAX_SEATS - 1),
}
_UNLISTED: Final = "only by its link"


class Choice(Widget, can_focus=True):
    """One of a few words. Textual's Select fails if its screen closes while it is mounting."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left", "turn(-1)"),
        bind("right,space", "turn(1)"),
    ]

    def __init__(self, options: list[str], id: str) -> None:
        super().__init__(id=id)
        self._options = options
        self.value = options[0]

    def render(self) -> Text:
        return Text(f"← {self.value} →")

    def on_click(self) -> None:
        self.action_turn(1)

    def action_turn(self, step: int) -> None:
        self.value = self._options[(self._options.index(self.value) + step) % len(self._options)]
        self.refresh()


class TableForm(ModalScreen[NewTable | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("escape", "dismiss(None)"),
        bind("enter", "submit", priority=True),
    ]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "New table"
            box.border_subtitle = "tab moves · enter opens it · esc cancels"
            with Grid():
                for field, (label, value, _, _) in _NUMBERS.items():
                    yield Label(label)
                    yield Input(str(value), id=field, restrict="[0-9]{0,5}", compact=True)
                yield Label("The bots' strategy")
                yield Choice(list(reversed(STRATEGIES)), id="strategy")
                yield Label("Who can find it")
                yield Choice(["anyone", _UNLISTED], id="reach")
            yield Static(classes="fault")
            yield Button("Open the table", variant="primary", compact=True)

    def on_button_pressed(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        try:
            seats, packs, clock, bots = map(self._number, _NUMBERS)
            strategies = [self.query_one("#strategy", Choice).value] * bots
            unlisted = self.query_one("#reach", Choice).value == _UNLISTED
            self.dismiss(
                NewTable(
                    strategies, seats, options={"packs": packs}, clock=clock, unlisted=unlisted
                )
            )
        except BadInput as error:
            self.query_one(".fault", Static).update(Text(str(error)))

    def _number(self, field: str) -> int:
        _, _, least, most = _NUMBERS[field]
        box = self.query_one(f"#{field}", Input)
        if not (box.value and least <= int(box.value) <= most):
            box.focus()
            raise BadInput(f"{field} must be from {least} to {most}")
        return int(box.value)
