"""The lobby's forms: a new table, a new tournament, and a search of the archive."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Final, Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Static

from highcard.errors import BadInput
from highcard.game.commands import ANY, OptionValue
from highcard.game.limits import MAX_CLOCK_SECONDS
from highcard.protocol.rulesets import RulesetSummary
from highcard.protocol.tournaments import LiveFormat
from highcard.text.wording import one_line
from highcard.tournaments import limits
from highcard_clients.new_table import DEFAULT_CLOCK, NewTable
from highcard_clients.tui.keys import bind
from highcard_clients.tui.navigation import NewTournament

T = TypeVar("T")

_YES_OR_NO: Final = {"yes": True, "no": False}
_REACH: Final = {"anyone": False, "only by its link": True}


class Choice(Widget, Generic[T], can_focus=True):
    """One of a few words. Textual's Select fails if its screen closes while it is mounting."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left", "turn(-1)"),
        bind("right,space", "turn(1)"),
    ]

    def __init__(self, options: Mapping[str, T], first: T) -> None:
        super().__init__()
        self._options = list(options.items())
        self._place = list(options.values()).index(first)

    @property
    def chosen(self) -> T:
        return self._options[self._place][1]

    def render(self) -> Text:
        return Text(f"← {one_line(self._options[self._place][0])} →")

    def on_click(self) -> None:
        self.action_turn(1)

    def action_turn(self, step: int) -> None:
        self._place = (self._place + step) % len(self._options)
        self.refresh()


class Number(Input):
    def __init__(self, noun: str, first: int, least: int, most: int) -> None:
        super().__init__(str(first), restrict="-?[0-9]{0,10}", compact=True)
        self._noun, self._allowed = noun, range(least, most + 1)

    @property
    def chosen(self) -> int:
        if not (self.value.strip("-") and int(self.value) in self._allowed):
            self.focus()
            least, most = self._allowed[0], self._allowed[-1]
            raise BadInput(f"{self._noun} must be from {least} to {most}")
        return int(self.value)


class Form(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("escape", "dismiss(None)"),
        bind("enter", "submit", priority=True),
        bind("down", "app.focus_next", priority=True),
        bind("up", "app.focus_previous", priority=True),
    ]

    def __init__(self, heading: str, verb: str, rows: Sequence[tuple[str, Widget]]) -> None:
        super().__init__()
        self._heading, self._verb, self._rows = heading, verb, rows

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog form", can_focus=False) as box:
            box.border_title = Text(one_line(self._heading))
            box.border_subtitle = "↑ ↓ move · enter goes on · esc cancels"
            with Grid():
                for label, field in self._rows:
                    yield Static(Text(one_line(label)))
                    yield field
            yield Static(classes="fault")
            yield Button(self._verb, variant="primary", compact=True)

    def on_button_pressed(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        try:
            self.dismiss(self._filled_in())
        except BadInput as error:
            self.query_one(".fault", Static).update(Text(one_line(str(error))))

    def _filled_in(self) -> T:
        raise NotImplementedError


class _GameFields:
    """What a table and a tournament both ask of their ruleset."""

    def __init__(self, ruleset: RulesetSummary) -> None:
        self._ruleset = ruleset
        self.seats = Number("seats", ruleset.usual_seats, ruleset.min_seats, ruleset.max_seats)
        self.strategy = Choice({name: name for name in ruleset.strategies}, ruleset.usual_strategy)
        self.unlisted = Choice(_REACH, False)
        self._options: dict[str, Number | Choice[bool] | Choice[str]] = {}
        for name, option in ruleset.options.items():
            if isinstance(option.default, bool):
                self._options[name] = Choice(_YES_OR_NO, option.default)
            elif isinstance(option.default, int):
                self._options[name] = Number(name, option.default, option.min or 0, option.max or 0)
            else:
                words = {word: word for word in option.choices or ()}
                self._options[name] = Choice(words, option.default)

    @property
    def options(self) -> dict[str, OptionValue]:
        return {name: field.chosen for name, field in self._options.items()}

    def game_rows(self) -> Iterator[tuple[str, Widget]]:
        ruleset = self._ruleset
        if ruleset.min_seats < ruleset.max_seats:
            yield f"Seats ({ruleset.min_seats} to {ruleset.max_seats})", self.seats
        for name, field in self._options.items():
            yield ruleset.options[name].help, field

    def last_rows(self) -> list[tuple[str, Widget]]:
        return [("The bots' strategy", self.strategy), ("Who can find it", self.unlisted)]


class TableForm(Form[NewTable]):
    def __init__(self, ruleset: RulesetSummary) -> None:
        self._ruleset, self._game = ruleset.name, _GameFields(ruleset)
        self._seconds = Number("the clock", DEFAULT_CLOCK, 0, MAX_CLOCK_SECONDS)
        self._bots = Number("bots", 0, 0, ruleset.max_seats - 1)
        own = [("Seconds a turn (0 for no clock)", self._seconds), ("Seats for bots", self._bots)]
        rows = [*self._game.game_rows(), *own, *self._game.last_rows()]
        super().__init__(f"New table of {ruleset.title}", "Open the table", rows)

    def _filled_in(self) -> NewTable:
        game = self._game
        seats, options, clock = game.seats.chosen, game.options, self._seconds.chosen
        bots = [game.strategy.chosen] * self._bots.chosen
        return NewTable(bots, seats, self._ruleset, options, clock, game.unlisted.chosen)


class TournamentForm(Form[NewTournament]):
    def __init__(self, ruleset: RulesetSummary) -> None:
        self._ruleset, self._game = ruleset.name, _GameFields(ruleset)
        self._called = Input(compact=True)
        self._is_swiss = Choice({"Swiss": True, "round robin": False}, True)
        self._seconds = Number("the clock", int(limits.DEFAULT_CLOCK), 1, limits.MAX_CLOCK_SECONDS)
        self._bots = Number("bots", 0, 0, limits.MAX_ENTRANTS)
        self._late_entry = Choice(_YES_OR_NO, False)
        rows = [
            ("Title", self._called),
            ("Meet those on your score (Swiss), or everyone", self._is_swiss),
            ("People may enter after the start", self._late_entry),
            *self._game.game_rows(),
            ("Seconds a turn", self._seconds),
            ("Bots to enter", self._bots),
            *self._game.last_rows(),
        ]
        super().__init__(f"New tournament of {ruleset.title}", "Create it", rows)

    def _filled_in(self) -> NewTournament:
        game, title = self._game, self._called.value.strip()
        if not title:
            self._called.focus()
            raise BadInput("give the tournament a title")
        bots = [game.strategy.chosen] * self._bots.chosen
        table = NewTable(
            (),
            game.seats.chosen,
            self._ruleset,
            game.options,
            self._seconds.chosen,
            game.unlisted.chosen,
        )
        format: LiveFormat = "swiss" if self._is_swiss.chosen else "round-robin"
        return NewTournament(title, format, bots, self._late_entry.chosen, table)


@dataclass(frozen=True)
class Search:
    ruleset: str = ANY
    player: str | None = None
    opponent: str | None = None
    since: str | None = None
    until: str | None = None


class SearchForm(Form[Search]):
    _LABELS: Final = {
        "player": "Player",
        "opponent": "Against",
        "since": "Ended on or after (such as 2026-01-31)",
        "until": "Ended before",
    }

    def __init__(self, rulesets: Sequence[RulesetSummary], last: Search) -> None:
        self._texts = {key: Input(getattr(last, key) or "", compact=True) for key in self._LABELS}
        titles = {"any": ANY} | {ruleset.title: ruleset.name for ruleset in rulesets}
        self._ruleset = Choice(titles, last.ruleset if last.ruleset in titles.values() else ANY)
        rows = [(label, self._texts[key]) for key, label in self._LABELS.items()]
        super().__init__("Search the archive", "Search", [*rows, ("Game", self._ruleset)])

    def _filled_in(self) -> Search:
        texts = {key: field.value.strip() or None for key, field in self._texts.items()}
        return Search(self._ruleset.chosen, **texts)
