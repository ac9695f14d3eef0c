"""The app: which screen is open, and the requests that lead from one to the next."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

from textual.screen import Screen

from highcard.engine.state import PileGame
from highcard.errors import HighcardError, Refusal
from highcard.game.commands import ANY
from highcard.game.state import Game
from highcard.rulesets.formats import rebuild, transcript
from highcard.streams.stream import Event
from highcard_clients.new_table import NewTable, free_if_waiting
from highcard_clients.phrases import is_still_in, provenance
from highcard_clients.sdk import Client, Entry, Seat, Table, Tournament, UnfairGame
from highcard_clients.tui import navigation as go
from highcard_clients.tui.base_app import BaseApp
from highcard_clients.tui.base_screen import Ts, attempt, complain
from highcard_clients.tui.classic_screens import ClassicReplayScreen, ClassicTableScreen
from highcard_clients.tui.lobby_screen import LobbyScreen
from highcard_clients.tui.pile_screens import PileReplayScreen, PileTableScreen
from highcard_clients.tui.table_screen import TableScreen
from highcard_clients.tui.tournament_screen import TournamentScreen
from highcard_clients.tui.transcript_screen import TranscriptScreen
from highcard_clients.tv import next_on_tv


def view_replay(
    events: Sequence[Event], turn: int | None = None, signer_if_imported: str | None = None
) -> None:
    """Step through a game until the user quits. Call it outside any event loop."""
    asyncio.run(ReplayApp(events, turn, signer_if_imported).show())


def replay_of(
    events: Sequence[Event],
    turn: int | None,
    signer_if_imported: str | None,
    verified: Collection[int] = (),
) -> Screen[None]:
    game = rebuild(events[:1])
    if game.created.kind == "game":
        screen = PileReplayScreen if isinstance(game, PileGame) else ClassicReplayScreen
        return screen(events, turn or 0, signer_if_imported, verified, 0)
    # A `deal` or a `deck` has no turns to step through.
    heading = f"{provenance(signer_if_imported)}\n\n" if signer_if_imported else ""
    return TranscriptScreen(heading + transcript(events))


class ReplayApp(BaseApp):
    def __init__(self, events: Sequence[Event], turn: int | None, signer: str | None) -> None:
        super().__init__()
        self._replay = events, turn, signer

    def on_mount(self) -> None:
        self.push_screen(replay_of(*self._replay))


class HighcardApp(BaseApp):
    """The screens stack up as the lobby, perhaps a tournament, and then a table or a replay."""

    def __init__(
        self,
        client: Client,
        first: Table[Any] | Tournament | None = None,
        *,
        as_player: bool,
        player_name: str | None = None,
        is_tv: bool = False,
    ) -> None:
        super().__init__()
        self.last_seat: Seat[Game] | None = None
        self.last_entry: Entry | None = None
        # What the checks of the user's games found amiss, which must outlast the screen.
        self.warnings: list[str] = []
        self.unfairness: UnfairGame | None = None
        self._client = client
        self._first, self._starts_with_tv = first, is_tv
        tab = "Play" if as_player and not first else "Live"
        self._lobby = LobbyScreen(client, player_name, tab, as_player=as_player)
        self._tournament: TournamentScreen | None = None
        self._table: Table[Game] | None = None
        self._going = asyncio.Lock()
        self._warned: str | None = None

    async def on_mount(self) -> None:
        await self.push_screen(self._lobby)
        if isinstance(self._first, Table):
            self._go(self._open, self._first, self._client.address.turn)
        elif self._first:
            self._go(self._open_tournament, self._first)
        elif self._starts_with_tv:
            self._lobby.action_tv()

    def on_watch(self, request: go.Watch) -> None:
        self._go(self._spectate, request.game, request.is_tv)

    def on_tv(self, request: go.Tv) -> None:
        attempt(request.screen, self._tune_in, request)

    def on_seek(self, request: go.Seek) -> None:
        self._go(self._seek, request.ruleset)

    def on_new_tournament(self, request: go.NewTournament) -> None:
        self._go(self._organise, request)

    def on_join(self, request: go.Join) -> None:
        self._go(self._join, request.game, request.name or self._lobby.player_name)

    def on_create(self, request: go.Create) -> None:
        self._go(self._create, request.table)

    def on_rematch(self, request: go.Rematch) -> None:
        self._go(self._rematch, request.seat)

    def on_open_tournament(self, request: go.OpenTournament) -> None:
        self._go(self._follow_tournament, request.tournament, request.as_entrant)

    def on_sit(self, request: go.Sit) -> None:
        attempt(self, self._sit, request.seat)

    async def action_back(self) -> None:
        if isinstance(self.screen, TableScreen):
            await self._close_table()
        if self.screen is self._tournament:
            await self._close_tournament()
            if self.last_entry and is_still_in(self.last_entry):
                complain(self, "You are still entered, and forfeit a game that you miss.")
        elif self.screen is not self._lobby:
            await super().action_back()

    async def action_quit(self) -> None:
        await self._close_table()
        self.exit()

    def _go(self, work: Callable[[*Ts], Awaitable[None]], *arguments: *Ts) -> None:
        """Go one way at a time, so that a key which is pressed twice does not work twice."""

        async def unless_going() -> None:
            if not self._going.locked():
                async with self._going:
                    await work(*arguments)

        attempt(self, unless_going)

    async def _sit(self, seat: Seat[Game]) -> None:
        async with self._going:
            await self._open(seat)

    async def _spectate(self, game: str, is_tv: bool = False) -> None:
        await self._open(await self._client.watch(game), is_tv=is_tv)

    async def _tune_in(self, request: go.Tv) -> None:
        waiting = self.set_timer(1, lambda: complain(self, "TV goes on when another game starts."))
        try:
            game = await next_on_tv(self._client, request.after)
        finally:
            waiting.stop()
        if self.screen is request.screen:
            self.post_message(go.Watch(game, is_tv=True))

    async def _seek(self, ruleset: str) -> None:
        await self._open(await self._client.seek(ruleset, self._lobby.player_name))

    async def _organise(self, new: go.NewTournament) -> None:
        tournaments, table = self._client.tournaments, new.table
        tournament = await tournaments.create(
            new.title,
            new.format,
            clock=table.clock or 0,
            unlisted=table.unlisted,
            bots=new.bots,
            late_entry=new.late_entry,
            ruleset=table.ruleset,
            seats=table.seats,
            options=table.options,
        )
        await self._open_tournament(await tournaments.watch(tournament))

    async def _join(self, game: str, name: str | None) -> None:
        try:
            seat = await self._client.join(game, name, ruleset=ANY)
        except Refusal as refusal:
            # Asking for a seat stopped the watching.
            if self._table and self._table.id == game and refusal.code != "unknown_game":
                await self._spectate(game)
            raise
        await self._open(seat)

    async def _create(self, new: NewTable) -> None:
        await self._open(await new.open(self._client, self._lobby.player_name))

    async def _rematch(self, seat: Seat[Game]) -> None:
        game = await seat.rematch()
        await self._close_table()
        await self._open(await self._client.join(game, seat.name, ruleset=ANY))

    async def _open(
        self, table: Table[Any], turn: int | None = None, *, is_tv: bool = False
    ) -> None:
        live = PileTableScreen if isinstance(table.game, PileGame) else ClassicTableScreen
        screen: Screen[None] = live(self._client, table, is_tv=is_tv)
        if table.revealed and not (is_tv or isinstance(table, Seat)):
            summary = await self._client.get(table.id)
            signer = summary.signer if summary.imported else None
            verified = {player.seat for player in summary.players if player.verified}
            screen = replay_of(table.events, turn, signer, verified)
            await table.close()
        await self._close_table()
        await self._return_to(self._tournament or self._lobby)
        self._table = table
        self.last_seat = table if isinstance(table, Seat) else self.last_seat
        await self.push_screen(screen)
        if self._client.key_warning != self._warned:
            self._warned = self._client.key_warning
            complain(self, f"Warning: {self._warned}", lasting=True)

    async def _follow_tournament(self, tournament: str, as_entrant: bool) -> None:
        tournaments = self._client.tournaments
        if as_entrant:
            await self._open_tournament(
                await tournaments.enter(tournament, self._lobby.player_name, ruleset=ANY)
            )
        else:
            await self._open_tournament(await tournaments.watch(tournament))

    async def _open_tournament(self, tournament: Tournament) -> None:
        await self._close_tournament()
        self.last_entry = tournament if isinstance(tournament, Entry) else self.last_entry
        self._tournament = TournamentScreen(self._client, tournament)
        await self.push_screen(self._tournament)

    async def _close_tournament(self) -> None:
        screen, self._tournament = self._tournament, None
        await self._return_to(self._lobby)
        if screen:
            await screen.tournament.close()

    async def _return_to(self, screen: Screen[None]) -> None:
        while self.screen is not screen:
            await self.pop_screen()

    async def _close_table(self) -> None:
        table, self._table = self._table, None
        if isinstance(table, Seat):
            await free_if_waiting(table)
            await self._keep_findings(table)
        if table:
            await table.close()

    async def _keep_findings(self, seat: Seat[Game]) -> None:
        with suppress(HighcardError, OSError):
            try:
                if seat.revealed and (ledger := await seat.check_ledger()).status == "warning":
                    self.warnings.append(ledger.message)
            except UnfairGame as error:
                self.unfairness = self.unfairness or error
