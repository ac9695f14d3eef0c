"""Playing random games of a ruleset, to find its author's mistakes before its players do."""

import random
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any, Final, NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from highcard.audit import audit
from highcard.engine import events as e
from highcard.engine.ruleset import PileRuleset
from highcard.engine.state import PileGame
from highcard.engine.table import Table
from highcard.game.commands import Command, Join, Move, OptionValue, Settings
from highcard.game.dealer import Dealer
from highcard.game.options import checked_options
from highcard.game.referee import RulesFailed
from highcard.game.ruleset import Ruleset
from highcard.game.state import Game
from highcard.game.strategies import StrategyFailed
from highcard.rulesets.catalog import Catalog
from highcard.streams.log import RawLog
from highcard.streams.recorder import Recorder
from highcard.streams.signing import Signer
from highcard.streams.stream import Event, game_id_from
from highcard.system.workers import worker_pool

_AT: Final = "2000-01-01T00:00:00.000000Z"
_NAMES: Final = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo")
_CARD: Final = re.compile(r"\b(?:(?:10|[2-9JQKA])[CDHS]|JK)\b")
_SIGNER: Final = Signer(Ed25519PrivateKey.from_private_bytes(bytes(32)))


class Trial(NamedTuple):
    """One game. The same seed, seats and options give the same game again."""

    seed: int
    seats: int
    options: dict[str, OptionValue]
    events: Sequence[Event]
    moves: int
    fault: str | None


class _Leak(Exception):
    def __init__(self, message: str, seq: int) -> None:
        super().__init__(message)
        self.seq = seq


def try_ruleset(
    ruleset: Ruleset, catalog: Catalog, options: Mapping[str, OptionValue], seeds: range
) -> Iterator[Trial]:
    """Yield a game for each seed, at one table size after another."""
    checked_options(ruleset.name, ruleset.options, options)
    # A restart replays a game in a new process, where a set has another order.
    with worker_pool(1, "replaying") as other:
        for seed in seeds:
            trial, raw = _play(ruleset, catalog, options, seed)
            if not trial.fault and (found := other.submit(_replay, raw, catalog).result()):
                fault = f"the game replays differently{_place(ruleset, catalog, raw, found[0])}"
                cause = "The rules may use no random numbers, clock or order of a set"
                trial = trial._replace(fault=f"{fault}: {found[1]}. {cause}")
            yield trial


def _play(
    ruleset: Ruleset, catalog: Catalog, fixed: Mapping[str, OptionValue], seed: int
) -> tuple[Trial, RawLog]:
    luck = random.Random(seed)
    rounds, size = divmod(seed - 1, len(ruleset.seats))
    seats, options = ruleset.seats[size], _varied(ruleset, luck) if rounds % 2 else {}
    settings = Settings(ruleset=ruleset.name, seats=seats, options={**options, **fixed})
    dealer = Dealer(luck.randbytes(32).hex())
    game = ruleset.begin(game_id_from(bytes(10)), settings, _AT, dealer)
    referee = ruleset.referee(dealer)
    recorder, moves, fault = Recorder.starting(game, referee.decide), 0, None
    secrets = _Secrets(ruleset, seats)
    # Half of the games try one of the ruleset's own bots in the first seat.
    bots = [luck.choice(["random", luck.choice([*ruleset.strategies])]), *["random"] * seats]

    def run(command: Command) -> None:
        secrets.check(game, recorder.run(command, _AT))

    try:
        for name in _NAMES[:seats]:
            run(Join(name))
        while not game.ending:
            seat, moves = luck.choice(game.to_move()), moves + 1
            bot = bots[seat]
            choice = referee.choose(game, seat, bot, ruleset.strategies[bot], luck.random())
            run(Move(seat, game.prompt_of(seat), choice, "player"))
    except (RulesFailed, StrategyFailed) as failure:
        fault = str(failure)
    except ValueError:
        seq = _first_impossible([entry.event for entry in recorder.entries])
        place = _place(ruleset, catalog, recorder.written(_SIGNER).raw(), seq)
        fault = f"a card appears or is lost{place}: only the table may change a pile"
    except _Leak as leak:
        place = _place(ruleset, catalog, recorder.written(_SIGNER).raw(), leak.seq)
        fault = f"a hidden card is given away{place}: {leak}"
    events = [entry.event for entry in recorder.entries]
    trial = Trial(seed, seats, settings.options, events, moves, fault)
    return trial, recorder.written(_SIGNER).raw()


def _first_impossible(events: Sequence[Any]) -> int:
    game = PileGame.begin(events[0])
    with suppress(ValueError):
        for event in events[1:]:
            game.evolve(event)
    return game.seq + 1


def _varied(ruleset: Ruleset, luck: random.Random) -> dict[str, OptionValue]:
    """Numbers stay near their default or below it, since larger ones mostly make a game longer."""
    varied: dict[str, OptionValue] = {}
    for name, option in ruleset.options.items():
        allowed: Sequence[OptionValue] = option.allowed or (False, True)
        if isinstance(allowed, range) and isinstance(option.default, int):
            allowed = allowed[: allowed.index(option.default) + 6]
        varied[name] = luck.choice(allowed)
    return varied


class _Secrets:
    """Follows which cards each viewer has seen, and finds any other in the text that they get."""

    def __init__(self, ruleset: Ruleset, seats: int) -> None:
        self._seen: dict[int | None, set[str]] = {seat: set() for seat in (None, *range(seats))}
        # A card that the file itself spells out, as in "the 2C leads", tells nothing.
        source = Path(_file_of(ruleset)).read_text("utf-8", "replace") if _file_of(ruleset) else ""
        self._spelled_out = set(_CARD.findall(source))

    def check(self, game: Game, events: Sequence[Event]) -> None:
        if not isinstance(game, PileGame):
            return
        for viewer, seen in self._seen.items():
            censor = game.censor(viewer)
            shown = [censor(event) for event in events] if censor else []
            # The rules may speak of a card just before they show it.
            known = seen.union(*(getattr(event, "cards", None) or () for event in shown))
            for whole, event in zip(events, shown, strict=False):
                if isinstance(whole, e.PileShuffled):
                    seen.difference_update(whole.cards or ())
                seen.update(getattr(event, "cards", None) or ())
                for field in ("text", "name", "value"):
                    self._check_text(game, viewer, known, event, getattr(event, field, None) or "")

    def _check_text(
        self, game: PileGame, viewer: int | None, known: set[str], event: Event, text: str
    ) -> None:
        for card in set(_CARD.findall(text)) - known - self._spelled_out:
            if not any(card in game.cards[pile] for pile in game.piles if game.sees(viewer, pile)):
                who = "everyone" if viewer is None else f"seat {viewer}"
                raise _Leak(f"{who} is told {text!r}, but has not been shown {card}", event.seq)


def _replay(raw: RawLog, catalog: Catalog) -> tuple[int, str] | None:
    """Audit a game with its rules, and then without them, which finds a card that is lost."""
    for rulesets in (catalog, Catalog()):
        if failure := audit(raw, rulesets=rulesets).first_failure:
            return failure.seq or 0, str(failure)
    return None


def _file_of(ruleset: Ruleset) -> str:
    return ruleset.play.__code__.co_filename if isinstance(ruleset, PileRuleset) else ""


def _place(ruleset: Ruleset, catalog: Catalog, raw: RawLog, seq: int) -> str:
    """Run the rules again, to see which of the author's lines makes an event."""
    file, lines = _file_of(ruleset), dict[int, int]()
    # What the rules last yielded, and where: a prompt's event is made after they have stopped.
    yielded: tuple[object, int] = None, 0

    def watch(frame: FrameType | None, event: str, value: object) -> None:
        nonlocal yielded
        if event != "return" or frame is None:
            return
        if frame.f_code.co_filename == file and value is not yielded[0]:
            yielded = value, frame.f_lineno
        elif frame.f_code is Table._next.__code__ and isinstance(value, int):
            while frame and frame.f_code.co_filename != file:
                frame = frame.f_back
            lines.setdefault(value, frame.f_lineno if frame else yielded[1])

    sys.setprofile(watch)
    try:
        audit(raw, rulesets=catalog)
    finally:
        sys.setprofile(None)
    line = lines.get(seq) or lines.get(max(lines, default=0))
    return f" at {Path(file).name}, line {line}" if line else ""
