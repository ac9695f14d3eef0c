"""Stepping through a game, a turn at a time."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import ClassVar, Final

from rich.text import Text
from textual.binding import BindingType
from textual.screen import Screen
from textual.timer import Timer

from highcard.rulesets.formats import rebuild, transcript
from highcard.rulesets.highcard.review import review
from highcard.rulesets.highcard.review.words import headline, swing_sentence
from highcard.rulesets.highcard.state import ClassicGame, classic
from highcard.rulesets.highcard.turn_boundaries import turn_ends
from highcard.streams.stream import Event
from highcard_clients.phrases import outcome, provenance
from highcard_clients.tui import palette as ink
from highcard_clients.tui.board_screen import BoardScreen
from highcard_clients.tui.keys import HELP, QUIT, bind
from highcard_clients.tui.review_screen import ReviewScreen
from highcard_clients.tui.scene import Scene, clock_plays_in
from highcard_clients.tui.transcript_screen import TranscriptScreen

# Turns a second.
_SPEEDS: Final = (0.5, 1, 2, 4, 8)
_TRACK: Final = 52


def frames_of(events: Sequence[Event]) -> list[ClassicGame]:
    """Return the game after the deal, after each turn, and at its end if that is later."""
    game, frames, done = classic(rebuild(events[:1])), list[ClassicGame](), 1
    for end in turn_ends(events):
        game.evolve(*events[done:end])
        frames.append(game.fork())
        done = end
    game.evolve(*events[done:])
    if not frames or (game.ending and not frames[-1].ending):
        frames.append(game)
    return frames


def replay_of(
    events: Sequence[Event],
    turn: int | None = None,
    signer_if_imported: str | None = None,
    verified: Collection[int] = (),
    near: int = 0,
) -> Screen[None]:
    if classic(rebuild(events[:1])).created.kind == "game":
        return ReplayScreen(events, turn or 0, signer_if_imported, verified, near)
    # A `deal` or a `deck` has no turns to step through.
    heading = f"{provenance(signer_if_imported)}\n\n" if signer_if_imported else ""
    return TranscriptScreen(heading + transcript(events))


class ReplayScreen(BoardScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left,h", "step(-1)", "Back", "One turn back"),
        bind("right,l", "step(1)", "On", "One turn on"),
        bind("pageup", "step(-5)", help="Five turns back"),
        bind("pagedown", "step(5)", help="Five turns on"),
        bind("up,home", "step(-999)", help="To the deal (also home)"),
        bind("down,end", "step(999)", help="To the end (also end)"),
        bind("space", "autoplay", "Play", "Start or stop autoplay"),
        bind("plus,equals_sign", "speed(1)", help="Faster"),
        bind("minus", "speed(-1)", help="Slower"),
        bind("1", "swing(0)", "Swings", "To the turns that swung most", shown_as="1-3"),
        bind("2", "swing(1)"),
        bind("3", "swing(2)"),
        bind("v", "review", "Review", "What the cards were worth, and what the play added"),
        bind("u", "unseen", help="Show or hide the cards that are still to come"),
        bind("t", "transcript", help="Read the transcript, from this turn"),
        HELP,
        bind("escape", "app.back", "Close", "Close the replay"),
        QUIT,
    ]

    def __init__(
        self,
        events: Sequence[Event],
        turn: int,
        signer: str | None,
        verified: Collection[int],
        near: int,
    ) -> None:
        frames = frames_of(events)
        scene = Scene(frames[0], verified=verified, clock_plays=clock_plays_in(events), near=near)
        super().__init__(scene)
        self._events, self._frames, self._scene = events, frames, scene
        self._review = review(events) if frames[-1].ending else None
        self._signer = signer
        self._last = len(self._frames) - 1
        self._place = max(0, min(turn, self._last))
        self._speed = 1
        self._autoplay: Timer | None = None

    def on_mount(self) -> None:
        has_turns = self._review and self._review.turns
        self.offer(swing=has_turns, review=has_turns)
        self._show()

    def action_step(self, turns: int) -> None:
        self._stop_at(self._place + turns)

    def action_swing(self, rank: int) -> None:
        if self._review and rank < len(self._review.swings):
            self._stop_at(self._review.swings[rank].turn)

    def action_autoplay(self) -> None:
        self._set_autoplay(self._autoplay is None)
        self._go(0 if self._autoplay and self._place == self._last else self._place)

    def action_speed(self, change: int) -> None:
        self._speed = max(0, min(self._speed + change, len(_SPEEDS) - 1))
        self._set_autoplay(self._autoplay is not None)
        self._show()

    def action_review(self) -> None:
        if self._review:
            self.app.push_screen(ReviewScreen(self._review), self._stop_at)

    def action_transcript(self) -> None:
        turn = max(1, len(self._frames[self._place].history))
        self.app.push_screen(TranscriptScreen(transcript(self._events), turn))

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
        game = self._frames[self._place]
        done = len(game.history)
        parts = ["Imported"] if self._signer else [] if game.ending else ["Replay"]
        if game.players:
            parts.append(f"After turn {done} of {game.turns}" if done else "The deal")
        parts.append(outcome(game) if game.ending else f"{game.deck.top_card} in the deck")
        speed = f"{'▶' if self._autoplay else 'paused ·'} {_SPEEDS[self._speed]:g}x"
        self._title.show(" · ".join(parts), Text(speed, ink.FAINT))
        self._show_scene(replace(self._scene, game=game))
        if self._review:
            self._chart.show(self._review, done)
        self._status.show(*self._remarks(game))

    def _remarks(self, game: ClassicGame) -> list[Text]:
        origin = [Text(provenance(self._signer), ink.FAINT)] if self._signer else []
        if not (self._review and self._review.turns):
            behind = round(_TRACK * self._place / max(1, self._last))
            ahead = ("─" * (_TRACK - behind), ink.FAINT)
            return [Text.assemble(("━" * behind + "●", ink.GOLD), ahead), *origin]
        if game.ending:
            return [Text(headline(self._review), f"bold {ink.GOLD}")]
        for swing in self._review.swings:
            if swing.turn == len(game.history):
                return [Text(swing_sentence(self._review, swing), ink.GOLD)]
        return origin
