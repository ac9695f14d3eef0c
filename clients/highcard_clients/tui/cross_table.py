"""Who met whom in a tournament, and how it went."""

from collections import defaultdict
from typing import ClassVar, Final

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import ScrollableContainer
from textual.screen import Screen
from textual.widgets import Footer, Static

from highcard.text.wording import inert
from highcard.tournaments.view import PairingView, RoundView, TournamentView
from highcard_clients.phrases import halves
from highcard_clients.tui import palette as ink
from highcard_clients.tui.drawing import Block, fit, shortened
from highcard_clients.tui.keys import QUIT, bind
from highcard_clients.tui.widgets import TitleBar

_NAME: Final = 18
# By half points.
_RESULTS: Final = (("L", ink.ALARM), ("T", ink.CHALK), ("W", ink.PRESENT))
_LEGEND: Final = "W won, L lost, T tied, f by forfeit, ▸ being played"


class CrossTableScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [bind("escape,c", "app.back", "Back"), QUIT]

    def __init__(self) -> None:
        super().__init__()
        self._title, self._text = TitleBar(), Static()

    def compose(self) -> ComposeResult:
        yield self._title
        yield ScrollableContainer(self._text)
        yield Footer()

    def show(self, view: TournamentView) -> None:
        self._title.show(f"Cross-table · {inert(view.title)}", Text())
        self._text.update(Text("\n", no_wrap=True).join(cross_table(view)))


def cross_table(view: TournamentView) -> Block:
    """A column for each opponent, or in a Swiss, where few pairs meet, for each round."""
    places = {standing.name: place for place, standing in enumerate(view.standings, 1)}
    cells: dict[str, dict[int, Text]] = defaultdict(dict)
    is_swiss = view.format == "swiss"
    for played in [] if view.matches else view.rounds:
        if is_swiss and played.bye:
            cells[played.bye][played.round] = Text("bye", ink.FAINT)
        for pairing in played.pairings:
            for name, other in (pairing.names, pairing.names[::-1]):
                cell, place = _mark(pairing, name), places.get(other, 0)
                cells[name][played.round if is_swiss else place] = (
                    cell.append(f" {place}") if is_swiss else cell
                )
    for match in view.matches:
        for name, other, points in zip(match.names, match.names[::-1], match.points, strict=True):
            cells[name][places.get(other, 0)] = Text(halves(points))
    columns = range(1, len(view.rounds if is_swiss else view.standings) + 1)
    width = 2 + max([2, *(cell.cell_len for row in cells.values() for cell in row.values())])
    headings = "".join(f"{'R' * is_swiss}{column}".ljust(width) for column in columns)
    lines = [Text(f"{'':{_NAME + 5}}Points  {headings}", ink.FAINT)]
    for place, standing in enumerate(view.standings, 1):
        row = {**({} if is_swiss else {place: Text("╲", ink.FAINT)}), **cells[standing.name]}
        start = (
            (f"{place:>3}  ", ink.FAINT),
            fit(Text(shortened(inert(standing.name), _NAME), "bold"), _NAME),
        )
        marks = (fit(row.get(column, Text("·", ink.FAINT)), width) for column in columns)
        lines.append(Text.assemble(*start, f"{halves(standing.points):>6}  ", *marks))
    legend = "Each row's points against each column" if view.matches else _LEGEND
    return [*lines, Text(), Text(legend + "; then the opponent's row" * is_swiss, ink.FAINT)]


def marks_in(played: RoundView) -> dict[str, Text]:
    """Return how a round went for each entrant."""
    marks = {name: _mark(pairing, name) for pairing in played.pairings for name in pairing.names}
    return marks | ({played.bye: Text("b", ink.FAINT)} if played.bye else {})


def _mark(pairing: PairingView, name: str) -> Text:
    if pairing.points is None:
        return Text("·", ink.FAINT) if pairing.status == "aborted" else Text("▸", ink.GOLD)
    letter, colour = _RESULTS[round(2 * pairing.points[pairing.names.index(name)])]
    return Text.assemble((letter + "f" * bool(pairing.forfeits), colour))
