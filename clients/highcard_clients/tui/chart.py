"""Each seat's expected score, turn by turn, drawn in braille dots."""

from itertools import pairwise
from typing import Final

from rich.text import Text
from textual.widget import Widget

from highcard.rulesets.highcard.review import Review
from highcard.rulesets.highcard.review.words import seat_names
from highcard_clients.tui import palette as ink
from highcard_clients.tui.drawing import Block, fit, shortened

_AXIS: Final = 6
_NAME: Final = 10
_LABEL: Final = _NAME + 7
_INKS: Final = (ink.GOLD, ink.SKY, ink.PRESENT, ink.ALARM)
_BLANK_BRAILLE: Final = 0x2800
# The bit of each of a cell's eight dots, by row and column.
_DOTS: Final = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


class Chart(Widget):
    """It is hidden until it has a review of at least one turn."""

    def __init__(self) -> None:
        super().__init__()
        self._review: Review | None = None
        self._turn: int | None = None
        self.display = False

    def show(self, review: Review, turn: int | None = None) -> None:
        self._review, self._turn = review, turn
        self.display = review.turns > 0
        self.refresh()

    def render(self) -> Text:
        width, height = self.size
        if not self._review or width < _AXIS + _LABEL + 2 or height < 2:
            return Text()
        return Text("\n").join(draw_chart(self._review, self._turn, width, height))


def draw_chart(review: Review, turn: int | None, width: int, height: int) -> Block:
    """Draw the best seats' lines, and under them a track with the swings and the turn shown."""
    columns, rows = width - _AXIS - _LABEL, height - 1
    by_score = sorted(range(len(review.scores)), key=lambda seat: -review.scores[seat])
    inks = dict(zip(by_score[:rows], _INKS, strict=False))
    values = [row[seat] for row in review.expected for seat in inks]
    low, high = min(values), max(*values, min(values) + 1)

    def x_of(turn: int) -> int:
        return round(turn / review.turns * (2 * columns - 1))

    def y_of(value: float) -> int:
        return round((high - value) / (high - low) * (4 * rows - 1))

    cells: dict[tuple[int, int], tuple[int, str]] = {}
    for seat in reversed(inks):
        corners = [(x_of(at), y_of(row[seat])) for at, row in enumerate(review.expected)]
        for x, y in _line_through(corners):
            dots, _ = cells.get((y // 4, x // 2), (0, ""))
            cells[y // 4, x // 2] = dots | _DOTS[y % 4][x % 2], inks[seat]

    cursor = None if turn is None else x_of(turn) // 2
    names, now = seat_names(review), review.expected[-1 if turn is None else turn]
    label_rows = _apart([y_of(review.scores[seat]) // 4 for seat in inks], rows)
    labels = {
        row: _label(names[seat], now[seat], inks[seat])
        for row, seat in zip(label_rows, inks, strict=True)
    }
    lines = []
    for row in range(rows):
        figure = f"{high:.0f}" if row == 0 else f"{low:.0f}" if row == rows - 1 else ""
        line = Text.assemble((f"{figure:>{_AXIS - 2}} │", ink.FAINT))
        for column in range(columns):
            dots, colour = cells.get((row, column), (0, ink.FAINT))
            style = f"{colour} on {ink.RAIL}" if column == cursor else colour
            line.append(chr(_BLANK_BRAILLE + dots) if dots else " ", style)
        lines.append(line + labels.get(row, Text()))

    track = [Text("─", ink.FAINT) for _ in range(columns)]
    if cursor is not None:
        track[cursor] = Text("●", ink.GOLD)
    for rank, swing in reversed(list(enumerate(review.swings, 1))):
        column = x_of(swing.turn) // 2
        paper = ink.GOLD if column == cursor else ink.CHALK
        track[column] = Text(str(rank), f"bold {ink.RAIL} on {paper}")
    corner, legend = ("└".rjust(_AXIS), ink.FAINT), (" expected score", ink.FAINT)
    return [*lines, Text.assemble(corner, *track, legend)]


def _label(name: str, score: float, colour: str) -> Text:
    padded = fit(Text(shortened(name, _NAME)), _NAME).plain
    return Text.assemble((f" {padded} {score:>4.0f}", colour))


def _line_through(corners: list[tuple[int, int]]) -> list[tuple[int, int]]:
    dots = []
    for (x0, y0), (x1, y1) in pairwise(corners):
        steps = max(x1 - x0, abs(y1 - y0), 1)
        dots += [
            (x0 + round((x1 - x0) * step / steps), y0 + round((y1 - y0) * step / steps))
            for step in range(steps + 1)
        ]
    return dots


def _apart(wanted: list[int], rows: int) -> list[int]:
    """Give each label a row of its own, in order, and as near as can be to the one it wants."""
    placed: list[int] = []
    for index, row in enumerate(wanted):
        below_the_last = placed[-1] + 1 if placed else 0
        placed.append(min(max(row, below_the_last), rows - len(wanted) + index))
    return placed
