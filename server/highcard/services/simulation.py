"""Many games between strategies, in one process and in order, so that they may keep state."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Final, NamedTuple

from msgspec import Struct, field

from highcard.cards.shuffles import MAX_SEED, mix
from highcard.errors import HighcardError
from highcard.game.commands import CLASSIC, OptionValue, Settings
from highcard.game.ruleset import Ruleset
from highcard.game.state import GameLog, places_of
from highcard.offline import Bot, GameAbandoned, play_game
from highcard.services.game_writer import Destination, game_writer, packed
from highcard.services.strategies import first_line_of, load_strategy
from highcard.services.strategy_names import labels, short_names
from highcard.streams.signing import Signer
from highcard.system.collector import collect_rarely
from highcard.system.ids import new_game_ids
from highcard.system.stages import Progress, Stage
from highcard.system.workers import on_interrupt
from highcard.text.wording import one_line

# A game's later shuffles take the seeds that follow its own, so the next game's must lie far off.
# This shares no factor with MAX_SEED, and its multiples stay well apart.
_SEED_STEP: Final = 2_654_435_761


class Simulation(NamedTuple):
    games: int
    # By seat, as the user named them.
    strategies: list[str]
    ruleset: Ruleset
    options: dict[str, OptionValue]
    seed: int | None = None


class Totals(Struct):
    """What is kept of the games. It has fewer than were asked for only after Ctrl-C."""

    bots: list[str]
    lowest_wins: bool = False
    # By seat.
    wins: Counter[int] = field(default_factory=Counter)
    points: Counter[int] = field(default_factory=Counter)
    # By seat and place.
    places: Counter[tuple[int, int]] = field(default_factory=Counter)
    games: int = 0
    ties: int = 0
    events: int = 0
    # How many games had each margin: the first seat's lead over the best of the others.
    margins: Counter[int] = field(default_factory=Counter)

    def add(self, scores: Sequence[int], events: int) -> None:
        self.games += 1
        self.events += events
        places = places_of(scores, frozenset(), lowest_wins=self.lowest_wins)
        if places.count(1) > 1:
            self.ties += 1
        else:
            self.wins[places.index(1)] += 1
        for seat, score in enumerate(scores):
            self.points[seat] += score
            self.places[seat, places[seat]] += 1
        first, *others = scores
        self.margins[min(others) - first if self.lowest_wins else first - max(others)] += 1


class SimulationFailed(HighcardError):
    """A strategy or the rules failed. `game` is the id of the game that this aborted."""

    def __init__(self, message: str, game: str) -> None:
        super().__init__(message)
        self.game = game


def simulate(
    plan: Simulation, to: Destination, progress: Progress, warn: Callable[[str], None]
) -> Totals:
    """Return once every game that is counted is stored."""
    # For users' strategies that call the `random` module.
    random.seed(plan.seed)
    specs = plan.strategies
    strategies = [load_strategy(spec, warn, plan.ruleset) for spec in specs]
    bots = list(map(Bot, short_names(specs), labels(specs), strategies))
    totals, games = Totals(labels(specs), plan.ruleset.lowest_wins), _games(plan, bots, to.signer())
    is_playing = is_interrupted = False

    def interrupt() -> None:
        """A strategy may be stuck, but a game that is over is both counted and stored."""
        nonlocal is_interrupted
        is_interrupted = True
        if is_playing:
            raise KeyboardInterrupt

    with game_writer(to, warn) as writer, on_interrupt(interrupt):
        collect_rarely()
        stage, failure = Stage(progress, "Playing", plan.games), None
        while not (failure or is_interrupted) and totals.games < plan.games:
            try:
                is_playing = True
                log, failure = next(games)
                is_playing = False
            except KeyboardInterrupt:
                break
            if writer:
                writer.add(packed(log))
            if not failure:
                totals.add(log.state.scores, log.state.seq)
                stage.advance()
        if writer:
            writer.finish()
    if failure:
        which = f"That was game {totals.games + 1:,} of {plan.games:,}."
        message = one_line(str(failure))
        if failure.seat is not None and not (failure.__cause__ and failure.__cause__.__cause__):
            message += first_line_of(strategies[failure.seat])
        raise SimulationFailed(f"{message}\n{which}", log.state.id) from failure
    return totals


def _games(
    plan: Simulation, bots: list[Bot], signer: Signer
) -> Iterator[tuple[GameLog, GameAbandoned | None]]:
    # Seeds run on from a scattered start: none repeats, and --seed 2 is not --seed 1 shifted.
    start = int.from_bytes(mix("highcard simulate v1", str(plan.seed)))
    luck = random.Random(start if plan.seed else None).random
    ruleset, seats = plan.ruleset, len(bots)
    step = 1 if ruleset.name == CLASSIC else _SEED_STEP
    for number, game_id in enumerate(new_game_ids(plan.games)):
        seed = (start + number * step) % MAX_SEED + 1 if plan.seed else None
        settings = Settings(
            ruleset=ruleset.name, options=plan.options, seats=seats, bots=seats, seed=seed
        )
        try:
            yield play_game(settings, bots, signer, luck, game_id, ruleset), None
        except GameAbandoned as abandoned:
            yield abandoned.log, abandoned
