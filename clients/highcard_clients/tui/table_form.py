"""The form for a new table."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label, Select, Static

from highcard.errors import BadInput
from highcard.rules.strategies import STRATEGIES
from highcard_clients.cli.tables.new_table import DEFAULT_CLOCK, NewTable

# Each field's label, first value, least and most.
_NUMBERS = {
    "seats": ("Seats", 2, 2, 10),
    "packs": ("Packs", 1, 1, 6),
    "clock": ("Seconds a turn (0 for no clock)", DEFAULT_CLOCK, 0, 86_400),
    "bots": ("Seats for bots", 0, 0, 9),
}


class TableForm(ModalScreen[NewTable | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)")]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "New table"
            box.border_subtitle = "tab moves · enter opens it · esc cancels"
            with Grid():
                for field, (label, value, _, _) in _NUMBERS.items():
                    yield Label(label)
                    yield Input(str(value), id=field, restrict="[0-9]{0,5}", compact=True)
                yield Label("The bots' strategy")
                options = [(name, name) for name in STRATEGIES]
                yield Select(
                    options, value="counter", id="strategy", allow_blank=False, compact=True
                )
                yield Label("Who can find it")
                reach = [("anyone", False), ("only by its link", True)]
                yield Select(reach, value=False, id="unlisted", allow_blank=False, compact=True)
            yield Static(classes="fault")
            yield Button("Open the table", variant="primary", compact=True)

    def on_input_submitted(self) -> None:
        self._submit()

    def on_button_pressed(self) -> None:
        self._submit()

    def _submit(self) -> None:
        try:
            seats, packs, clock, bots = map(self._number, _NUMBERS)
            strategies = [str(self.query_one("#strategy", Select).value)] * bots
            unlisted = self.query_one("#unlisted", Select).value is True
            self.dismiss(NewTable.of(strategies, seats, packs, clock, unlisted))
        except BadInput as error:
            self.query_one(".fault", Static).update(Text(str(error)))

    def _number(self, field: str) -> int:
        _, _, least, most = _NUMBERS[field]
        box = self.query_one(f"#{field}", Input)
        if not (box.value and least <= int(box.value) <= most):
            box.focus()
            raise BadInput(f"{field} must be from {least} to {most}")
        return int(box.value)
