"""What every replay does: stepping through a game, by hand or by itself."""

from collections.abc import Sequence
from typing import Any, Final

from rich.text import Text
from textual.binding import BindingType
from textual.timer import Timer

from highcard.rulesets.formats import transcript
from highcard.streams.stream import Event
from highcard_clients.phrases import provenance
from highcard_clients.tui import palette as ink
from highcard_clients.tui.base_screen import BaseScreen
from highcard_clients.tui.keys import HELP, QUIT, bind
from highcard_clients.tui.transcript_screen import TranscriptScreen
from highcard_clients.tui.widgets import StatusLines, TitleBar

# Steps a second.
_SPEEDS: Final = (0.5, 1, 2, 4, 8)
_TRACK: Final = 52

STEP_KEYS: Final[list[BindingType]] = [
    bind("left,h", "step(-1)", "Back", "One turn back"),
    bind("right,l", "step(1)", "On", "One turn on"),
    bind("pageup", "step(-5)", help="Five turns back"),
    bind("pagedown", "step(5)", help="Five turns on"),
    bind("up,home", "step(-99999)", help="To the deal (also home)"),
    bind("down,end", "step(99999)", help="To the end (also end)"),
    bind("space", "autoplay", "Play", "Start or stop autoplay"),
    bind("plus,equals_sign", "speed(1)", help="Faster"),
    bind("minus", "speed(-1)", help="Slower"),
]
REPLAY_KEYS: Final[list[BindingType]] = [
    bind("t", "transcript", help="Read the transcript, from this turn"),
    HELP,
    bind("escape", "app.back", "Close", "Close the replay"),
    QUIT,
]


class ReplayScreen(BaseScreen):
    """It is mixed with the screen that draws the game, which takes `drawn`."""

    _title: TitleBar
    _status: StatusLines

    def __init__(
        self, events: Sequence[Event], signer: str | None, place: int, last: int, *drawn: Any
    ) -> None:
        super().__init__(*drawn)
        self._events, self._signer = events, signer
        self._place, self._last = max(0, min(place, last)), last
        self._speed = 1
        self._autoplay: Timer | None = None

    def on_mount(self) -> None:
        self._show()

    def action_step(self, steps: int) -> None:
        self._stop_at(self._place + steps)

    def action_autoplay(self) -> None:
        self._set_autoplay(self._autoplay is None)
        self._go(0 if self._autoplay and self._place == self._last else self._place)

    def action_speed(self, change: int) -> None:
        self._speed = max(0, min(self._speed + change, len(_SPEEDS) - 1))
        self._set_autoplay(self._autoplay is not None)
        self._show()

    def action_transcript(self) -> None:
        self.app.push_screen(TranscriptScreen(transcript(self._events), max(1, self._turn())))

    def _turn(self) -> int:
        """Return how many turns have been played at this step."""
        raise NotImplementedError

    def _draw(self) -> tuple[list[str], list[Text]]:
        """Draw the board, and return the parts of the title and the lines to put beneath."""
        raise NotImplementedError

    def _set_autoplay(self, running: bool) -> None:
        if self._autoplay:
            self._autoplay.stop()
        seconds = 1 / _SPEEDS[self._speed]
        self._autoplay = self.set_interval(seconds, self._advance) if running else None

    def _advance(self) -> None:
        self._go(self._place + 1)

    def _stop_at(self, place: int | None) -> None:
        self._set_autoplay(False)
        self._go(self._place if place is None else place)

    def _go(self, place: int) -> None:
        self._place = max(0, min(place, self._last))
        if self._place == self._last:
            self._set_autoplay(False)
        self._show()

    def _show(self) -> None:
        parts, remarks = self._draw()
        speed = f"{'▶' if self._autoplay else 'paused ·'} {_SPEEDS[self._speed]:g}x"
        title = " · ".join(["Imported"] * bool(self._signer) + parts)
        self._title.show(title, Text(speed, ink.FAINT))
        self._status.show(*remarks)

    def _track(self) -> Text:
        behind = round(_TRACK * self._place / max(1, self._last))
        return Text.assemble(("━" * behind + "●", ink.GOLD), ("─" * (_TRACK - behind), ink.FAINT))

    def _origin(self) -> Text:
        return Text(provenance(self._signer) if self._signer else "", ink.FAINT)
