"""A live table, for a player or a spectator."""

from math import ceil
from typing import TYPE_CHECKING, ClassVar, Final

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer

from highcard.errors import HighcardError, Refusal
from highcard.record.wording import inert
from highcard.text.transcript import transcript
from highcard_clients.sdk import Seat, Table, UnfairGame, Unseated
from highcard_clients.sdk.seat import TOO_LATE
from highcard_clients.tui import palette as ink
from highcard_clients.tui.dialogs import Confirm, Help, TranscriptScreen
from highcard_clients.tui.replay_screen import replay_of
from highcard_clients.tui.scene import Scene
from highcard_clients.tui.table_status import status_of
from highcard_clients.tui.widgets import Board, StatusLines, TitleBar, progress

if TYPE_CHECKING:
    from highcard_clients.tui.app import HighcardApp

_HURRY_SECONDS: Final = 5


class TableScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "play(0)", "Play", key_display="1 2 3", tooltip="Play a card (or click it)"),
        Binding("2", "play(1)", show=False),
        Binding("3", "play(2)", show=False),
        Binding("j", "join", "Join", tooltip="Take a free seat"),
        Binding("x", "resign", "Resign", tooltip="Resign, after a question"),
        Binding("r", "rematch", "Rematch", tooltip="Offer or accept a rematch, after the end"),
        Binding("left", "replay", "Replay", tooltip="Step back; after the end, with every hand"),
        Binding("t", "transcript", show=False, tooltip="Read the transcript so far"),
        Binding("question_mark", "help", "Help"),
        Binding(
            "escape", "app.back", "Lobby", tooltip="To the lobby; a started game keeps your seat"
        ),
        Binding("q", "app.quit", "Quit", tooltip="Quit; a started game keeps your seat"),
    ]

    if TYPE_CHECKING:
        app = getters.app(HighcardApp)

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = table
        self.seat = table if isinstance(table, Seat) else None
        self._sending: int | None = None
        self._failure: HighcardError | OSError | None = None
        self._is_checked = False
        self._offered: set[str] = set()
        # Held, not looked up: an event may arrive while the screen is being taken down.
        self._title, self._status = TitleBar(), StatusLines()
        self._board = Board(Scene(table.game))

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._board
        yield self._status
        yield Footer()

    def on_mount(self) -> None:
        self._show()
        self.app.attempt(self._follow, exclusive=False)
        self.set_interval(0.25, self._show_title)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action in self._offered or action not in self._abilities()

    def on_board_card_clicked(self, clicked: Board.CardClicked) -> None:
        if "play" in self._offered:
            self.action_play(clicked.slot)

    def action_play(self, slot: int) -> None:
        seat, game = self.seat, self.table.game
        if not (seat and seat.my_turn and self._sending is None):
            return
        if game.players[seat.number].slots[slot]:
            self._sending = slot
            self._show()
            self.app.attempt(self._play, seat, slot, game.turn, exclusive=False)

    def action_join(self) -> None:
        self.app.attempt(self.app.join, self.table.id)

    def action_resign(self) -> None:
        def answered(is_sure: bool | None) -> None:
            if is_sure and self.seat:
                self.app.attempt(self.seat.resign)

        self.app.push_screen(Confirm("Resign this game?"), answered)

    def action_rematch(self) -> None:
        if self.seat:
            self.app.attempt(self.app.rematch, self.seat)
        elif self.table.presence and self.table.presence.rematch:
            self.app.attempt(self.app.spectate, self.table.presence.rematch)

    def action_replay(self) -> None:
        self.app.push_screen(replay_of(self.table.events, len(self.table.game.history) - 1))

    def action_transcript(self) -> None:
        self.app.push_screen(TranscriptScreen(transcript(self.table.events)))

    def action_help(self) -> None:
        self.app.push_screen(Help(self.BINDINGS))

    async def _play(self, seat: Seat, slot: int, turn: int) -> None:
        try:
            await seat.play(slot, turn=turn)
        except (HighcardError, OSError) as error:
            if isinstance(error, Refusal) and error.code in TOO_LATE:
                self.app.complain("That card came too late.")
            elif not self._failure:
                self.app.complain(error)
        self._sending = None
        self._show()

    async def _follow(self) -> None:
        try:
            async for _ in self.table.changes():
                if self.table.revealed:
                    await self.table.ended()
                    self._is_checked = self.seat is not None
                self._show()
        except (HighcardError, OSError) as error:
            self._failure = error
            self._show()
            self.app.complain(error, lasting=isinstance(error, UnfairGame))
            if isinstance(error, Unseated):
                self.app.attempt(self.app.spectate, self.table.id)

    def _abilities(self) -> dict[str, object]:
        table, game = self.table, self.table.game
        seat = None if self._failure else self.seat
        is_playing = seat and game.status == "playing" and seat.number not in game.resigned
        return {
            "play": is_playing,
            "resign": is_playing,
            "join": not seat and game.status == "waiting",
            "rematch": game.ending and (seat or (table.presence and table.presence.rematch)),
            "replay": table.revealed or (game.history and not is_playing),
        }

    def _show(self) -> None:
        table, presence = self.table, self.table.presence
        viewer = self.seat.number if self.seat else None
        connected = presence.connected if presence else range(table.game.created.seats)
        self._board.show(Scene(table.game, viewer, connected, self._sending))
        link = self.app.client.address.link(table.id)
        first, second = status_of(table, link, is_checked=self._is_checked)
        if self._failure:
            second = Text(inert(str(self._failure)), ink.ALARM)
        self._status.show(first, second)
        self._show_title()
        offered = {action for action, able in self._abilities().items() if able}
        if offered != self._offered:
            self._offered = offered
            self.refresh_bindings()

    def _show_title(self) -> None:
        table, parts = self.table, []
        if not table.online:
            parts.append(Text("offline", f"bold {ink.ALARM}"))
        elif table.presence and table.presence.watching:
            parts.append(Text(f"{table.presence.watching} watching", ink.FAINT))
        if (seconds := table.seconds_left) is not None:
            minutes, rest = divmod(ceil(seconds), 60)
            colour = ink.ALARM if seconds <= _HURRY_SECONDS else ink.CHALK
            parts.append(Text(f" {minutes}:{rest:02} ", f"bold {ink.RAIL} on {colour}"))
        self._title.show(progress(table.game), Text("  ").join(parts))
