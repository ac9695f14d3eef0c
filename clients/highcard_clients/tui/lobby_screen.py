"""What can be played, the tables that are live, the archive, the tournaments and the players."""

import asyncio
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import ClassVar, Final

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import DataTable, Footer, Static

from highcard.errors import HighcardError, Refusal
from highcard.game.commands import ANY, CLASSIC
from highcard.protocol.players import RatedPlayer
from highcard.protocol.rulesets import RulesetSummary, summarize_ruleset
from highcard.protocol.summary import Summary
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.text.wording import inert, one_line
from highcard.tournaments.view import TournamentSummary
from highcard_clients.new_table import NewTable
from highcard_clients.sdk import Client, names, saved_seats
from highcard_clients.sdk.name_choices import default_name
from highcard_clients.sdk.source import ServerSource
from highcard_clients.tui import lobby_lists
from highcard_clients.tui import navigation as go
from highcard_clients.tui import palette as ink
from highcard_clients.tui.base_screen import BaseScreen, attempt
from highcard_clients.tui.dialogs import NameForm
from highcard_clients.tui.forms import Search, SearchForm, TableForm, TournamentForm
from highcard_clients.tui.keys import HELP, QUIT, bind
from highcard_clients.tui.list_view import Listing, ListView
from highcard_clients.tui.profile_screen import ProfileScreen
from highcard_clients.tui.widgets import TitleBar, tabs

# Each tab, and what it says while it is empty.
_TABS: Final = {
    "Play": "",
    "Live": "No table is open. Press b to play bots, or n to open one for your friends.",
    "Ended": "No ended game is found.",
    "Tournaments": "There is none yet. Press n to create one.",
    "Players": "No ratings yet. A game is rated when all its players have claimed their names.",
}
_OWN_GAMES_LOOKED_UP: Final = 10
_TOURNAMENT_POLL_SECONDS: Final = 4


class LobbyScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "seek", "Play anyone", "Play whoever else is waiting", priority=True),
        bind("enter", "open", "Open", "Join, resume, watch or replay", priority=True),
        bind("w", "watch", help="Watch this table"),
        bind("j", "join", help="Take a seat or resume yours; enter a tournament"),
        bind("b", "bot", "Bots", "Start a game against bots"),
        bind("n", "new", "New table", "Open a table for people, bots or both"),
        bind("n", "organise", "New", "Among the tournaments: create one"),
        bind("slash", "search", "Search", "Search the ended games"),
        bind("g", "next_ruleset", "Game", "Choose the game for b, n and the leaderboard"),
        bind("v", "tv", "TV", "Watch one game after another"),
        bind("tab", "switch(1)", "Next list", "The next list (also ← →)", priority=True),
        bind("right", "switch(1)", priority=True),
        bind("shift+tab,left", "switch(-1)", priority=True),
        bind("a", "rename", help="Change the name that you play as"),
        HELP,
        QUIT,
    ]

    def __init__(
        self, client: Client, player_name: str | None, tab: str, *, as_player: bool
    ) -> None:
        super().__init__()
        self.player_name = player_name
        self._client, self._as_player = client, as_player
        self._title, self._list = TitleBar(), ListView()
        self._tabs, self._empty, self._about = (
            Static(id="tabs"),
            Static(id="empty"),
            Static(id="about"),
        )
        self._tab = tab
        # The one that is chosen is what b, n and the leaderboard are for.
        self._ruleset = summarize_ruleset(HIGHCARD)
        self._rulesets: dict[str, RulesetSummary] = {CLASSIC: self._ruleset}
        self._live: list[Summary] = []
        self._ended: list[Summary] = []
        self._search = Search()
        self._next_page: str | None = None
        self._tournaments: list[TournamentSummary] = []
        self._players: list[RatedPlayer] = []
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
        yield self._about
        yield Footer()

    def on_mount(self) -> None:
        attempt(self, self._follow)
        attempt(self, self._load_rulesets)
        attempt(self, self._poll_tournaments)

    def on_screen_resume(self) -> None:
        self._show()
        attempt(self, self._recall_seats)

    def on_resize(self) -> None:
        self._show()

    def on_data_table_row_selected(self) -> None:
        (self.action_seek if self._tab == "Play" else self.action_open)()

    def on_data_table_row_highlighted(self, row: DataTable.RowHighlighted) -> None:
        if self._tab == "Play":
            self.rules = self._chosen().text
            self._about.update(Text(inert("\n\n".join(self.rules.split("\n\n")[:2]))))
        if self._tab == "Ended" and self._next_page and row.cursor_row == len(self._ended) - 1:
            cursor, self._next_page = self._next_page, None
            attempt(self, self._load_ended, self._search, cursor)

    def action_seek(self) -> None:
        self.post_message(go.Seek(self._chosen().name))

    def action_open(self) -> None:
        seats = [g.id for g in self._unfinished() if g.status == "waiting" or g.id in self._ours]
        if not (chosen := self._list.selected):
            return
        if self._tab == "Players":
            attempt(self, self._open_profile, chosen)
        elif self._as_player and (chosen in seats or self._client.tournaments.has_entered(chosen)):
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
        self.post_message(go.Create(NewTable(ruleset=self._chosen().name)))

    def action_new(self) -> None:
        def create(new: NewTable | None) -> None:
            if new:
                self.post_message(go.Create(new))

        self.app.push_screen(TableForm(self._chosen()), create)

    def action_organise(self) -> None:
        def create(new: go.NewTournament | None) -> None:
            if new:
                self.post_message(new)

        self.app.push_screen(TournamentForm(self._chosen()), create)

    def action_search(self) -> None:
        def search(wanted: Search | None) -> None:
            if wanted:
                attempt(self, self._load_ended, wanted, None)

        self.app.push_screen(SearchForm(list(self._rulesets.values()), self._search), search)

    def action_next_ruleset(self) -> None:
        order = list(self._rulesets)
        self._ruleset = self._rulesets[order[(order.index(self._ruleset.name) + 1) % len(order)]]
        self._go_to(self._tab)

    def action_tv(self) -> None:
        self.post_message(go.Tv(self))

    def action_switch(self, step: int) -> None:
        order = list(_TABS)
        self._chosen()
        self._go_to(order[(order.index(self._tab) + step) % len(order)])

    def action_rename(self) -> None:
        def rename(name: str | None) -> None:
            self.player_name = name or self.player_name
            self._show()

        self.app.push_screen(NameForm(self.player_name or self._default_name), rename)

    def _chosen(self) -> RulesetSummary:
        if self._tab == "Play":
            self._ruleset = self._rulesets.get(self._list.selected or "", self._ruleset)
        return self._ruleset

    def _go_to(self, tab: str) -> None:
        self._tab, self._players = tab, []
        self._show()
        if tab == "Ended":
            attempt(self, self._load_ended, self._search, None)
        elif tab == "Players":
            attempt(self, self._load_players, self._ruleset)

    def _unfinished(self) -> list[Summary]:
        listed = {game.id for game in self._live}
        return [game for game in self._unlisted if game.id not in listed] + self._live

    async def _follow(self) -> None:
        async for games in self._client.lobby(ruleset=ANY):
            self._live = games
            if self.is_current:
                self._show()

    async def _load_rulesets(self) -> None:
        self._rulesets |= {ruleset.name: ruleset for ruleset in await self._client.rulesets()}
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
        listing = partial(self._client.tournaments.list, ruleset=ANY)
        pages = [await listing(status="unfinished"), await listing(status="ended")]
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

    async def _load_ended(self, search: Search, cursor: str | None) -> None:
        page = await self._client.games(order="ended", cursor=cursor, **asdict(search))
        self._ended = [*self._ended, *page.games] if cursor else page.games
        self._search, self._next_page = search, page.cursor
        self._show()

    async def _load_players(self, ruleset: RulesetSummary) -> None:
        players = (await ServerSource(self._client).leaderboard(ruleset.name)).players
        if ruleset is self._ruleset:
            self._players = players
            self._show()

    async def _open_profile(self, name: str) -> None:
        profile = await ServerSource(self._client).profile(name, self._ruleset.name)
        if self.is_current:
            await self.app.push_screen(ProfileScreen(profile, self._ruleset.title))

    def _listing(self) -> tuple[str, Listing]:
        """Return the tab's caption and its rows."""
        title, running = self._ruleset.title, self._unfinished()
        match self._tab:
            case "Play":
                rulesets = self._rulesets.values()
                return "What do you want to play?", lobby_lists.rulesets(rulesets, running)
            case "Live":
                return f"b and n start {title}", lobby_lists.live_games(running, self._ours)
            case "Ended":
                wanted = (one for one in asdict(self._search).items() if one[1] not in (None, ANY))
                caption = ", ".join(f"{key} {value}" for key, value in wanted)
                return caption and f"Only {caption}", lobby_lists.ended_games(self._ended)
            case "Tournaments":
                return f"n creates one of {title}", lobby_lists.tournaments(self._tournaments)
        return f"The best at {title}; ? is provisional", lobby_lists.players(self._players)

    def _show(self) -> None:
        client, tab, running = self._client, self._tab, self._unfinished()
        name = self.player_name or self._default_name
        you = Text(f"you are {name}{' ✓' * (name == self._claimed)}", ink.FAINT)
        offline = Text("offline, reconnecting...", f"bold {ink.ALARM}")
        self._title.show(str(client.address), you if client.online else offline)
        under_way = sum(not one.ended_at for one in self._tournaments)
        caption, listing = self._listing()
        heading = tabs(_TABS, tab, {"Live": len(running), "Tournaments": under_way})
        heading.append(f"\n\n{one_line(caption)}", "bold" if tab == "Play" else ink.FAINT)
        if any(game.id in self._ours and game.status == "playing" for game in running):
            heading.append("   ▸ Your game is going on, under Live", f"bold {ink.GOLD}")
        self._tabs.update(heading)
        self._list.show(listing, self.size.width, self._ruleset.name)
        self._empty.update(Text(_TABS[tab]))
        self._empty.display, self._list.display = not listing.rows, bool(listing.rows)
        self._about.display = tab == "Play"
        self._list.focus()
        has_records = tab not in ("Play", "Players")
        self.offer(
            seek=tab == "Play",
            open=tab != "Play",
            watch=has_records,
            join=has_records,
            bot=tab in ("Play", "Live"),
            new=tab in ("Play", "Live"),
            organise=tab == "Tournaments",
            search=tab == "Ended",
            next_ruleset=tab not in ("Play", "Ended"),
        )
