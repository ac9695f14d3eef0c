"""What a worker does: play a batch of deals, each with the entrants rotated through the seats."""

import atexit
import multiprocessing
import os
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cache, cached_property
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Final, NamedTuple

from highcard.cards.shuffles import mix
from highcard.errors import HighcardError
from highcard.game.commands import Settings
from highcard.game.state import Game
from highcard.offline import Bot, GameAbandoned, play_game
from highcard.rulesets.highcard.state import classic
from highcard.services.arena.entrants import Entrant
from highcard.services.arena.launcher import Launch
from highcard.services.arena.plan import Conditions
from highcard.services.arena.players import Forfeit, Player, Timing
from highcard.services.arena.processes import Launcher, Process, Stopped
from highcard.services.game_writer import Destination, packed
from highcard.system.collector import collect_rarely
from highcard.system.ids import new_game_id
from highcard.system.ruleset_files import load_ruleset
from highcard.text.wording import one_line
from highcard.tournaments.events import Result
from highcard.tournaments.results import result_of
from highcard.tournaments.schedules import deal_seed, rotations

# An entrant is dropped once it has forfeited this many games in a row against the same opponents.
_FORFEITS_IN_A_ROW: Final = 3


class Batch(NamedTuple):
    entrants: tuple[Entrant, ...]
    deals: range
    conditions: Conditions
    # Whether the games themselves are wanted, and what the entrants print.
    keeps_games: bool
    is_heard: bool = False


class Outcome(NamedTuple):
    game_id: str
    game: bytes
    # By seat.
    result: Result
    forfeit: Forfeit | None
    # Only in the classic game.
    gains: list[int]


class Played(NamedTuple):
    # Each deal's games, in the order of `rotations`. It ends early if an entrant is to be dropped,
    # or the arena has stopped.
    deals: list[list[Outcome]]
    timings: list[Timing]
    printed: bytearray


class Referee:
    def __init__(self, stop: Connection, to: Destination, confinement: Sequence[Path]) -> None:
        """`stop` is a pipe that closes when the arena wants no more results."""
        self._stop, self._signer, self._confinement = stop, to.signer(), confinement
        self._ruleset = cache(load_ruleset)

    @cached_property
    def _launcher(self) -> Launcher:
        launcher = Launcher(self._confinement)
        atexit.register(launcher.close)
        return launcher

    def play(self, batch: Batch) -> Played:
        played = Played([], [Timing() for _ in batch.entrants], bytearray())

        def start(launch: Launch) -> Process:
            return Process(self._launcher, launch, self._stop.fileno(), played.printed)

        def bot(side: int) -> Bot:
            entrant, timing = batch.entrants[side], played.timings[side]
            built_in = self._ruleset(batch.conditions.ruleset).strategies.get(entrant.spec)
            player = Player(
                entrant, built_in, batch.conditions, timing, start, is_heard=batch.is_heard
            )
            ending.callback(player.close)
            return Bot(entrant.name, entrant.label, player)

        with ExitStack() as ending, suppress(Stopped):
            # No process sees a deal twice: from another seat, or against another opponent.
            tables = [list(map(bot, sides)) for sides in rotations(range(len(batch.entrants)))]
            played.deals.extend(self._deals(batch, tables))
        return played

    def _deals(self, batch: Batch, tables: list[list[Bot]]) -> Iterator[list[Outcome]]:
        in_a_row = {entrant.name: 0 for entrant in batch.entrants}
        for deal in batch.deals:
            if self._stop.poll():
                return
            outcomes: list[Outcome] = []
            for rotation, bots in enumerate(tables):
                outcomes.append(outcome := self._game(batch, deal, rotation, bots))
                for bot, forfeits in zip(bots, outcome.result.forfeits, strict=True):
                    in_a_row[bot.name] = (in_a_row[bot.name] + 1) * forfeits
                if outcome.forfeit and _FORFEITS_IN_A_ROW in in_a_row.values():
                    outcome.forfeit.drop_for = f"it forfeited {_FORFEITS_IN_A_ROW} games in a row"
                if outcome.forfeit and outcome.forfeit.drop_for:
                    yield outcomes
                    return
            yield outcomes

    def _game(self, batch: Batch, deal: int, rotation: int, bots: list[Bot]) -> Outcome:
        conditions, seats, game_id = batch.conditions, len(bots), new_game_id()
        ruleset, luck = self._ruleset(conditions.ruleset), _luck(conditions, deal, rotation)
        settings = Settings(
            ruleset=ruleset.name,
            options=conditions.options,
            seats=seats,
            bots=seats,
            seed=deal_seed(conditions.seed, deal),
        )
        forfeit, blamed = None, None
        try:
            log = play_game(settings, bots, self._signer, luck, game_id, ruleset)
        except GameAbandoned as abandoned:
            cause = abandoned.__cause__ and abandoned.__cause__.__cause__
            if not isinstance(cause, Forfeit):
                # No entrant is at fault: the rules are, one of their own bots, or the arena.
                fault = cause if isinstance(cause, HighcardError) else abandoned
                which = f"That was deal {deal} of --seed {conditions.seed}."
                raise HighcardError(f"{one_line(str(fault))}\n{which}") from None
            log, forfeit, blamed = abandoned.log, cause, abandoned.seat
        names, blames = [bot.name for bot in bots], tuple(seat == blamed for seat in range(seats))
        result = result_of(log.state, log.entries[-1].hash, names, blames)
        gains = _gains(log.state, conditions.packs) if conditions.is_classic else []
        return Outcome(game_id, packed(log) if batch.keeps_games else b"", result, forfeit, gains)


def _luck(conditions: Conditions, deal: int, rotation: int) -> Callable[[], float]:
    """It does not depend on who else has entered, nor on what anyone is called."""
    key = f"highcard arena v1 {conditions.seed} {deal} {rotation}"
    if conditions.is_classic:
        return random.Random(key).random
    # A longer game would show an entrant enough of that generator's numbers to work out its key.
    return ((int.from_bytes(mix(key, str(move))[:6]) / 2**48) for move in count()).__next__


def _gains(game: Game, packs: int) -> list[int]:
    """Return what seat 0 won, less what it lost, in each run of `packs` turns."""
    signs = {0: 1, 1: -1, None: 0}
    each = [
        signs[one.winner] * (one.cards[0].points + one.cards[1].points)
        for one in classic(game).history
    ]
    return [sum(each[at : at + packs]) for at in range(0, len(each), packs)]


_referee: Referee


def prepare(stop: Connection, to: Destination, confinement: Sequence[Path]) -> None:
    global _referee
    # What a ruleset prints must not get into the report.
    sys.stdout = sys.stderr
    _keep_to_one_cpu()
    _referee = Referee(stop, to, confinement)
    collect_rarely()


def _keep_to_one_cpu() -> None:
    """A referee and its entrants take turns, and on one CPU that costs little more than half."""
    if sys.platform == "linux":
        cpus = sorted(os.sched_getaffinity(0))
        # Workers are numbered in their names. Two arenas at once should not start at the same CPU.
        number = int(multiprocessing.current_process().name.rpartition("-")[2])
        os.sched_setaffinity(0, {cpus[(os.getppid() + number) % len(cpus)]})


def play(batch: Batch) -> Played:
    return _referee.play(batch)
