"""Cards and columns as lines of text. A user's text is only ever appended, never parsed."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Final

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Text

from highcard.cards.card import FACE_DOWN, Card
from highcard.engine.cards import PlayingCard
from highcard_clients.tui import palette as ink

CARD_WIDTH: Final = 7
CARD_HEIGHT: Final = 5
CHIP_WIDTH: Final = 3

_PIPS: Final = {"Clubs": "♣", "Hearts": "♥", "Spades": "♠", "Diamonds": "♦", "": "★"}
_RED_SUITS: Final = ("Hearts", "Diamonds")

Block = list[Text]
AnyCard = Card | PlayingCard


def card_block(
    card: AnyCard | None,
    *,
    lit: bool = False,
    dim: bool = False,
    width: int = CARD_WIDTH,
    in_hand: bool = False,
) -> Block:
    """Draw a card, or an empty slot. A lit card has a heavy edge, and a narrow one is covered."""
    if card is None:
        corners = ["╭     ╮", *[" " * CARD_WIDTH] * 3, "╰     ╯"]
        return [Text.assemble((row, ink.FAINT)) for row in corners]
    if card is FACE_DOWN:
        face = edge = Style(color=ink.BACK_INK, bgcolor=ink.BACK)
        rows = ["◇ ◇ ◇", " ◇ ◇ ", "◇ ◇ ◇"]
    else:
        face = _face_style(card, lit=lit) + Style(bgcolor=ink.DIM_PAPER if dim else None)
        edge = face + Style(color=ink.BLACK_INK if lit else ink.PAPER_EDGE, bold=False)
        index, suit = _index(card), _PIPS[card.suit]
        rows = [f"{index:<5}", f"  {suit}  ", f"{index:>5}"]
        if in_hand or width < CARD_WIDTH:
            rows[1:] = f"{suit:<5}", f"{index:>5}" if width == CARD_WIDTH else " " * 5
    top, side, bottom = ("┏━━━━━┓", "┃", "┗━━━━━┛") if lit else ("╭─────╮", "│", "╰─────╯")
    middle = [Text.assemble((side, edge), (row, face), (side, edge)) for row in rows]
    block = [Text.assemble((top, edge)), *middle, Text.assemble((bottom, edge))]
    return [line[:width] for line in block]


def label_of(card: AnyCard) -> str:
    return _index(card) + _PIPS[card.suit]


def chip(card: AnyCard | None, *, lit: bool = False, dim: bool = False) -> Text:
    """Draw a card on one line."""
    if card is None:
        return Text.assemble((" · ", ink.FAINT))
    if card is FACE_DOWN:
        return Text.assemble((" ◇ ", ink.BACK_INK))
    style = _face_style(card, lit=True) + Style(underline=True) if lit else _style_on_felt(card)
    return Text.assemble((label_of(card).rjust(CHIP_WIDTH), style + Style(dim=dim)))


def suit_run(cards: Sequence[AnyCard]) -> Text:
    """Draw cards of one suit, which is told once."""
    faces = " ".join(map(_index, cards))
    return Text.assemble((_PIPS[cards[0].suit] + faces, _style_on_felt(cards[0])))


def pip(card: Card) -> Text:
    return Text.assemble((_PIPS[card.suit], _style_on_felt(card)))


def flow(parts: Iterable[Text], width: int, between: Text | None = None) -> Block:
    """Set parts in lines of a width, and break only between them."""
    gap = Text(" ") if between is None else between
    lines: Block = []
    for part in parts:
        if lines and lines[-1].cell_len + gap.cell_len + part.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], gap, part)
        else:
            lines.append(part if part.cell_len <= width else fit(part, width))
    return lines


def fit(text: Text, width: int) -> Text:
    """Pad or cut a line to a width in cells."""
    fitted = Text.assemble(text)
    fitted.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return fitted


def shortened(name: str, width: int) -> str:
    """Cut a name in the middle, since names at one table often differ only at their ends."""
    if cell_len(name) <= width:
        return name
    end = name[-max(1, width // 3) :]
    return set_cell_size(name, max(0, width - 1 - cell_len(end))).rstrip() + "…" + end


def centred(text: Text, width: int) -> Text:
    return fit(Text.assemble(" " * max(0, (width - text.cell_len) // 2), text), width)


def beside(blocks: Sequence[Block], gap: int = 1) -> Block:
    widths = [max((line.cell_len for line in block), default=1) for block in blocks]
    return [
        Text(" " * gap).join(fit(part, width) for part, width in zip(row, widths, strict=True))
        for row in zip_longest(*blocks, fillvalue=Text())
    ]


def spread(blocks: Iterable[Block], height: int) -> Block:
    """Stack blocks in the middle of a height, with as much air between them as fits."""
    stack = [block for block in blocks if block]
    spare = max(0, height - sum(map(len, stack)))
    gap = min(2, (spare + 1) // len(stack))
    lines = [Text()] * ((spare - gap * (len(stack) - 1) + 1) // 2)
    for place, block in enumerate(stack):
        lines += [Text()] * (gap if place else 0) + block
    return lines


def _index(card: AnyCard) -> str:
    return card.face if card.suit else "JK"


def _style_on_felt(card: AnyCard) -> Style:
    return Style(color=ink.ALARM if card.suit in _RED_SUITS else ink.CHALK)


def _face_style(card: AnyCard, *, lit: bool) -> Style:
    colour = ink.RED_INK if card.suit in _RED_SUITS else ink.BLACK_INK
    return Style(color=colour, bgcolor=ink.GOLD if lit else ink.PAPER, bold=True)
