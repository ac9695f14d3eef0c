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
    """A column for each opponent, or for each round where few pairs meet or tables are larger."""
    places = {standing.name: place for place, standing in enumerate(view.standings, 1)}
    cells: dict[str, dict[int, Text]] = defaultdict(dict)
    by_round = not view.matches and (view.format == "swiss" or view.seats > 2)
    for played in [] if view.matches else view.rounds:
        if by_round and played.bye:
            cells[played.bye][played.round] = Text("bye", ink.FAINT)
        for table, pairing in enumerate(played.pairings, 1):
            for name, other in zip(pairing.names, reversed(pairing.names), strict=True):
                cell, place = _mark(pairing, name), places.get(other, 0)
                if by_round:
                    cell.append(f" {place}" if view.seats == 2 else f" t{table}", ink.FAINT)
                cells[name][played.round if by_round else place] = cell
    for match in view.matches:
        for name, other, points in zip(match.names, match.names[::-1], match.points, strict=True):
            cells[name][places.get(other, 0)] = Text(halves(points))
    columns = range(1, len(view.rounds if by_round else view.standings) + 1)
    width = 2 + max([2, *(cell.cell_len for row in cells.values() for cell in row.values())])
    headings = "".join(f"{'R' * by_round}{column}".ljust(width) for column in columns)
    lines = [Text(f"{'':{_NAME + 5}}Points  {headings}", ink.FAINT)]
    for place, standing in enumerate(view.standings, 1):
        row = {**({} if by_round else {place: Text("╲", ink.FAINT)}), **cells[standing.name]}
        start = (
            (f"{place:>3}  ", ink.FAINT),
            fit(Text(shortened(inert(standing.name), _NAME), "bold"), _NAME),
        )
        marks = (fit(row.get(column, Text("·", ink.FAINT)), width) for column in columns)
        lines.append(Text.assemble(*start, f"{halves(standing.points):>6}  ", *marks))
    return [*lines, Text(), Text(_legend(view), ink.FAINT)]


def _legend(view: TournamentView) -> str:
    if view.matches:
        return "Each row's points against each column"
    if view.seats > 2:
        return "The place, then the table; f by forfeit, ▸ being played"
    return _LEGEND + "; then the opponent's row" * (view.format == "swiss")


def marks_in(played: RoundView) -> dict[str, Text]:
    """Return how a round went for each entrant."""
    marks = {name: _mark(pairing, name) for pairing in played.pairings for name in pairing.names}
    return marks | ({played.bye: Text("b", ink.FAINT)} if played.bye else {})


def _mark(pairing: PairingView, name: str) -> Text:
    if pairing.points is None:
        return Text("·", ink.FAINT) if pairing.status == "aborted" else Text("▸", ink.GOLD)
    points = pairing.points[pairing.names.index(name)]
    if len(pairing.names) > 2:
        place = 1 + sum(other > points for other in pairing.points)
        mark = "f" if name in pairing.forfeits else str(place)
        return Text.assemble((mark, ink.PRESENT if mark == "1" else ink.CHALK))
    letter, colour = _RESULTS[round(2 * points)]
    return Text.assemble((letter + "f" * bool(pairing.forfeits), colour))
