"""What a worker does: play a batch of deals between two entrants, each deal from both seats."""

import atexit
import multiprocessing
import os
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cached_property
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from highcard.game.commands import Settings
from highcard.offline import Bot, GameAbandoned, play_game
from highcard.rulesets.highcard.state import Game
from highcard.rulesets.highcard.strategies import STRATEGIES
from highcard.system.collector import collect_rarely
from highcard.system.ids import new_game_id
from highcard.tournaments.events import Result
from highcard.tournaments.results import result_of
from highcard.tournaments.schedules import deal_seed
from highcard_clients.cli.arena.launcher import Launch
from highcard_clients.cli.arena.players import Player, ProcessPlayer, Timing
from highcard_clients.cli.arena.processes import Launcher, Process
from highcard_clients.cli.arena.rules import (
    FORFEITS_IN_A_ROW,
    Entrant,
    Failure,
    Forfeit,
    Rules,
    Stopped,
)
from highcard_clients.cli.simulation.storing import packed, signer_for


class Batch(NamedTuple):
    entrants: tuple[Entrant, Entrant]
    deals: range
    rules: Rules
    # Whether the games themselves are wanted, and what the entrants print.
    keeps_games: bool
    is_heard: bool = False


class Outcome(NamedTuple):
    game_id: str
    game: bytes
    # By seat.
    result: Result
    failure: Failure | None
    # By turn: the points that seat 0 won, or minus those that it lost.
    gains: list[int]


class Played(NamedTuple):
    # For each deal, the game with the first entrant in seat 0 and then the other game. It ends
    # early if an entrant is to be dropped, or the arena has stopped.
    deals: list[list[Outcome]]
    timings: tuple[Timing, Timing]


class Referee:
    def __init__(self, stop: Connection, key_file: Path | None, storing: bool) -> None:
        self._stop = stop
        self._signer = signer_for(key_file, storing=storing)

    @cached_property
    def _launcher(self) -> Launcher:
        launcher = Launcher()
        atexit.register(launcher.close)
        return launcher

    def play(self, batch: Batch) -> Played:
        played = Played([], (Timing(), Timing()))
        with ExitStack() as ending, suppress(Stopped):
            # No process sees a deal twice: from the other seat, or against another opponent.
            tables = [
                [self._bot(batch, side, played.timings[side], ending) for side in seating]
                for seating in ((0, 1), (1, 0))
            ]
            played.deals.extend(self._deals(batch, tables))
        return played

    def _deals(self, batch: Batch, tables: list[list[Bot]]) -> Iterator[list[Outcome]]:
        in_a_row = [0, 0]
        for deal in batch.deals:
            if self._stop.poll():
                return
            outcomes = []
            for swapped, bots in enumerate(tables):
                outcome = self._game(batch, deal, swapped, bots)
                for seat, forfeits in enumerate(outcome.result.forfeits):
                    in_a_row[seat ^ swapped] = (in_a_row[seat ^ swapped] + 1) * forfeits
                failure = outcome.failure
                if failure and max(in_a_row) == FORFEITS_IN_A_ROW:
                    why = f"it forfeited {FORFEITS_IN_A_ROW} games in a row"
                    failure = failure._replace(last_straw=why)
                outcomes.append(outcome._replace(failure=failure))
                if failure and failure.last_straw:
                    yield outcomes
                    return
            yield outcomes

    def _game(self, batch: Batch, deal: int, swapped: int, bots: list[Bot]) -> Outcome:
        rules, game_id = batch.rules, new_game_id()
        settings = Settings(packs=rules.packs, bots=2, seed=deal_seed(rules.seed, deal))
        # It does not depend on who else has entered, nor on what anyone is called.
        luck = random.Random(f"highcard arena v1 {rules.seed} {deal} {swapped}").random
        failure, blamed = None, (False, False)
        try:
            log = play_game(settings, bots, self._signer, luck, game_id)
        except GameAbandoned as abandoned:
            cause = abandoned.__cause__ and abandoned.__cause__.__cause__
            if not isinstance(cause, Forfeit):
                raise (cause or abandoned) from None
            log, failure = abandoned.log, cause.failure
            seat = log.state.chosen.index(None)
            blamed = seat == 0, seat == 1
        result = result_of(log.state, log.entries[-1].hash, (bots[0].name, bots[1].name), blamed)
        game = packed(log) if batch.keeps_games else b""
        return Outcome(game_id, game, result, failure, _gains(log.state))

    def _bot(self, batch: Batch, side: int, timing: Timing, ending: ExitStack) -> Bot:
        name, spec, label = batch.entrants[side]
        if spec in STRATEGIES:
            player = Player(spec, timing)
        else:
            player = ProcessPlayer(spec, timing, batch.rules, self._start, batch.is_heard)
        ending.callback(player.close)
        return Bot(name, label, player)

    def _start(self, launch: Launch) -> Process:
        return Process(self._launcher, launch, self._stop.fileno())


def _gains(game: Game) -> list[int]:
    signs = {0: 1, 1: -1, None: 0}
    return [
        signs[turn.winner] * (turn.cards[0].points + turn.cards[1].points) for turn in game.history
    ]


_referee: Referee


def prepare(stop: Connection, key_file: Path | None, storing: bool) -> None:
    """`stop` is a pipe that closes when the arena wants no more results."""
    global _referee
    _keep_to_one_cpu()
    _referee = Referee(stop, key_file, storing)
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
