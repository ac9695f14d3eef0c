"""The live table and the replay of the classic game."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import ClassVar, Final

from rich.text import Text
from textual.binding import BindingType

from highcard.rulesets.formats import rebuild
from highcard.rulesets.highcard.review import Review, review
from highcard.rulesets.highcard.review.words import headline, swing_sentence
from highcard.rulesets.highcard.state import ClassicGame, classic
from highcard.rulesets.highcard.turn_boundaries import turn_ends
from highcard.streams.stream import Event
from highcard.text.wording import counted
from highcard_clients.phrases import outcome
from highcard_clients.sdk import Client, Table
from highcard_clients.tui import palette as ink
from highcard_clients.tui.base_screen import attempt
from highcard_clients.tui.board_screen import BoardScreen
from highcard_clients.tui.keys import bind
from highcard_clients.tui.replay_screen import REPLAY_KEYS, STEP_KEYS, ReplayScreen
from highcard_clients.tui.review_screen import ReviewScreen
from highcard_clients.tui.scene import BY_CLOCK, Scene, clock_plays_in
from highcard_clients.tui.table_screen import TABLE_KEYS, TableScreen
from highcard_clients.tui.table_status import status_of
from highcard_clients.tui.widgets import Board

_RULES: Final = (
    "Each turn, everyone plays one card face down and draws another. The card with the most points "
    "takes the points of them all, and if the most is shared nobody scores. An ace is 15, and a "
    "jack, queen or king 10. The highest score at the end wins. When time runs out, the clock "
    f"plays your highest card ({BY_CLOCK}). ✓ marks a player who holds their name."
)
_REVIEW: Final = bind("v", "review", "Review", "What the cards were worth, and what the play added")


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


class ClassicTableScreen(TableScreen[ClassicGame], BoardScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("1", "play(0)", "Play", "Play a card (or click it)", shown_as="1 2 3"),
        bind("2", "play(1)"),
        bind("3", "play(2)"),
        bind("u", "unseen", "Unseen", "Show or hide the cards that you have not seen yet"),
        _REVIEW,
        bind("s", "swing", "Swing", "Replay the turn that swung most"),
        *TABLE_KEYS,
    ]
    rules = _RULES

    def __init__(self, client: Client, table: Table[ClassicGame], *, is_tv: bool) -> None:
        super().__init__(client, table, Scene(table.game), is_tv=is_tv)
        self._review: Review | None = None

    def on_board_card_clicked(self, clicked: Board.CardClicked) -> None:
        if self.is_offered("play"):
            self.action_play(clicked.slot)

    def action_play(self, slot: int) -> None:
        attempt(self, self._play, slot, self._table.game.turn)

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

    async def _play(self, slot: int, turn: int) -> None:
        if not (self._controls and await self._controls.is_deliberate(slot)):
            return
        if self._table.game.players[self._controls.seat.number].slots[slot]:
            await self._controls.move(slot, turn)

    def _replay_from(self, turn: int | None) -> None:
        if turn is not None:
            events, near = self._table.events, self._seat.number if self._seat else 0
            self.app.push_screen(ClassicReplayScreen(events, turn, None, self._verified, near))

    async def _conclude(self) -> None:
        await super()._conclude()
        if self._table.game.history:
            self._review = review(self._table.events)
            self._chart.show(self._review)
        self._unseen.display = False

    def _progress(self) -> str:
        game = self._table.game
        if game.ending:
            return f"Ended after {counted(len(game.history), 'turn')}"
        return f"Turn {game.turn} of {game.turns} · {counted(game.deck.top_card, 'card')} left"

    def _draw(self) -> list[Text]:
        table, controls = self._table, self._controls
        sending = controls.sending if controls and isinstance(controls.sending, int) else None
        by_clock = clock_plays_in(table.events)
        self._show_scene(
            Scene(table.game, **self._seating(), sending=sending, clock_plays=by_clock)
        )
        self._offer_keys(
            play=self._is_playing(),
            unseen=table.game.status == "playing",
            review=self._review,
            swing=self._review and self._review.swings,
        )
        lines = status_of(table, self._link, controls.unsent if controls else None)
        return lines + ([Text(headline(self._review))] if self._review else [])


class ClassicReplayScreen(ReplayScreen, BoardScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        *STEP_KEYS,
        bind("1", "swing(0)", "Swings", "To the turns that swung most", shown_as="1-3"),
        bind("2", "swing(1)"),
        bind("3", "swing(2)"),
        _REVIEW,
        bind("u", "unseen", help="Show or hide the cards that are still to come"),
        *REPLAY_KEYS,
    ]
    rules = _RULES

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
        super().__init__(events, signer, turn, len(frames) - 1, scene)
        self._frames, self._scene = frames, scene
        self._review = review(events) if frames[-1].ending else None

    def on_mount(self) -> None:
        has_turns = self._review and self._review.turns
        self.offer(swing=has_turns, review=has_turns)

    def action_swing(self, rank: int) -> None:
        if self._review and rank < len(self._review.swings):
            self._stop_at(self._review.swings[rank].turn)

    def action_review(self) -> None:
        if self._review:
            self.app.push_screen(ReviewScreen(self._review), self._stop_at)

    def _turn(self) -> int:
        return len(self._frames[self._place].history)

    def _draw(self) -> tuple[list[str], list[Text]]:
        game, done = self._frames[self._place], self._turn()
        parts = [] if game.ending or self._signer else ["Replay"]
        if game.players:
            parts.append(f"After turn {done} of {game.turns}" if done else "The deal")
        parts.append(outcome(game) if game.ending else f"{game.deck.top_card} in the deck")
        self._show_scene(replace(self._scene, game=game))
        if self._review:
            self._chart.show(self._review, done)
        return parts, self._remarks(game)

    def _remarks(self, game: ClassicGame) -> list[Text]:
        if not (self._review and self._review.turns):
            return [self._track(), self._origin()]
        if game.ending:
            return [Text(headline(self._review), f"bold {ink.GOLD}")]
        for swing in self._review.swings:
            if swing.turn == len(game.history):
                return [Text(swing_sentence(self._review, swing), ink.GOLD)]
        return [self._origin()]
