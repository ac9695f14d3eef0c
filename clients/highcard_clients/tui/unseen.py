"""The panel of the cards that a viewer has not seen yet."""

from collections import Counter
from itertools import groupby

from rich.text import Text
from textual.widget import Widget

from highcard.cards.card import BY_CODE, Card
from highcard.rules.state import Game
from highcard_clients.tui import palette as ink
from highcard_clients.tui.drawing import Block, chip, pip


class UnseenPanel(Widget):
    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game
        self.display = False

    def show(self, game: Game) -> None:
        self._game = game
        self.refresh()

    def render(self) -> Text:
        return Text("\n").join(_draw(unseen_cards(self._game), self._game.created.packs))


def unseen_cards(game: Game) -> Counter[Card]:
    """Count the cards that are neither played nor face up in a hand."""
    unseen = Counter(dict.fromkeys(BY_CODE.values(), game.created.packs))
    unseen -= Counter(card for turn in game.history for card in turn.cards)
    unseen -= Counter(card for player in game.players for card in player.slots if card)
    return unseen


def _draw(unseen: Counter[Card], packs: int) -> Block:
    total = unseen.total()
    points = sum(card.points * copies for card, copies in unseen.items())
    lines = [Text.assemble((f"Unseen: {total}", "bold"))]
    lines.append(Text(f"{points / total:.1f} points each" if total else "", ink.FAINT))
    pack = sorted(BY_CODE.values(), key=lambda card: (-card.points, -card.rank, card.suit))
    for face, cards in groupby(pack, key=lambda card: card.face):
        line = Text(f"{face:>2} ")
        for card in cards:
            copies = str(unseen[card]) if packs > 1 else " "
            line += Text.assemble(" ", pip(card), copies) if unseen[card] else chip(None)
        lines.append(line)
    return lines
