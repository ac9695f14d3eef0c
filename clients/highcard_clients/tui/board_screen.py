"""What a live table and a replay both show."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Footer

from highcard_clients.tui.base_screen import BaseScreen
from highcard_clients.tui.chart import Chart
from highcard_clients.tui.scene import Scene
from highcard_clients.tui.unseen_panel import UnseenPanel
from highcard_clients.tui.widgets import Board, StatusLines, TitleBar


class BoardScreen(BaseScreen):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        # Held, not looked up: an event may arrive while the screen is being taken down.
        self._title, self._chart, self._status = TitleBar(), Chart(), StatusLines()
        self._board, self._unseen = Board(scene), UnseenPanel(scene.game)

    def compose(self) -> ComposeResult:
        yield self._title
        yield Horizontal(self._board, self._unseen)
        yield self._chart
        yield self._status
        yield Footer()

    def action_unseen(self) -> None:
        self._unseen.display = not self._unseen.display

    def _show_scene(self, scene: Scene) -> None:
        self._board.show(scene)
        self._unseen.show(scene.game)
