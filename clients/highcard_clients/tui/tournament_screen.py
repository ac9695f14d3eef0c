"""A tournament: its standings and its tables, for an entrant or a spectator."""

import asyncio
from contextlib import suppress
from typing import ClassVar, Final

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Footer

from highcard.errors import HighcardError
from highcard.game.commands import ANY
from highcard.protocol.summary import Summary
from highcard.text.wording import inert
from highcard.tournaments.view import RoundView
from highcard_clients.phrases import (
    countdown,
    is_still_in,
    tournament_outcome,
    tournament_progress,
)
from highcard_clients.sdk import Client, Entry, Tournament
from highcard_clients.tui import navigation as go
from highcard_clients.tui import palette as ink
from highcard_clients.tui import tournament_lists
from highcard_clients.tui.base_screen import BaseScreen, attempt
from highcard_clients.tui.cross_table import CrossTableScreen
from highcard_clients.tui.dialogs import Confirm, Invitation
from highcard_clients.tui.keys import HELP, bind
from highcard_clients.tui.list_view import ListView
from highcard_clients.tui.widgets import StatusLines, TitleBar

# A tournament's pushes leave turns out, so its tables are asked how far they have got.
_POLL_SECONDS: Final = 2
_TABLES_POLLED: Final = 24


class TournamentScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "open", "Open", "Watch or replay a game, or return to yours", priority=True),
        bind("left", "round(-1)", "Round", "Another round", shown_as="← →", priority=True),
        bind("right", "round(1)", priority=True),
        bind("tab", "app.focus_next", help="Scroll the standings, or the tables"),
        bind("i", "invite", "QR code", "Show the tournament's link as a QR code"),
        bind("c", "cross_table", "Cross-table", "Who met whom"),
        bind("j", "enter", "Enter", "Enter the tournament, or resume your entry"),
        bind("s", "start", "Start", "Start the tournament, if you organise it"),
        bind("p", "pause", help="Hold the next round back or let it go, if you organise it"),
        bind("o", "sit_out", help="Sit out the rounds to come, or come back"),
        bind("x", "withdraw", "Withdraw", "Withdraw, after a question"),
        HELP,
        bind("escape", "app.back", help="To the lobby; you stay entered"),
        bind("q", "app.quit", help="Quit; you stay entered"),
    ]

    def __init__(self, client: Client, tournament: Tournament) -> None:
        super().__init__()
        self.tournament = tournament
        self._client = client
        self._entry = tournament if isinstance(tournament, Entry) else None
        self._is_organiser = client.tournaments.organises(tournament.id)
        self._link = client.address.tournament_link(tournament.id)
        # None follows the present round.
        self._round: int | None = None
        self._progress: dict[str, Summary] = {}
        self._cross_table: CrossTableScreen | None = None
        self._title, self._status = TitleBar(), StatusLines()
        self._standings, self._tables = ListView(fitted=True), ListView(fitted=True)

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._standings
        yield self._tables
        yield self._status
        yield Footer()

    def on_mount(self) -> None:
        attempt(self, self._follow)
        attempt(self, self._poll_tables)
        attempt(self, self._look_up_link)
        if self._entry:
            attempt(self, self._go_to_games, self._entry)
        self.set_interval(0.5, self._show_status)

    def on_screen_resume(self) -> None:
        self._cross_table = None
        self._show()

    def on_resize(self) -> None:
        self._show()

    def on_data_table_row_selected(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        played, game = self._shown_round(), self._tables.selected
        if game and self._entry and game == self._entry.game:
            self.post_message(go.Join(game, self._entry.name))
        elif game and played and any(pairing.game == game for pairing in played.pairings):
            self.post_message(go.Watch(game))

    def action_round(self, step: int) -> None:
        last = len(self.tournament.view.rounds)
        number = max(1, (self._round or last) + step)
        self._round = number if number < last else None
        self._show()

    def action_cross_table(self) -> None:
        self._cross_table = CrossTableScreen()
        self._cross_table.show(self.tournament.view)
        self.app.push_screen(self._cross_table)

    def action_enter(self) -> None:
        self.post_message(go.OpenTournament(self.tournament.id, as_entrant=True))

    def action_start(self) -> None:
        attempt(self, self._client.tournaments.start, self.tournament.id)

    def action_invite(self) -> None:
        self.app.push_screen(Invitation(self._link))

    def action_pause(self) -> None:
        tournaments = self._client.tournaments
        change = tournaments.resume if self.tournament.view.paused else tournaments.pause
        attempt(self, change, self.tournament.id)

    def action_sit_out(self) -> None:
        if entry := self._entry:
            tournaments = self._client.tournaments
            change = tournaments.come_back if self._is_resting() else tournaments.sit_out
            attempt(self, change, entry.id, entry.name)

    def action_withdraw(self) -> None:
        def answered(is_sure: bool | None) -> None:
            if is_sure and self._entry:
                attempt(self, self._withdraw, self._entry)

        is_final = self.tournament.view.status != "waiting"
        question = "Withdraw?" + " You cannot come back, and your results stay." * is_final
        self.app.push_screen(Confirm(question), answered)

    async def _follow(self) -> None:
        async for view in self.tournament.changes():
            if self._cross_table:
                self._cross_table.show(view)
            if self.is_current:
                self._show()

    async def _look_up_link(self) -> None:
        self._link = await self._client.link_to_share(self._link)

    async def _go_to_games(self, entry: Entry) -> None:
        async for seat in entry.games():
            self.post_message(go.Sit(seat))

    async def _withdraw(self, entry: Entry) -> None:
        game = entry.game
        await entry.withdraw()
        # The seat was closed on the way to this screen, and the opponent should not wait for it.
        if game and (await self._client.get(game)).status == "playing":
            async with await self._client.join(game, entry.name, ruleset=ANY) as seat:
                await seat.resign()

    async def _poll_tables(self) -> None:
        while not self.tournament.view.ended_at:
            played = self._shown_round() if self.is_current else None
            nearby = played.pairings[int(self._tables.scroll_y) :] if played else []
            games = [one.game for one in nearby[:_TABLES_POLLED] if one.status == "playing"]
            with suppress(HighcardError):
                self._progress = {game: await self._client.get(game) for game in games if game}
            if games:
                self._show()
            await asyncio.sleep(_POLL_SECONDS)

    def _shown_round(self) -> RoundView | None:
        rounds = self.tournament.view.rounds
        return rounds[min(self._round or len(rounds), len(rounds)) - 1] if rounds else None

    def _is_resting(self) -> bool:
        return bool(self._entry and self._entry.standing and self._entry.standing.resting)

    def _offer_keys(self) -> None:
        view, entry = self.tournament.view, self._entry
        is_in, is_open = (
            entry and is_still_in(entry),
            view.status == "waiting" or view.takes_entries,
        )
        self.offer(
            open=view.rounds,
            round=len(view.rounds) > 1,
            cross_table=view.rounds,
            invite=is_open,
            enter=is_open and not is_in,
            pause=view.status == "playing" and self._is_organiser,
            sit_out=view.status == "playing" and is_in,
            start=view.status == "waiting" and self._is_organiser,
            withdraw=is_in,
        )

    def _show(self) -> None:
        view, played = self.tournament.view, self._shown_round()
        name = self._entry.name if self._entry else None
        self._standings.show(tournament_lists.standings(view, name), self.size.width)
        was_shown, self._tables.display = bool(self._tables.selected), bool(played)
        if played:
            listing = tournament_lists.tables(played, self._progress, name)
            self._tables.show(listing, self.size.width, self._entry.game if self._entry else None)
        if played and not was_shown:
            self._tables.focus()
        self._show_status()
        self._offer_keys()

    def _show_status(self) -> None:
        tournament, view = self.tournament, self.tournament.view
        progress = Text(
            inert(f"{view.ruleset_title} · {view.format} · {tournament_progress(view)}"), ink.FAINT
        )
        offline = Text("offline, reconnecting...", f"bold {ink.ALARM}")
        self._title.show(inert(view.title), progress if tournament.online else offline)
        link = Text(self._link, ink.FAINT)
        self._status.show(Text(self._news(), f"bold {ink.GOLD}"), link)

    def _news(self) -> str:
        tournament, entry = self.tournament, self._entry
        if tournament.view.ended_at:
            return tournament_outcome(tournament.view)
        if entry and not is_still_in(entry):
            return "You are no longer in this tournament"
        if entry and entry.game:
            return "Your game (▸) is going on: enter returns to it"
        if tournament.view.status == "waiting":
            return "Waiting for the start" + "; your games will open by themselves" * bool(entry)
        if self._is_resting():
            return "You are sitting out: o brings you back"
        if tournament.view.paused:
            return "The next round is held back" + ": p lets it go" * self._is_organiser
        if (seconds := tournament.next_round_in) is not None:
            return f"The next round starts in {countdown(seconds)}"
        if (seconds := tournament.forfeit_in) is not None:
            return f"Whoever has not sat down forfeits in {countdown(seconds)}"
        return "Your next game will open by itself" if entry else ""
