"""Stepping through a game, a turn at a time."""

from collections.abc import Sequence
from typing import ClassVar, Final

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Footer

from highcard.rules import events as e
from highcard.rules.evolve import evolve, rebuild
from highcard.rules.state import Game
from highcard.text.transcript import transcript
from highcard_clients.phrases import outcome, provenance
from highcard_clients.tui import palette as ink
from highcard_clients.tui.dialogs import Help, TranscriptScreen
from highcard_clients.tui.scene import Scene
from highcard_clients.tui.widgets import Board, StatusLines, TitleBar

# Turns a second.
_SPEEDS: Final = (0.5, 1, 2, 4, 8)
_TRACK: Final = 52


def frames_of(events: Sequence[e.Event]) -> list[Game]:
    """Return the game after the deal, after each turn, and at its end if that is later."""
    game, frames = rebuild(events[:1]), list[Game]()
    for event in events[1:]:
        starts_command = isinstance(event, e.CardPlayed | e.PlayerResigned | e.GameAborted)
        if starts_command and game.players and len(frames) == len(game.history):
            frames.append(game.fork())
        evolve(game, event)
    if game.ending or len(frames) == len(game.history):
        frames.append(game)
    return frames


def replay_of(
    events: Sequence[e.Event], turn: int | None = None, signer_if_imported: str | None = None
) -> Screen[None]:
    if rebuild(events[:1]).created.kind == "game":
        return ReplayScreen(events, turn or 0, signer_if_imported)
    # A `deal` or a `deck` has no turns to step through.
    heading = f"{provenance(signer_if_imported)}\n\n" if signer_if_imported else ""
    return TranscriptScreen(heading + transcript(events))


class ReplayScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)", "Back", tooltip="One turn back"),
        Binding("right,l", "step(1)", "On", tooltip="One turn on"),
        Binding("pageup", "step(-5)", show=False, tooltip="Five turns back"),
        Binding("pagedown", "step(5)", show=False, tooltip="Five turns on"),
        Binding("up,home", "step(-999)", "Start", tooltip="To the deal (also home)"),
        Binding("down,end", "step(999)", "End", tooltip="To the end (also end)"),
        Binding("space", "autoplay", "Autoplay", tooltip="Start or stop autoplay"),
        Binding("plus,equals_sign", "speed(1)", show=False, tooltip="Faster"),
        Binding("minus", "speed(-1)", show=False, tooltip="Slower"),
        Binding("t", "transcript", show=False, tooltip="Read the transcript"),
        Binding("question_mark", "help", "Help"),
        Binding("escape", "app.back", "Close", tooltip="Close the replay"),
        Binding("q", "app.quit", "Quit", tooltip="Quit"),
    ]

    def __init__(self, events: Sequence[e.Event], turn: int, signer: str | None) -> None:
        super().__init__()
        self._events = events
        self._frames = frames_of(events)
        self._last = len(self._frames) - 1
        self._place = max(0, min(turn, self._last))
        self._signer = signer
        self._speed = 1
        self._autoplay: Timer | None = None
        self._title, self._status = TitleBar(), StatusLines()
        self._board = Board(Scene(self._frames[self._place]))

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._board
        yield self._status
        yield Footer()

    def on_mount(self) -> None:
        self._show()

    def action_step(self, turns: int) -> None:
        self._set_autoplay(False)
        self._go(self._place + turns)

    def action_autoplay(self) -> None:
        self._set_autoplay(self._autoplay is None)
        self._go(0 if self._autoplay and self._place == self._last else self._place)

    def action_speed(self, change: int) -> None:
        self._speed = max(0, min(self._speed + change, len(_SPEEDS) - 1))
        self._set_autoplay(self._autoplay is not None)
        self._show()

    def action_transcript(self) -> None:
        self.app.push_screen(TranscriptScreen(transcript(self._events)))

    def action_help(self) -> None:
        self.app.push_screen(Help(self.BINDINGS))

    def _set_autoplay(self, running: bool) -> None:
        if self._autoplay:
            self._autoplay.stop()
        seconds = 1 / _SPEEDS[self._speed]
        self._autoplay = self.set_interval(seconds, self._advance) if running else None

    def _advance(self) -> None:
        self._go(self._place + 1)

    def _go(self, place: int) -> None:
        self._place = max(0, min(place, self._last))
        if self._place == self._last:
            self._set_autoplay(False)
        self._show()

    def _show(self) -> None:
        game = self._frames[self._place]
        done = len(game.history)
        where = f"After turn {done} of {game.turns}" if done else "The deal"
        speed = f"{'▶' if self._autoplay else 'paused ·'} {_SPEEDS[self._speed]:g}x"
        title = f"Replay · {where} · {game.deck.top_card} in the deck" if game.players else "Replay"
        self._title.show(title, Text(speed, ink.FAINT))
        self._board.show(Scene(game))
        behind = round(_TRACK * self._place / max(1, self._last))
        track = Text.assemble(("━" * behind + "●", ink.GOLD), ("─" * (_TRACK - behind), ink.FAINT))
        verdict = Text(outcome(game) if game.ending else "", f"bold {ink.GOLD}")
        if self._signer:
            self._status.show(verdict or track, Text(provenance(self._signer), ink.FAINT))
        else:
            self._status.show(verdict, track)
