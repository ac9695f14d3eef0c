"""One moment at a table, and the pieces that every layout draws from it."""

from collections.abc import Collection
from dataclasses import dataclass

from rich.text import Text

from highcard.rules.state import Game
from highcard_clients.phrases import name_of
from highcard_clients.tui import palette as ink
from highcard_clients.tui.drawing import CARD_WIDTH, Block, beside, card_block, centred, chip, fit


@dataclass(frozen=True)
class Scene:
    game: Game
    viewer: int | None = None
    # None in a replay.
    connected: Collection[int] | None = None
    # The viewer's play, while it is on its way to the server.
    sending: int | None = None

    def name(self, seat: int, width: int) -> Text:
        """Return a name, with a dot that is filled while its player is connected."""
        if self.connected is None:
            dot = Text()
        else:
            dot = Text("● ", ink.PRESENT) if seat in self.connected else Text("○ ", ink.ALARM)
        tag = " (you)" if seat == self.viewer else ""
        name = Text(name_of(self.game, seat), "bold")
        name.truncate(width - dot.cell_len - len(tag), overflow="ellipsis")
        return fit(Text.assemble(dot, name, (tag, ink.FAINT)), width)

    def state(self, seat: int) -> Text:
        game = self.game
        if seat in game.resigned:
            return Text("resigned", ink.ALARM)
        if game.ending:
            winners = getattr(game.ending, "winners", ())
            title = "★ winner" if len(winners) == 1 else "★ tied"
            return Text(title, f"bold {ink.GOLD}") if seat in winners else Text()
        if self.connected is None:
            return Text()
        if seat not in self.connected:
            return Text("away", ink.ALARM)
        return Text("played", ink.PRESENT) if game.chosen[seat] else Text("choosing", ink.FAINT)

    def score_bar(self, seat: int, width: int) -> Text:
        scores = self.game.scores
        best = max(*scores, 1)
        filled = round(width * scores[seat] / best)
        return fit(Text("━" * filled, ink.GOLD if scores[seat] == best else ink.FAINT), width)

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
        result, deed = Text(name_of(self.game, winner), ink.GOLD), f" takes {points}"
        result.truncate(width - len(deed), overflow="ellipsis")
        return result.append(deed)
