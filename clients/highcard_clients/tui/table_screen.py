"""A live table, for a player or a spectator."""

from collections.abc import Collection
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from highcard.errors import HighcardError
from highcard.rulesets.formats import transcript
from highcard.rulesets.highcard.review import Review, review
from highcard.rulesets.highcard.review.words import headline
from highcard.text.wording import inert
from highcard_clients.new_table import NewTable
from highcard_clients.phrases import sentence
from highcard_clients.sdk import Client, HistoryLost, Seat, Table, UnfairGame, Unseated
from highcard_clients.tui import navigation as go
from highcard_clients.tui import palette as ink
from highcard_clients.tui.base_screen import attempt, complain
from highcard_clients.tui.board_screen import BoardScreen
from highcard_clients.tui.dialogs import Confirm
from highcard_clients.tui.keys import HELP, bind
from highcard_clients.tui.replay_screen import frames_of, replay_of
from highcard_clients.tui.review_screen import ReviewScreen
from highcard_clients.tui.scene import Scene, clock_plays_in
from highcard_clients.tui.table_controls import Controls
from highcard_clients.tui.table_status import clocks_of, progress_of, status_of
from highcard_clients.tui.transcript_screen import TranscriptScreen
from highcard_clients.tui.widgets import Board


class TableScreen(BoardScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("1", "play(0)", "Play", "Play a card (or click it)", shown_as="1 2 3"),
        bind("2", "play(1)"),
        bind("3", "play(2)"),
        bind("j", "join", "Join", "Take a free seat"),
        bind("u", "unseen", "Unseen", "Show or hide the cards that you have not seen yet"),
        bind("x", "resign", "Resign", "Resign, after a question"),
        bind("r", "rematch", "Rematch", "Offer, accept or watch a rematch, after the end"),
        bind("n", "reopen", "New table", "Open another table, after this one has closed"),
        bind("left", "replay", "Replay", "Step back; after the end, with every hand"),
        bind("v", "review", "Review", "What the cards were worth, and what the play added"),
        bind("s", "swing", "Swing", "Replay the turn that swung most"),
        bind("t", "transcript", help="Read the transcript so far"),
        HELP,
        bind("escape", "app.back", "Back", "Leave the table; a started game keeps your seat"),
        bind("q", "app.quit", "Quit", "Quit; a started game keeps your seat"),
    ]

    def __init__(self, client: Client, table: Table) -> None:
        super().__init__(Scene(table.game))
        self._client, self._table = client, table
        self._seat = table if isinstance(table, Seat) else None
        self._controls = Controls(self._seat, self._show) if self._seat else None
        self._verified: Collection[int] = ()
        self._review: Review | None = None
        # What the checks at the end have found, or why the table is no longer followed.
        self._findings: list[Text] = []
        self._has_failed = False
        self._question: Confirm | None = None

    def on_mount(self) -> None:
        self._show()
        attempt(self, self._follow)
        self.set_interval(0.25, self._show_title)

    def on_board_card_clicked(self, clicked: Board.CardClicked) -> None:
        if self.is_offered("play"):
            self.action_play(clicked.slot)

    def action_play(self, slot: int) -> None:
        if self._controls:
            attempt(self, self._controls.play, slot)

    def action_join(self) -> None:
        self.post_message(go.Join(self._table.id))

    def action_resign(self) -> None:
        def answered(is_sure: bool | None) -> None:
            if is_sure and self._controls:
                attempt(self, self._controls.resign)

        self._question = Confirm("Resign this game?")
        self.app.push_screen(self._question, answered)

    def action_rematch(self) -> None:
        if self._seat:
            self.post_message(go.Rematch(self._seat))
        elif self._table.presence and self._table.presence.rematch:
            self.post_message(go.Watch(self._table.presence.rematch))

    def action_reopen(self) -> None:
        self.post_message(go.Create(NewTable.like(self._table.game)))

    def action_replay(self) -> None:
        # A running game's last step is the turn before the live one.
        steps = len(frames_of(self._table.events))
        self._replay_from(steps - 2 if self._table.game.ending else steps - 1)

    def action_review(self) -> None:
        if self._review:
            self.app.push_screen(ReviewScreen(self._review), self._replay_from)

    def action_swing(self) -> None:
        if self._review:
            self._replay_from(self._review.swings[0].turn)

    def action_transcript(self) -> None:
        table = self._table
        self.app.push_screen(TranscriptScreen(transcript(table.events), table.game.turn))

    def _replay_from(self, turn: int | None) -> None:
        if turn is not None:
            near = self._seat.number if self._seat else 0
            self.app.push_screen(replay_of(self._table.events, turn, None, self._verified, near))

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
        except (HighcardError, OSError) as error:
            self._has_failed, self._findings = True, [Text(inert(str(error)), ink.ALARM)]
            self._show()
            complain(self, error, lasting=isinstance(error, UnfairGame | HistoryLost))
            if isinstance(error, HistoryLost) and self._seat:
                self.post_message(go.Join(table.id, self._seat.name))
            elif isinstance(error, Unseated | HistoryLost):
                self.post_message(go.Watch(table.id))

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
        if ledger.status in ("warning", "unchecked"):
            colour = ink.ALARM if ledger.status == "warning" else ink.FAINT
            self._findings.append(Text(sentence(ledger.message), colour))
        if self._table.game.history:
            self._review = review(self._table.events)
            self._chart.show(self._review)
        self._unseen.display = False

    def _offer_keys(self) -> None:
        table, game, presence = self._table, self._table.game, self._table.presence
        seat = None if self._has_failed else self._seat
        is_playing = seat and game.status == "playing" and seat.number not in game.resigned
        may_go_on = seat and game.ending and not (presence and presence.tournament)
        self.offer(
            play=is_playing,
            resign=is_playing,
            unseen=game.status == "playing",
            join=not seat and game.status == "waiting" and not (presence and presence.reserved),
            rematch=(may_go_on and game.players) or (presence and presence.rematch),
            reopen=may_go_on and not game.players,
            replay=game.players and (table.revealed or (game.history and not is_playing)),
            review=self._review,
            swing=self._review and self._review.swings,
        )

    def _show(self) -> None:
        table, controls, presence = self._table, self._controls, self._table.presence
        scene = Scene(
            table.game,
            viewer=self._seat.number if self._seat else None,
            connected=presence.connected if presence else range(table.game.created.seats),
            sending=controls.sending if controls else None,
            verified=self._verified,
            clock_plays=clock_plays_in(table.events),
        )
        self._show_scene(scene)
        link = self._client.address.link(table.id)
        lines = status_of(table, link, controls.unsent if controls else None)
        if self._has_failed:
            lines = lines[:1] if table.game.ending else []
        lines += [Text(headline(self._review))] if self._review else []
        self._status.show(*lines, *self._findings)
        self._show_title()
        self._offer_keys()
        if self._question and self._question.is_active and not self.is_offered("resign"):
            self._question.dismiss(False)

    def _show_title(self) -> None:
        self._title.show(progress_of(self._table), clocks_of(self._table))
