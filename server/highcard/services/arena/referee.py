"""What a worker does: play a batch of deals, each with the entrants rotated through the seats."""

import atexit
import multiprocessing
import os
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Final, NamedTuple

from highcard.game.commands import Settings
from highcard.offline import Bot, GameAbandoned, play_game
from highcard.services.arena import classic
from highcard.services.arena.entrants import Entrant
from highcard.services.arena.launcher import Launch
from highcard.services.arena.plan import Conditions
from highcard.services.arena.players import Forfeit, Player, Timing
from highcard.services.arena.processes import Launcher, Process, Stopped
from highcard.services.game_writer import Destination, packed
from highcard.system.collector import collect_rarely
from highcard.system.ids import new_game_id
from highcard.tournaments.events import Result
from highcard.tournaments.results import result_of
from highcard.tournaments.schedules import deal_seed

# An entrant is dropped once it has forfeited this many games in a row against one opponent.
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
    gains: list[int]


class Played(NamedTuple):
    # Each deal's games, in the order of `rotations`. It ends early if an entrant is to be dropped,
    # or the arena has stopped.
    deals: list[list[Outcome]]
    timings: list[Timing]
    printed: bytearray


def rotations(entrants: Sequence[int]) -> list[tuple[int, ...]]:
    """Return who sits in which seat, for each game of a deal."""
    return [(*entrants[first:], *entrants[:first]) for first in range(len(entrants))]


class Referee:
    def __init__(self, stop: Connection, to: Destination, confinement: Sequence[Path]) -> None:
        """`stop` is a pipe that closes when the arena wants no more results."""
        self._stop, self._signer, self._confinement = stop, to.signer(), confinement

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
            player = Player(entrant, batch.conditions, timing, start, is_heard=batch.is_heard)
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
        seed, packs, game_id = batch.conditions.seed, batch.conditions.packs, new_game_id()
        settings = Settings(options={"packs": packs}, bots=len(bots), seed=deal_seed(seed, deal))
        # It does not depend on who else has entered, nor on what anyone is called.
        luck = random.Random(f"highcard arena v1 {seed} {deal} {rotation}").random
        forfeit, blamed = None, None
        try:
            log = play_game(settings, bots, self._signer, luck, game_id)
        except GameAbandoned as abandoned:
            cause = abandoned.__cause__ and abandoned.__cause__.__cause__
            if not isinstance(cause, Forfeit):
                raise (cause or abandoned) from None
            log, forfeit, blamed = abandoned.log, cause, classic.seat_to_move(abandoned.log.state)
        names = bots[0].name, bots[1].name
        result = result_of(log.state, log.entries[-1].hash, names, (blamed == 0, blamed == 1))
        game = packed(log) if batch.keeps_games else b""
        return Outcome(game_id, game, result, forfeit, classic.gains(log.state, packs))


_referee: Referee


def prepare(stop: Connection, to: Destination, confinement: Sequence[Path]) -> None:
    global _referee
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
