"""The panel of the cards that a viewer has not seen yet."""

from collections import Counter
from itertools import groupby

from rich.text import Text
from textual.widget import Widget

from highcard.cards.card import Card
from highcard.rulesets.highcard.state import ClassicGame
from highcard_clients.tui import palette as ink
from highcard_clients.tui.drawing import Block, chip, pip
from highcard_clients.unseen import BEST_FIRST, unseen_cards


class UnseenPanel(Widget):
    def __init__(self, game: ClassicGame) -> None:
        super().__init__()
        self._game = game
        self.display = False

    def show(self, game: ClassicGame) -> None:
        self._game = game
        self.refresh()

    def render(self) -> Text:
        return Text("\n").join(_draw(unseen_cards(self._game), self._game.created.packs))


def _draw(unseen: Counter[Card], packs: int) -> Block:
    total = unseen.total()
    points = sum(card.points * copies for card, copies in unseen.items())
    lines = [Text.assemble((f"Unseen: {total}", "bold"))]
    lines.append(Text(f"{points / total:.1f} points each" if total else "", ink.FAINT))
    for face, cards in groupby(BEST_FIRST, key=lambda card: card.face):
        line = Text(f"{face:>2} ")
        for card in cards:
            copies = str(unseen[card]) if packs > 1 else " "
            line += Text.assemble(" ", pip(card), copies) if unseen[card] else chip(None)
        lines.append(line)
    return lines
