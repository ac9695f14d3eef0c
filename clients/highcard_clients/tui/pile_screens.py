"""The live table and the replay of any ruleset but the classic game."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import ClassVar, Final

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Footer

from highcard.engine.state import PileGame
from highcard.rulesets.formats import rebuild
from highcard.streams.stream import Event
from highcard.text.wording import inert, one_line
from highcard_clients.new_table import hosted_ruleset
from highcard_clients.phrases import outcome, sentence
from highcard_clients.pile_words import face_up, rules_text, spelt
from highcard_clients.sdk import Client, Table
from highcard_clients.tui import palette as ink
from highcard_clients.tui.base_screen import BaseScreen, attempt
from highcard_clients.tui.beats import Beat, Beats, Pacer, with_pips
from highcard_clients.tui.dialogs import Sheet
from highcard_clients.tui.keys import bind
from highcard_clients.tui.picker import Picker
from highcard_clients.tui.pile_layouts import PileScene, hand_of, score_sheet
from highcard_clients.tui.replay_screen import REPLAY_KEYS, STEP_KEYS, ReplayScreen
from highcard_clients.tui.table_screen import TABLE_KEYS, TableScreen
from highcard_clients.tui.table_status import prompt_of, status_of, timeouts_of
from highcard_clients.tui.widgets import Board, StatusLines, TitleBar

# With less than this on the clock, a player is not kept waiting to see what led up to it.
_HURRY_SECONDS: Final = 10
_BEATS_RECALLED: Final = 8
_SCORES: Final = bind("s", "scores", "Scores", "The score sheet")


class PileScreen(BaseScreen):
    def __init__(self, beat: Beat) -> None:
        super().__init__()
        self._scene = PileScene(beat.game, beat=beat)
        self._title, self._board, self._status = TitleBar(), Board(self._scene), StatusLines()
        options = beat.game.created.options.items()
        self.rules = "\n".join(f"{name}: {spelt(value)}" for name, value in options)

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._board
        yield self._status
        yield Footer()

    def action_scores(self) -> None:
        self.app.push_screen(Sheet("Scores", score_sheet(self._scene, self.size.width - 6, 0)))

    def _show_scene(self, scene: PileScene) -> None:
        self._scene = scene
        self._board.show(scene)

    def _lately(self, beats: Sequence[Beat], place: int) -> Text:
        """Return as much of what has just happened as fits a line, the newest last."""
        recent = beats[max(0, place - _BEATS_RECALLED) : place + 1]
        said = [(one, beat is beats[place]) for beat in recent for one in beat.said]
        # The board itself has the news.
        said = [(one, is_new) for one, is_new in said if not (is_new and one in beats[place].news)]
        line = Text()
        for words, is_new in reversed(said):
            latest = Text(one_line(words), ink.CHALK if is_new else ink.FAINT)
            longer = Text.assemble(latest, (" · " * bool(line), ink.FAINT), line)
            if line and longer.cell_len > self.size.width - 2:
                break
            line = longer
        line.truncate(max(1, self.size.width), overflow="ellipsis")
        return line


class PileTableScreen(TableScreen[PileGame], PileScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left", "choose(-1)", "Choose", "Move among the choices", shown_as="← →"),
        bind("right", "choose(1)"),
        bind("up,down", "change_row", help="Between the cards and the words", shown_as="↑ ↓"),
        *(bind(digit, f"seek('{digit}')") for digit in "0123456789"),
        bind("space", "pick", "Pick", "Pick one of several, or put it back"),
        bind("enter", "play", "Play", "Make the move (or click); or skip to the present"),
        bind("enter", "skip"),
        bind("l", "last_trick", "Last trick", "Look at the last trick again, and back"),
        _SCORES,
        *TABLE_KEYS,
    ]

    def __init__(self, client: Client, table: Table[PileGame], *, is_tv: bool) -> None:
        self._beats = Beats(table.events)
        super().__init__(client, table, self._beats[-1], is_tv=is_tv)
        self._pacer = Pacer(self._beats, time.monotonic())
        self._picker: Picker | None = None
        self._recalled: Beat | None = None

    def on_mount(self) -> None:
        attempt(self, self._look_up_rules)
        self.set_interval(0.1, self._keep_pace)

    def on_resize(self) -> None:
        self._show()

    def on_board_card_clicked(self, clicked: Board.CardClicked) -> None:
        if picker := self._open_picker():
            picker.cursor = clicked.slot
            if picker.count > 1:
                self.action_pick()
            else:
                self.action_play()

    def action_choose(self, by: int) -> None:
        if picker := self._open_picker():
            picker.step(by)
        self._show()

    def action_change_row(self) -> None:
        if picker := self._open_picker():
            picker.change_row()
        self._show()

    def action_seek(self, digit: str) -> None:
        if picker := self._open_picker():
            picker.seek(digit)
        self._show()

    def action_pick(self) -> None:
        if picker := self._open_picker():
            picker.toggle()
        self._show()

    def action_play(self) -> None:
        if self._controls:
            attempt(self, self._enter, self._open_picker())

    def action_skip(self) -> None:
        self._recalled = None
        self._pacer.skip(time.monotonic())
        self._show()

    def action_last_trick(self) -> None:
        self._recalled = None if self._recalled else self._beats[self._pacer.place].last_trick
        self._show()

    def action_replay(self) -> None:
        near = self._seat.number if self._seat else 0
        turn = self._table.game.turn - 1
        self.app.push_screen(PileReplayScreen(self._table.events, turn, None, self._verified, near))

    async def _enter(self, picker: Picker | None) -> None:
        assert self._controls
        number = picker.cursor if picker else 0
        if not (await self._controls.is_deliberate("enter") and picker):
            return
        if picker.count == 1:
            await self._controls.move([picker.choices[number]], picker.prompt)
        elif picker.is_complete:
            await self._controls.move(picker.answer, picker.prompt)
        else:
            self.action_pick()

    async def _look_up_rules(self) -> None:
        created = self._table.game.created
        self.rules = rules_text(
            await hosted_ruleset(self._client, created.ruleset), created.options
        )

    def _open_picker(self) -> Picker | None:
        """A key that is pressed while the table is behind only brings it to the present."""
        if self._pacer.backlog or self._recalled:
            self.action_skip()
            return None
        return None if self._controls and self._controls.unsent else self._scene.picker

    def _keep_pace(self) -> None:
        seat, seconds = self._seat, self._table.seconds_left
        is_urgent = seat and seat.my_turn and seconds is not None and seconds < _HURRY_SECONDS
        if is_urgent and self._pacer.backlog:
            self.action_skip()
        elif self._pacer.advance(time.monotonic()):
            self._show()

    def _is_behind(self) -> bool:
        return bool(self._pacer.backlog)

    def _progress(self) -> str:
        game = self._scene.game
        state = "ended" if game.ending else f"turn {game.turn}"
        return inert(f"{game.created.title} · {state}")

    def _draw(self) -> list[Text]:
        table, seat = self._table, self._seat
        self._beats.catch_up(table.events)
        self._pacer.advance(time.monotonic())
        now = self._beats[self._pacer.place]
        beat = self._recalled or now
        is_present = beat is self._beats[-1]
        asked = table.game.asked(seat.number) if seat and not self._has_failed else None
        if seat and asked and (not self._picker or self._picker.prompt != asked.seq):
            hand = hand_of(table.game, seat.number)
            held = face_up(table.game, hand) if hand else None
            self._picker = Picker(asked, held or (), table.events)
        picker = self._picker if asked and is_present else None
        self._show_scene(PileScene(beat.game, **self._seating(), beat=beat, picker=picker))
        is_playing = self._is_playing()
        self._offer_keys(
            choose=is_playing,
            change_row=is_playing,
            seek=is_playing,
            pick=picker and picker.count > 1,
            play=is_playing,
            skip=not is_playing,
            last_trick=now.last_trick,
            scores=table.game.status == "playing",
        )
        unsent = self._controls.unsent if self._controls else None
        if self._recalled:
            return [Text("The last trick", f"bold {ink.GOLD}"), Text("l goes back", ink.FAINT)]
        if not table.online or (is_present and table.game.status != "playing"):
            return status_of(table, self._link, unsent)
        lately = self._lately(self._beats, self._pacer.place)
        if not (seat and is_present):
            return [lately, Text("" if seat else self._link, ink.FAINT)]
        prompt = prompt_of(seat, unsent)
        if picker and asked and not unsent:
            prompt = Text(sentence(with_pips(asked.text or asked.kind)), f"bold {ink.GOLD}")
            prompt.append(_hint(picker), f"not bold {ink.FAINT}")
        return [timeouts_of(seat) or lately, prompt]


def _hint(picker: Picker) -> str:
    if picker.count == 1:
        return ""
    if picker.is_complete:
        return " · enter sends them"
    return f" · {len(picker.picked)} of {picker.count} picked"


class PileReplayScreen(ReplayScreen, PileScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        *STEP_KEYS,
        bind("p", "perspective", "View", "See every hand, or only what one seat saw"),
        _SCORES,
        *REPLAY_KEYS,
    ]

    def __init__(
        self,
        events: Sequence[Event],
        turn: int,
        signer: str | None,
        verified: Collection[int],
        near: int,
    ) -> None:
        self._beats = beats = Beats(events)
        at_turn = (place for place, beat in enumerate(beats) if beat.turns_done >= turn)
        last = len(beats) - 1
        super().__init__(events, signer, next(at_turn, last), last, beats[0])
        self._scene = replace(self._scene, verified=verified, near=near)

    def on_mount(self) -> None:
        self.offer(perspective=self._beats[-1].game.ending, scores=self._beats[-1].game.turn)

    def on_resize(self) -> None:
        self._show()

    def action_perspective(self) -> None:
        viewer, seats = self._scene.viewer, self._scene.game.created.seats
        seat = 0 if viewer is None else viewer + 1 if viewer + 1 < seats else None
        # An ended game hides nothing, so this asks the game as it stood just before.
        censor = None if seat is None else rebuild(self._events[:-1]).censor(seat)
        *seen, ending = self._events
        self._beats = Beats([*map(censor, seen), ending] if censor else self._events)
        self._scene = replace(self._scene, viewer=seat)
        self._last = len(self._beats) - 1
        self._go(self._place)

    def _turn(self) -> int:
        return self._beats[self._place].turns_done

    def _draw(self) -> tuple[list[str], list[Text]]:
        beat = self._beats[self._place]
        game, done = beat.game, beat.turns_done
        self._show_scene(replace(self._scene, game=game, beat=beat))
        parts = [inert(game.created.title)]
        parts.append(f"After turn {done} of {self._beats[-1].turns_done}" if done else "The deal")
        if game.ending:
            return parts, [Text(outcome(game), f"bold {ink.GOLD}"), self._track()]
        lately = self._lately(self._beats, self._place)
        return parts, [lately or self._origin(), self._track()]
