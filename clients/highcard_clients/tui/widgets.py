"""The board, and the bars above and below it."""

from collections.abc import Iterable, Mapping

from rich.text import Text
from textual.events import Click
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from highcard_clients.tui import palette as ink
from highcard_clients.tui.drawing import fit
from highcard_clients.tui.layouts import lay_out
from highcard_clients.tui.pile_layouts import PileScene
from highcard_clients.tui.scene import Scene


class Board(Widget):
    ALLOW_SELECT = False

    class CardClicked(Message):
        def __init__(self, slot: int) -> None:
            super().__init__()
            self.slot = slot

    def __init__(self, scene: Scene | PileScene) -> None:
        super().__init__()
        self._scene = scene

    def show(self, scene: Scene | PileScene) -> None:
        self._scene = scene
        self.refresh()

    def render(self) -> Text:
        return Text("\n").join(lay_out(self._scene, self.size.width, self.size.height))

    def on_click(self, click: Click) -> None:
        if "slot" in click.style.meta:
            self.post_message(self.CardClicked(click.style.meta["slot"]))


class TitleBar(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._left = self._right = Text()

    def show(self, left: str, right: Text) -> None:
        self._left = Text.assemble((" ♠ Highcard  ", f"bold {ink.GOLD}"), left)
        self._right = Text.assemble(" ", right, " ")
        self.refresh()

    def render(self) -> Text:
        return fit(self._left, self.size.width - self._right.cell_len) + self._right


class StatusLines(Static):
    """A few centred lines, which wrap."""

    def show(self, *lines: Text) -> None:
        self.update(Text("\n").join(lines))


def tabs(names: Iterable[str], current: str, counts: Mapping[str, int]) -> Text:
    return Text(" ").join(
        Text(
            f" {name} ({counts[name]}) " if name in counts else f" {name} ",
            f"bold {ink.RAIL} on {ink.GOLD}" if name == current else ink.FAINT,
        )
        for name in names
    )
