"""The tables that are live, the games that have ended, and the tournaments."""

import asyncio
from contextlib import suppress
from typing import ClassVar, Final

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import DataTable, Footer, Static

from highcard.errors import HighcardError, Refusal
from highcard.protocol.summary import Summary
from highcard.tournaments.view import TournamentSummary
from highcard_clients.new_table import NewTable
from highcard_clients.sdk import Client, names, saved_seats
from highcard_clients.sdk.name_choices import default_name
from highcard_clients.tui import lobby_lists
from highcard_clients.tui import navigation as go
from highcard_clients.tui import palette as ink
from highcard_clients.tui.base_screen import BaseScreen, attempt
from highcard_clients.tui.dialogs import NameForm
from highcard_clients.tui.keys import HELP, QUIT, bind
from highcard_clients.tui.list_view import ListView
from highcard_clients.tui.table_form import TableForm
from highcard_clients.tui.widgets import TitleBar, tabs

# Each tab, and what it says while it is empty.
_TABS: Final = {
    "Live": "No table is open. Press b to play a bot, or n to open one for your friends.",
    "Ended": "No game has ended yet.",
    "Tournaments": "There is none yet. `highcard tournament create` makes one.",
}
_OWN_GAMES_LOOKED_UP: Final = 10
_TOURNAMENT_POLL_SECONDS: Final = 4


class LobbyScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "open", "Open", "Join, resume, watch or replay", priority=True),
        bind("w", "watch", help="Watch this table"),
        bind("j", "join", help="Take a seat or resume yours; enter a tournament"),
        bind("b", "bot", "Play a bot", "Start a game against the counter bot"),
        bind("n", "new", "New table", "Open a table for people, bots or both"),
        bind(
            "tab", "switch", "Next list", "Live tables, ended games or tournaments", priority=True
        ),
        bind("a", "rename", help="Change the name that you play as"),
        HELP,
        QUIT,
    ]

    def __init__(self, client: Client, player_name: str | None, *, as_player: bool) -> None:
        super().__init__()
        self.player_name = player_name
        self._client, self._as_player = client, as_player
        self._title, self._list = TitleBar(), ListView()
        self._tabs, self._empty = Static(id="tabs"), Static(id="empty")
        self._tab = "Live"
        self._live: list[Summary] = []
        self._ended: list[Summary] = []
        self._next_page: str | None = None
        self._tournaments: list[TournamentSummary] = []
        self._hints = dict(_TABS)
        # The games where this user has a seat, and those of them that no list shows.
        self._ours: set[str] = set()
        self._unlisted: list[Summary] = []
        self._default_name = ""
        self._claimed: str | None = None

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._tabs
        yield self._list
        yield self._empty
        yield Footer()

    def on_mount(self) -> None:
        attempt(self, self._follow)
        attempt(self, self._poll_tournaments)

    def on_screen_resume(self) -> None:
        self._show()
        attempt(self, self._recall_seats)

    def on_resize(self) -> None:
        self._show()

    def on_data_table_row_selected(self) -> None:
        self.action_open()

    def on_data_table_row_highlighted(self, row: DataTable.RowHighlighted) -> None:
        if self._tab == "Ended" and self._next_page and row.cursor_row == len(self._ended) - 1:
            cursor, self._next_page = self._next_page, None
            attempt(self, self._load_ended, cursor)

    def action_open(self) -> None:
        seats = [g.id for g in self._unfinished() if g.status == "waiting" or g.id in self._ours]
        chosen = self._list.selected or ""
        if self._as_player and (chosen in seats or self._client.tournaments.has_entered(chosen)):
            self.action_join()
        else:
            self.action_watch()

    def action_watch(self) -> None:
        if chosen := self._list.selected:
            is_game = self._tab != "Tournaments"
            self.post_message(go.Watch(chosen) if is_game else go.OpenTournament(chosen))

    def action_join(self) -> None:
        if chosen := self._list.selected:
            is_game = self._tab != "Tournaments"
            self.post_message(go.Join(chosen) if is_game else go.OpenTournament(chosen, True))

    def action_bot(self) -> None:
        self._open_table(NewTable())

    def action_new(self) -> None:
        self.app.push_screen(TableForm(), self._open_table)

    def action_switch(self) -> None:
        order = list(_TABS)
        self._tab = order[(order.index(self._tab) + 1) % len(order)]
        self._show()
        if self._tab == "Ended":
            attempt(self, self._load_ended, None)

    def action_rename(self) -> None:
        def rename(name: str | None) -> None:
            self.player_name = name or self.player_name
            self._show()

        self.app.push_screen(NameForm(self.player_name or self._default_name), rename)

    def _open_table(self, new: NewTable | None) -> None:
        if new:
            self.post_message(go.Create(new))

    def _unfinished(self) -> list[Summary]:
        listed = {game.id for game in self._live}
        return [game for game in self._unlisted if game.id not in listed] + self._live

    async def _follow(self) -> None:
        async for games in self._client.lobby():
            self._live = games
            if self.is_current:
                self._show()

    async def _poll_tournaments(self) -> None:
        while True:
            try:
                if self.is_current:
                    await self._load_tournaments()
            except HighcardError:
                # The title says when the server is away, and the next poll tries again.
                pass
            await asyncio.sleep(_TOURNAMENT_POLL_SECONDS)

    async def _load_tournaments(self) -> None:
        pages = [await self._client.tournaments.list(status=one) for one in ("unfinished", "ended")]
        if (listed := [one for page in pages for one in page.tournaments]) != self._tournaments:
            self._tournaments = listed
            self._show()

    async def _recall_seats(self) -> None:
        address = self._client.address
        self._default_name = default_name(address)
        self._claimed = names.claimed_name(address)
        ours = list(dict.fromkeys(seat.game for seat in saved_seats.remembered(address)))
        self._ours = set(ours)
        self._show()
        found = []
        for game in ours[:_OWN_GAMES_LOOKED_UP]:
            with suppress(Refusal):
                found.append(await self._client.get(game))
        self._unlisted = [game for game in found if game.unlisted and not game.ended_at]
        self._show()

    async def _load_ended(self, cursor: str | None) -> None:
        page = await self._client.games(order="ended", cursor=cursor)
        self._ended = [*self._ended, *page.games] if cursor else page.games
        self._next_page = page.cursor
        self._show()

    def _show(self) -> None:
        client, name, running = (
            self._client,
            self.player_name or self._default_name,
            self._unfinished(),
        )
        you = Text(f"you are {name}{' ✓' * (name == self._claimed)}", ink.FAINT)
        offline = Text("offline, reconnecting...", f"bold {ink.ALARM}")
        self._title.show(str(client.address), you if client.online else offline)
        under_way = sum(not one.ended_at for one in self._tournaments)
        heading = tabs(_TABS, self._tab, {"Live": len(running), "Tournaments": under_way})
        if any(game.id in self._ours and game.status == "playing" for game in running):
            heading.append("  ▸ Your game is going on", f"bold {ink.GOLD}")
        self._tabs.update(heading)
        if self._tab == "Live":
            listing = lobby_lists.live_games(running, self._ours)
        elif self._tab == "Ended":
            listing = lobby_lists.ended_games(self._ended)
        else:
            listing = lobby_lists.tournaments(self._tournaments)
        self._list.show(listing, self.size.width)
        self._empty.update(Text(self._hints[self._tab]))
        self._empty.display, self._list.display = not listing.rows, bool(listing.rows)
        self._list.focus()
