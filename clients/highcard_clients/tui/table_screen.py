"""What every live table does, for a player or a spectator, whatever is played at it."""

import asyncio
from collections.abc import Collection
from typing import Any, Final, Generic

from rich.text import Text
from textual.binding import BindingType

from highcard.errors import HighcardError
from highcard.rulesets.formats import transcript
from highcard.text.wording import counted, inert
from highcard_clients.new_table import NewTable
from highcard_clients.phrases import RULES_UNCHECKED, may_fill, sentence, waits_alone
from highcard_clients.sdk import Client, HistoryLost, Seat, Table, UnfairGame, Unseated
from highcard_clients.sdk.table import GameT
from highcard_clients.tui import navigation as go
from highcard_clients.tui import palette as ink
from highcard_clients.tui.base_screen import BaseScreen, attempt, complain
from highcard_clients.tui.dialogs import Confirm, Invitation
from highcard_clients.tui.keys import HELP, bind
from highcard_clients.tui.table_controls import Controls
from highcard_clients.tui.table_status import clocks_of
from highcard_clients.tui.transcript_screen import TranscriptScreen
from highcard_clients.tui.widgets import StatusLines, TitleBar

_TV_PAUSE_SECONDS: Final = 6

TABLE_KEYS: Final[list[BindingType]] = [
    bind("j", "join", "Join", "Take a free seat"),
    bind("b", "bots", "Play bots", "Stop waiting, and play bots"),
    bind("i", "invite", "QR code", "Show a waiting table's link as a QR code"),
    bind("x", "resign", "Resign", "Resign, after a question"),
    bind("r", "rematch", "Rematch", "Offer, accept or watch a rematch, after the end"),
    bind("n", "reopen", "New table", "Open another table, after this one has closed"),
    bind("n", "next_on_tv", "Next game"),
    bind("left", "replay", "Replay", "Step back; after the end, with every hand"),
    bind("t", "transcript", help="Read the transcript so far"),
    HELP,
    bind("escape", "app.back", "Back", "Leave the table; a started game keeps your seat"),
    bind("q", "app.quit", help="Quit; a started game keeps your seat"),
]


class TableScreen(BaseScreen, Generic[GameT]):
    """It is mixed with the screen that draws the game, which takes `drawn`."""

    _title: TitleBar
    _status: StatusLines

    def __init__(self, client: Client, table: Table[GameT], *drawn: Any, is_tv: bool) -> None:
        super().__init__(*drawn)
        self._client, self._table, self._is_tv = client, table, is_tv
        self._link = client.address.link(table.id)
        self._seat = table if isinstance(table, Seat) else None
        self._controls = Controls(self._seat, self._show) if self._seat else None
        self._verified: Collection[int] = ()
        # What the checks at the end have found, or why the table is no longer followed.
        self._findings: list[Text] = []
        self._has_failed = False
        # A dialog, and the action without which it makes no sense.
        self._dialog: tuple[Confirm | Invitation, str] | None = None

    def on_mount(self) -> None:
        self._show()
        attempt(self, self._follow)
        attempt(self, self._look_up_link)
        self.set_interval(0.25, self._show_title)

    def action_join(self) -> None:
        self.post_message(go.Join(self._table.id))

    def action_bots(self) -> None:
        if self._seat and may_fill(self._seat):
            attempt(self, self._seat.fill)
        else:
            self.post_message(go.Create(NewTable.against_bots(self._table.game)))

    def action_invite(self) -> None:
        self._dialog = Invitation(self._link), "invite"
        self.app.push_screen(self._dialog[0])

    def action_resign(self) -> None:
        def answered(is_sure: bool | None) -> None:
            if is_sure and self._controls:
                attempt(self, self._controls.resign)

        self._dialog = (question := Confirm("Resign this game?")), "resign"
        self.app.push_screen(question, answered)

    def action_rematch(self) -> None:
        if self._seat:
            self.post_message(go.Rematch(self._seat))
        elif self._table.presence and self._table.presence.rematch:
            self.post_message(go.Watch(self._table.presence.rematch))

    def action_reopen(self) -> None:
        self.post_message(go.Create(NewTable.like(self._table.game)))

    def action_next_on_tv(self) -> None:
        self.post_message(go.Tv(self, self._table.id))

    def action_transcript(self) -> None:
        table = self._table
        self.app.push_screen(TranscriptScreen(transcript(table.events), table.game.turn))

    def _draw(self) -> list[Text]:
        """Draw the board, offer the keys, and return the lines to put beneath."""
        raise NotImplementedError

    def _progress(self) -> str:
        raise NotImplementedError

    def _is_behind(self) -> bool:
        """Whether the board has yet to show some of what has happened."""
        return False

    def _is_playing(self) -> bool:
        seat, game = self._seat, self._table.game
        is_in = seat and not self._has_failed and seat.number not in game.resigned
        return bool(is_in) and game.status == "playing"

    def _seating(self) -> dict[str, Any]:
        presence, game = self._table.presence, self._table.game
        # A bot that has just been seated is there before the next presence says so.
        bots = [entrant.seat for entrant in game.entrants if entrant and entrant.bot]
        return {
            "viewer": self._seat.number if self._seat else None,
            "connected": {*presence.connected, *bots} if presence else range(game.created.seats),
            "verified": self._verified,
        }

    async def _follow(self) -> None:
        table, entrants, is_concluded = self._table, None, False
        try:
            async for game in table.changes():
                if game.entrants != entrants:
                    entrants = game.entrants
                    attempt(self, self._look_up_names)
                self._show()
                if table.revealed and not is_concluded:
                    is_concluded = True
                    await self._conclude()
                    self._show()
                    if self._is_tv:
                        attempt(self, self._move_on)
        except (HighcardError, OSError) as error:
            self._has_failed, self._findings = True, [Text(inert(str(error)), ink.ALARM)]
            self._show()
            complain(self, error, lasting=isinstance(error, UnfairGame | HistoryLost))
            if isinstance(error, HistoryLost) and self._seat:
                self.post_message(go.Join(table.id, self._seat.name))
            elif isinstance(error, Unseated | HistoryLost):
                self.post_message(go.Watch(table.id, self._is_tv))

    async def _move_on(self) -> None:
        await asyncio.sleep(_TV_PAUSE_SECONDS)
        self.action_next_on_tv()

    async def _look_up_link(self) -> None:
        self._link = await self._client.link_to_share(self._link)
        self._show()

    async def _look_up_names(self) -> None:
        """Another player's seat proof is hidden until the end, so the server is asked."""
        players = (await self._client.get(self._table.id)).players
        self._verified = {player.seat for player in players if player.verified}
        self._show()

    async def _conclude(self) -> None:
        ledger = await self._table.check_ledger()
        passed = ["✓ Passes its audit"] if self._seat else []
        passed += [f"✓ {sentence(ledger.message)}"] if ledger.status == "passed" else []
        self._findings = [Text("  ".join(passed), ink.FAINT)]
        if self._seat and not self._seat.rules_checked:
            self._findings.append(Text(RULES_UNCHECKED, ink.FAINT))
        if ledger.status in ("warning", "unchecked"):
            colour = ink.ALARM if ledger.status == "warning" else ink.FAINT
            self._findings.append(Text(sentence(ledger.message), colour))

    def _offer_keys(self, **own: object) -> None:
        table, game, presence = self._table, self._table.game, self._table.presence
        seat = None if self._has_failed else self._seat
        is_open = game.status == "waiting" and not (presence and presence.reserved)
        may_go_on = seat and game.ending and not (presence and presence.tournament)
        self.offer(
            **own,
            resign=self._is_playing(),
            join=not seat and is_open,
            invite=is_open,
            bots=seat and (may_fill(seat) or waits_alone(seat)),
            rematch=(may_go_on and game.turn) or (presence and presence.rematch),
            reopen=may_go_on and not game.turn,
            next_on_tv=self._is_tv,
            replay=game.turn and (table.revealed or (game.turn > 1 and not self._is_playing())),
        )

    def _show(self) -> None:
        lines = self._draw()
        if self._has_failed:
            lines = lines[:1] if self._table.game.ending else []
        is_due = self._has_failed or not self._is_behind()
        self._status.show(*lines, *(self._findings if is_due else ()))
        self._show_title()
        if self._dialog and self._dialog[0].is_active and not self.is_offered(self._dialog[1]):
            self._dialog[0].dismiss()

    def _show_title(self) -> None:
        game = self._table.game
        created = game.created
        settings = [counted(created.seats, "seat")]
        settings += [counted(created.packs, "pack")] if created.packs else []
        waiting = [inert(created.title)] * (not created.packs) + settings
        progress = self._progress() if game.turn else " · ".join(waiting)
        self._title.show("TV · " * self._is_tv + progress, clocks_of(self._table))
