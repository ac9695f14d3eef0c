"""Why a game ended as it did: the deal, the play, and the turns that swung."""

from typing import ClassVar, Final

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Footer, Static

from highcard.rulesets.highcard.review import Review
from highcard.rulesets.highcard.review.words import headline, seat_names, swing_sentence
from highcard.text.wording import counted
from highcard_clients.tui import palette as ink
from highcard_clients.tui.chart import Chart
from highcard_clients.tui.drawing import fit, shortened
from highcard_clients.tui.keys import QUIT, bind
from highcard_clients.tui.widgets import TitleBar

_NAME: Final = 20
_TERMS: Final = (
    "Deal: the score to expect from these cards if everyone played at random. Play: the rest. "
    "Hindsight: the most that a seat could have made, had it seen every card."
)


class ReviewScreen(Screen[int | None]):
    """It is dismissed with the turn that the user wants to see, if any."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("1", "swing(0)", "See a swing", shown_as="1 2 3"),
        bind("2", "swing(1)"),
        bind("3", "swing(2)"),
        bind("escape,v", "dismiss(None)", "Back"),
        QUIT,
    ]

    def __init__(self, review: Review) -> None:
        super().__init__()
        self._review = review

    def compose(self) -> ComposeResult:
        review, title, chart = self._review, TitleBar(), Chart()
        title.show(f"Review · {counted(review.turns, 'turn')}", Text())
        chart.show(review)
        yield title
        with VerticalScroll():
            yield Static(Text(headline(review), f"bold {ink.GOLD}"))
            yield chart
            yield Static(Text("\n").join(self._figures()))
            yield Static(Text("\n").join(self._swings()))
            yield Static(Text(_TERMS, ink.FAINT))
        yield Footer()

    def action_swing(self, rank: int) -> None:
        if rank < len(self._review.swings):
            self.dismiss(self._review.swings[rank].turn)

    def _figures(self) -> list[Text]:
        review = self._review
        lines = [Text(f"{'':{_NAME}}  Score  =  Deal  +  Play   Hindsight", ink.FAINT)]
        for seat, name in enumerate(seat_names(review)):
            deal = round(review.deal[seat])
            score, by_clock = review.scores[seat], len(review.clock_plays[seat])
            figures = f"{score:>7}{deal:>9}{score - deal:>+9}{review.best[seat]:>12}"
            clock = f"  {by_clock} by the clock" if by_clock else ""
            lines.append(
                Text.assemble(
                    fit(Text(shortened(name, _NAME), "bold"), _NAME), figures, (clock, ink.ALARM)
                )
            )
        return lines

    def _swings(self) -> list[Text]:
        return [
            Text.assemble(
                (str(rank), f"bold {ink.RAIL} on {ink.CHALK}"),
                " ",
                swing_sentence(self._review, swing),
            )
            for rank, swing in enumerate(self._review.swings, 1)
        ]
