"""One moment at a table, and the pieces that every layout draws from it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Final, Generic

from rich.text import Text

from highcard.protocol.messages import TIMEOUTS_UNTIL_ABSENT
from highcard.rulesets.highcard.events import CardPlayed
from highcard.rulesets.highcard.state import ClassicGame
from highcard.streams.stream import Event
from highcard_clients.phrases import name_of
from highcard_clients.sdk.table import GameT
from highcard_clients.tui import palette as ink
from highcard_clients.tui.drawing import (
    CARD_WIDTH,
    Block,
    beside,
    card_block,
    centred,
    chip,
    fit,
    shortened,
)

BY_CLOCK: Final = "◷"


def clock_plays_in(events: Iterable[Event]) -> set[tuple[int, int]]:
    """Return the turn and the seat of each play that the clock made."""
    plays = (event for event in events if isinstance(event, CardPlayed))
    return {(play.turn, play.seat) for play in plays if play.by == "clock"}


@dataclass(frozen=True)
class Seating(Generic[GameT]):
    """Who sits at a table of any game, and how they stand."""

    game: GameT
    viewer: int | None = None
    # None in a replay.
    connected: Collection[int] | None = None
    # The seats whose players have proved that they hold their names.
    verified: Collection[int] = ()
    # The seat at the bottom of the screen, when there is no viewer.
    near: int = 0

    def standings(self) -> list[int]:
        """Return the seats in their order, or at the end by place."""
        game, seats = self.game, range(self.game.created.seats)
        return sorted(seats, key=game.places.__getitem__) if game.ending else list(seats)

    def name(self, seat: int, width: int) -> Text:
        """Return a name, with a dot that is filled while its player is connected."""
        if self.connected is None:
            dot = Text()
        else:
            dot = Text("● ", ink.PRESENT) if seat in self.connected else Text("○ ", ink.ALARM)
        is_ours = seat == self.viewer and self.connected is not None
        tag = " ✓" * (seat in self.verified) + " (you)" * is_ours
        name = shortened(name_of(self.game, seat), width - dot.cell_len - len(tag))
        return fit(Text.assemble(dot, (name, "bold"), (tag, ink.FAINT)), width)

    def mark(self, seat: int) -> Text:
        """Return what is out of the ordinary about a seat, if anything is."""
        game = self.game
        if seat in game.resigned:
            return Text("resigned", ink.ALARM)
        if game.ending:
            winners = getattr(game.ending, "winners", ())
            title = "★ winner" if len(winners) == 1 else "★ tied"
            return Text(title, f"bold {ink.GOLD}") if seat in winners else Text()
        if len(game.timeouts[seat]) >= TIMEOUTS_UNTIL_ABSENT:
            return Text("absent", ink.ALARM)
        is_away = self.connected is not None and seat not in self.connected
        return Text("away", ink.ALARM) if is_away else Text()


@dataclass(frozen=True)
class Scene(Seating[ClassicGame]):
    # The viewer's play, while it is on its way to the server.
    sending: int | None = None
    clock_plays: Collection[tuple[int, int]] = ()

    def clock_mark(self, turn: int, seat: int) -> Text:
        return Text(BY_CLOCK if (turn, seat) in self.clock_plays else " ", ink.ALARM)

    def state(self, seat: int) -> Text:
        game = self.game
        if (mark := self.mark(seat)) or game.ending or self.connected is None:
            return mark
        return Text("played", ink.PRESENT) if game.chosen[seat] else Text("choosing", ink.FAINT)

    def score_bar(self, seat: int, width: int) -> Text:
        scores = self.game.scores
        standing = [other for other in range(len(scores)) if other not in self.game.resigned]
        leads = seat in standing and scores[seat] == max(scores[other] for other in standing)
        filled = round(width * scores[seat] / max(*scores, 1))
        return fit(Text("━" * filled, ink.GOLD if leads else ink.FAINT), width)

    def chosen_slot(self, seat: int) -> int | None:
        if play := self.game.chosen[seat]:
            return play.slot
        return self.sending if seat == self.viewer else None

    def hand(self, seat: int) -> Block:
        """Draw a hand. The viewer's cards can be clicked, and have their keys beneath them."""
        cards = []
        for slot, card in enumerate(self.game.players[seat].slots):
            block = card_block(card, lit=slot == self.chosen_slot(seat))
            if seat == self.viewer:
                is_over = self.game.ending or seat in self.game.resigned
                key = str(slot + 1) if card and not is_over else ""
                block.append(centred(Text(key, f"bold {ink.GOLD}"), CARD_WIDTH))
                for line in block:
                    line.apply_meta({"slot": slot})
            cards.append(block)
        return beside(cards)

    def small_hand(self, seat: int) -> Text:
        slots = enumerate(self.game.players[seat].slots)
        return Text(" ").join(chip(card, lit=at == self.chosen_slot(seat)) for at, card in slots)

    def last_card(self, seat: int) -> Block:
        if not self.game.history:
            return card_block(None)
        turn = self.game.history[-1]
        return card_block(turn.cards[seat], lit=turn.winner == seat)

    def last_result(self, width: int) -> Text:
        history = self.game.history
        if not history:
            return Text()
        winner, points = history[-1].winner, sum(card.points for card in history[-1].cards)
        if winner is None:
            return Text("A tie: nobody scores", ink.GOLD)
        if winner == self.viewer:
            return Text(f"You take {points}", ink.GOLD)
        takes = f" takes {points}"
        return Text(shortened(name_of(self.game, winner), width - len(takes)) + takes, ink.GOLD)
