"""A ruleset as its author declares it, and the stand-in for one that is not at hand."""

import inspect
import re
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, Final, TypeVar

from msgspec.structs import replace

from highcard.engine import events as e
from highcard.engine.cards import Mistake
from highcard.engine.limits import MAX_TEXT_LENGTH, MAX_WORD_LENGTH
from highcard.engine.referee import PileReferee, Play, Rules
from highcard.engine.state import PileGame
from highcard.engine.table import Ask, Pile, Table
from highcard.engine.view import random
from highcard.errors import Refusal
from highcard.game.commands import ANY, CLASSIC, Abort, Command, Settings
from highcard.game.dealer import Dealer
from highcard.game.events import GameCreated
from highcard.game.limits import MAX_SEATS, MIN_SEATS
from highcard.game.options import Option, checked_options
from highcard.game.ruleset import Ruleset, check_seats, table_fields
from highcard.game.strategies import AnyStrategy
from highcard.streams.stream import Event
from highcard.text.wording import is_inert

RULESET_NAME: Final = re.compile("[a-z][a-z0-9_-]{0,31}")
_OPTION_NAME: Final = re.compile("[a-z][a-z0-9_]{0,31}")
_ANY_TABLE: Final = range(MIN_SEATS, MAX_SEATS + 1)
_MAX_OPTIONS: Final = 32

_StrategyT = TypeVar("_StrategyT", bound=AnyStrategy)


class PileRuleset(Ruleset):
    def __init__(
        self,
        play: Play,
        name: str,
        title: str,
        seats: range,
        usual_seats: int,
        options: Mapping[str, Option],
        lowest_wins: bool,
        version: int,
    ) -> None:
        self.play, self.name, self.title, self.version = play, name, title, version
        self.seats, self.usual_seats, self.options = seats, usual_seats, options
        self.lowest_wins = lowest_wins
        self.text = inspect.cleandoc(play.__globals__.get("__doc__") or "")
        self.strategies: dict[str, AnyStrategy] = {"random": random}
        self.usual_strategy = self.clock_strategy = "random"

    def strategy(self, function: _StrategyT) -> _StrategyT:
        """Add a bot, under the function's name. The first one also moves for the clock."""
        if not _OPTION_NAME.fullmatch(function.__name__) or function.__name__ in self.strategies:
            raise Mistake(
                f"a strategy needs a lower-case name of its own, not {function.__name__!r}"
            )
        if len(self.strategies) == 1:
            self.usual_strategy = self.clock_strategy = function.__name__
        self.strategies[function.__name__] = function
        return function

    def begin(self, game_id: str, settings: Settings, at: str, dealer: Dealer) -> PileGame:
        fields = _table_fields(game_id, settings, at, dealer, self.seats)
        options = checked_options(self.name, self.options, settings.options)
        created = e.PileGameCreated(
            **fields,
            ruleset=self.name,
            ruleset_version=self.version,
            ruleset_sha256=self.sha256,
            title=self.title,
            lowest_wins=self.lowest_wins,
            options=options,
            house_rules=any(options[name] != one.default for name, one in self.options.items()),
        )
        return PileGame.begin(created)

    def first_event(self, created: GameCreated, dealer: Dealer) -> GameCreated:
        assert isinstance(created, e.PileGameCreated)
        if created.ruleset_sha256 == self.sha256:
            return super().first_event(created, dealer)
        return _taken_on_trust(created, dealer)

    def referee(self, dealer: Dealer) -> PileReferee:
        defaults = {name: option.default for name, option in self.options.items()}
        return PileReferee(Rules(self.play, defaults, self.version, self.sha256), dealer)


def ruleset(
    name: str,
    *,
    title: str,
    seats: int | range,
    usual_seats: int | None = None,
    options: Mapping[str, Option] | None = None,
    lowest_wins: bool = False,
    version: int = 1,
) -> Callable[[Play], PileRuleset]:
    """Declare a game. The function is its rules, and the file's docstring their text for people."""
    sizes = range(seats, seats + 1) if isinstance(seats, int) else seats
    if not (isinstance(sizes, range) and sizes and sizes.step == 1):
        raise Mistake(f"seats is a number, or a range such as range(3, 8), and not {seats!r}")
    if not (sizes[0] in _ANY_TABLE and sizes[-1] in _ANY_TABLE):
        raise Mistake(f"a table has {MIN_SEATS} to {MAX_SEATS} seats")
    usual = sizes[0] if usual_seats is None else usual_seats
    if usual not in sizes:
        raise Mistake(f"usual_seats is {usual!r}, which is not among the seats")
    if fault := _fault_in(name, title, version, options or {}):
        raise Mistake(fault)
    for key, option in (options or {}).items():
        if not (isinstance(option, Option) and _is_line(option.help, MAX_TEXT_LENGTH)):
            raise Mistake(f"write {key} as Option(default, 'What it does, in one line', allowed)")
        if not (type(option.default) in (bool, int, str) and option.takes(option.default)):
            allowed = "a number needs a range that holds it, and a word a list"
            raise Mistake(f"{key} cannot have the default {option.default!r}: {allowed}")

    def declare(play: Play) -> PileRuleset:
        if not inspect.isgeneratorfunction(play):
            raise Mistake("the rules never ask anyone: a move is `choice = yield Ask(...)`")
        if len(inspect.signature(play).parameters) != 1:
            raise Mistake("the rules take one argument, the table")
        declared = PileRuleset(
            play, name, title, sizes, usual, dict(options or {}), bool(lowest_wins), version
        )
        if not declared.text:
            raise Mistake("start the file with a docstring that tells players the rules")
        return declared

    return declare


class AbsentRuleset(PileRuleset):
    """Its rules are to do as a log says. The table still refuses all that no rules could do."""

    def __init__(self, created: e.PileGameCreated, events: Sequence[Event] = ()) -> None:
        def play(table: Table) -> Generator[list[Ask], object, None]:
            yield from _as_recorded(table, events)

        name, title, version = created.ruleset, created.title, created.ruleset_version
        super().__init__(play, name, title, _ANY_TABLE, 0, {}, created.lowest_wins, version)

    def first_event(self, created: GameCreated, dealer: Dealer) -> GameCreated:
        assert isinstance(created, e.PileGameCreated)
        return _taken_on_trust(created, dealer)

    def referee(self, dealer: Dealer) -> PileReferee:
        return _AbortingReferee(Rules(self.play, {}, self.version, None), dealer)


class _AbortingReferee(PileReferee):
    def take_up(self, game: PileGame) -> Command | None:
        name = game.created.ruleset
        return None if game.ending else Abort(f"the server no longer has the ruleset {name}")


def _as_recorded(table: Table, events: Sequence[Event]) -> Generator[list[Ask], object, None]:
    piles: dict[str, Pile] = {}
    asks: list[Ask] = []
    for event in events:
        if asks and not isinstance(event, e.SeatAsked):
            yield asks
            asks = []
        match event:
            case e.PileMade(pile=pile, seen_by=seen_by, look=look, seat=seat):
                name, cards = pile.partition(":")[0], event.cards or ()
                piles[pile] = table.pile(name, cards, seen_by=seen_by, look=look, owner=seat)
            case e.PileShuffled():
                table.shuffle(piles[event.pile])
            case e.CardsMoved():
                table.move(event.cards or (), piles[event.source], piles[event.target])
            case e.CardsShown():
                table.show(event.cards or (), piles[event.pile], to=event.to)
            case e.SeatAsked(seat=seat, kind=kind, text=text, count=count):
                asks.append(Ask(seat, kind, event.choices or (), text, count=count))
            case e.NoteSet():
                table.note(event.name, event.value, seat=event.seat)
            case e.Announced():
                table.say(event.text, seat=event.seat)
            case e.ScoresChanged():
                table.score(event.points)
    if asks:
        yield asks


def _table_fields(
    game_id: str, settings: Settings, at: str, dealer: Dealer, seats: range
) -> dict[str, Any]:
    if settings.shuffle != "fair":
        raise Refusal("bad_request", f"only the classic game has the {settings.shuffle} shuffle")
    fields = table_fields(game_id, settings, at, dealer)
    check_seats(settings, seats)
    return fields | {"format": 2, "rules": 1}


def _taken_on_trust(created: e.PileGameCreated, dealer: Dealer) -> GameCreated:
    """Check of a first event what can be checked without the code that made it."""
    fault = _fault_in(created.ruleset, created.title, created.ruleset_version, created.options)
    if not re.fullmatch("[0-9a-f]{64}", created.ruleset_sha256 or "0" * 64):
        fault = "the ruleset's SHA-256 is not 64 hex digits"
    if fault:
        raise Refusal("bad_request", fault)
    fields = _table_fields(created.game, created.settings(), created.at, dealer, _ANY_TABLE)
    return replace(created, **fields)


def _fault_in(name: str, title: str, version: int, options: Mapping[str, object]) -> str | None:
    if not (isinstance(name, str) and RULESET_NAME.fullmatch(name)):
        return f"a ruleset's name is one lower-case word, such as 'go-fish', and not {name!r}"
    if name in (CLASSIC, ANY):
        return f"the name {name!r} is taken"
    if not _is_line(title, MAX_WORD_LENGTH):
        return f"a title is one line of 1 to {MAX_WORD_LENGTH} characters"
    if not (type(version) is int and 0 < version < 2**31):
        return f"a version is a whole number from 1, and not {version!r}"
    if len(options) > _MAX_OPTIONS or not all(map(_OPTION_NAME.fullmatch, options)):
        return f"a ruleset has up to {_MAX_OPTIONS} options, with names such as 'jack_bonus'"
    return None


def _is_line(text: object, longest: int) -> bool:
    return isinstance(text, str) and 0 < len(text) <= longest and is_inert(text)
