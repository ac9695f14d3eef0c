"""The tables that are live, and the games that have ended."""

from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import DataTable, Footer, Static

from highcard.errors import HighcardError
from highcard.protocol.summary import Summary
from highcard_clients.new_table import NewTable
from highcard_clients.phrases import players_of, progress_of
from highcard_clients.sdk import saved_seats
from highcard_clients.tui import palette as ink
from highcard_clients.tui.dialogs import Help, NameForm
from highcard_clients.tui.drawing import fit
from highcard_clients.tui.table_form import TableForm
from highcard_clients.tui.widgets import TitleBar

if TYPE_CHECKING:
    from highcard_clients.tui.app import HighcardApp


class LobbyScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", priority=True, tooltip="Join, resume, watch or replay"),
        Binding("w", "watch", show=False, tooltip="Watch this table"),
        Binding("j", "join", show=False, tooltip="Take a seat at this table, or resume yours"),
        Binding("b", "bot", "Play a bot", tooltip="Start a game against the counter bot"),
        Binding("n", "new", "New table", tooltip="Open a table for people, bots or both"),
        Binding("tab", "switch", "Live/Ended", priority=True, tooltip="Live or ended games"),
        Binding("a", "rename", show=False, tooltip="Change the name that you play as"),
        Binding("question_mark", "help", "Help"),
        Binding("q", "app.quit", "Quit", tooltip="Quit"),
    ]

    if TYPE_CHECKING:
        app = getters.app(HighcardApp)

    def __init__(self) -> None:
        super().__init__()
        self._grid: DataTable[Text] = DataTable(cursor_type="row", cursor_foreground_priority="css")
        self._title, self._tabs, self._empty = TitleBar(), Static(id="tabs"), Static(id="empty")
        self._live: list[Summary] = []
        # None while the live tables are shown.
        self._ended: list[Summary] | None = None
        self._next_page: str | None = None
        self._listed: list[Summary] = []
        self._ours: set[str] = set()

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._tabs
        yield self._grid
        yield self._empty
        yield Footer()

    def on_mount(self) -> None:
        self.app.attempt(self._follow, exclusive=False)

    def on_screen_resume(self) -> None:
        try:
            self._ours = {ticket.game for ticket in saved_seats.remembered(self.app.client.address)}
        except (HighcardError, OSError) as error:
            self.app.complain(error)
        self._show()

    def on_resize(self) -> None:
        self._show()

    def on_data_table_row_selected(self) -> None:
        self.action_open()

    def on_data_table_row_highlighted(self, row: DataTable.RowHighlighted) -> None:
        if self._ended and self._next_page and row.cursor_row == len(self._ended) - 1:
            cursor, self._next_page = self._next_page, None
            self.app.attempt(self._load_ended, self._ended, cursor, exclusive=False)

    def action_open(self) -> None:
        if not (game := self._selected()):
            return
        can_sit = game.status == "waiting" or (game.id in self._ours and not game.ended_at)
        if can_sit and self.app.as_player:
            self.action_join()
        else:
            self.action_watch()

    def action_watch(self) -> None:
        if game := self._selected():
            self.app.attempt(self.app.spectate, game.id)

    def action_join(self) -> None:
        if game := self._selected():
            self.app.attempt(self.app.join, game.id)

    def action_bot(self) -> None:
        self._open_table(NewTable.of(["counter"]))

    def action_new(self) -> None:
        self.app.push_screen(TableForm(), self._open_table)

    def action_switch(self) -> None:
        self._ended = [] if self._ended is None else None
        self._next_page = None
        self._show()
        if self._ended is not None:
            self.app.attempt(self._load_ended, self._ended, None, exclusive=False)

    def action_rename(self) -> None:
        def rename(name: str | None) -> None:
            self.app.player_name = name or self.app.player_name
            self._show()

        self.app.push_screen(
            NameForm(self.app.player_name or saved_seats.default_name(self.app.client.address)),
            rename,
        )

    def action_help(self) -> None:
        self.app.push_screen(Help(self.BINDINGS))

    def _open_table(self, new: NewTable | None) -> None:
        if new:
            self.app.attempt(self.app.create, new)

    def _selected(self) -> Summary | None:
        return self._listed[self._grid.cursor_row] if self._listed else None

    async def _follow(self) -> None:
        async for games in self.app.client.lobby():
            self._live = games
            if self.is_current:
                self._show()

    async def _load_ended(self, shown: list[Summary], cursor: str | None) -> None:
        page = await self.app.client.games(order="ended", cursor=cursor)
        if shown is self._ended:
            shown += page.games
            self._next_page = page.cursor
            self._show()

    def _show(self) -> None:
        client, is_live = self.app.client, self._ended is None
        name = Text(
            f"you are {self.app.player_name or saved_seats.default_name(self.app.client.address)}",
            ink.FAINT,
        )
        offline = Text("offline, reconnecting...", f"bold {ink.ALARM}")
        self._title.show(str(client.address), name if client.online else offline)
        on, off = f"bold {ink.RAIL} on {ink.GOLD}", ink.FAINT
        live = (f" Live ({len(self._live)}) ", on if is_live else off)
        tabs = Text.assemble(live, " ", (" Ended ", off if is_live else on))
        self._tabs.update(tabs)
        self._list(list(self._live if self._ended is None else self._ended))
        hint = "No table is open. Press b to play a bot, or n to open one for your friends."
        self._empty.update(hint if is_live else "No game has ended yet.")
        self._empty.display, self._grid.display = not self._listed, bool(self._listed)
        self._grid.focus()

    def _list(self, games: list[Summary]) -> None:
        """Replace the rows, and keep the cursor on its game as others come and go."""
        grid, selected, scrolled = self._grid, self._selected(), self._grid.scroll_y
        width = max(10, self.size.width - 44)
        grid.clear(columns=True)
        for label, size in (("Game", 8), ("Players", width), ("State", 15), ("Score", 11)):
            grid.add_column(label, width=size)
        for game in games:
            is_ours = game.id in self._ours and not game.ended_at
            players = Text("▸ " * is_ours + players_of(game), "bold" if is_ours else "")
            state = Text(progress_of(game), ink.GOLD if game.status == "waiting" else "")
            scores = Text(_scores_of(game))
            grid.add_row(Text(game.id[:8], ink.FAINT), fit(players, width), state, scores)
        self._listed, ids = games, [game.id for game in games]
        grid.scroll_y = scrolled
        grid.move_cursor(row=ids.index(selected.id) if selected and selected.id in ids else 0)


def _scores_of(game: Summary) -> str:
    scores = game.scores or ()
    return f"best {max(scores)}" if len(scores) > 2 else " : ".join(map(str, scores))
