"""The board, and the bars above and below it."""

from rich.text import Text
from textual.events import Click
from textual.message import Message
from textual.widget import Widget

from highcard.record.wording import counted
from highcard.rules.state import Game
from highcard_clients.tui import palette as ink
from highcard_clients.tui.drawing import centred, fit
from highcard_clients.tui.layouts import lay_out
from highcard_clients.tui.scene import Scene


class Board(Widget):
    ALLOW_SELECT = False

    class CardClicked(Message):
        def __init__(self, slot: int) -> None:
            super().__init__()
            self.slot = slot

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene = scene

    def show(self, scene: Scene) -> None:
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


class StatusLines(Widget):
    """Two centred lines."""

    def __init__(self) -> None:
        super().__init__()
        self._lines = [Text(), Text()]

    def show(self, first: Text, second: Text) -> None:
        self._lines = [first, second]
        self.refresh()

    def render(self) -> Text:
        return Text("\n").join(centred(line, self.size.width) for line in self._lines)


def progress(game: Game) -> str:
    if not game.players:
        return f"{counted(game.created.seats, 'seat')} · {counted(game.created.packs, 'pack')}"
    if game.ending:
        return f"Ended after {counted(len(game.history), 'turn')}"
    return f"Turn {game.turn} of {game.turns} · {counted(game.deck.top_card, 'card')} left"
