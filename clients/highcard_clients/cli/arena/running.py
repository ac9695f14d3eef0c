"""Handing out batches, and taking their results in one fixed order, whatever the number of jobs."""

import multiprocessing
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import combinations
from math import comb
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Final

from highcard.errors import BadInput
from highcard.system.collector import collect_rarely
from highcard.system.progress import Bar, progress_bar
from highcard.system.workers import worker_pool
from highcard.tournaments.state import Pair
from highcard_clients.cli.arena import referee, report
from highcard_clients.cli.arena.findings import findings_of, margin_estimate
from highcard_clients.cli.arena.referee import Batch, Played
from highcard_clients.cli.arena.rules import Plan
from highcard_clients.cli.arena.scoreboard import Scoreboard
from highcard_clients.cli.arena.summary import json_summary
from highcard_clients.cli.output import note, result
from highcard_clients.cli.simulation.interrupts import on_interrupt
from highcard_clients.cli.simulation.storing import Storage, open_storage, signer_for

# A tournament's log is held in memory, and its export must be one that an audit reads.
MAX_GAMES: Final = 300_000
# The first batches are small, so that a bad entrant is soon found and Ctrl-C finds whole rounds.
_FIRST_BATCH: Final = 2
_LARGEST_BATCH: Final = 32
_BATCHES_AHEAD_A_JOB: Final = 4


def run_arena(plan: Plan, db: str | None, key_file: Path | None, *, as_json: bool) -> None:
    games_a_deal = 2 * comb(len(plan.entrants), 2)
    if games_a_deal * plan.deals > MAX_GAMES:
        raise BadInput(
            f"that is {games_a_deal * plan.deals:,} games, and an arena plays at most "
            f"{MAX_GAMES:,}; give --deals {MAX_GAMES // games_a_deal} or fewer"
        )
    signer = signer_for(key_file, storing=plan.store)
    board = Scoreboard(plan)
    with ExitStack() as stack:
        storage = stack.enter_context(open_storage(db, key_file)) if plan.store else None
        with referees(plan.jobs, key_file, storing=plan.store) as (pool, stop):
            run = _Run(board, pool, stop, storage)
            stack.enter_context(on_interrupt(run.interrupt))
            with progress_bar("Playing", games_a_deal * plan.deals) as bar:
                run.play(bar)
        recorder = board.finish("it was interrupted" if run.is_interrupted else "the lead was sure")
        if storage:
            storage.finish(recorder.written(signer) if board.deals else None)
    if board.deals:
        findings = findings_of(board)
        result(json_summary(board, findings) if as_json else report.results(board, findings))
        for line in report.asides(board, db, with_forfeits=as_json):
            note(line)
    if run.is_interrupted:
        note(f"interrupted: every pair had played {board.deals:,} of {plan.deals:,} deals")
        raise KeyboardInterrupt


@contextmanager
def referees(
    jobs: int, key_file: Path | None, *, storing: bool
) -> Iterator[tuple[Executor, Connection]]:
    """Yield the workers, and a pipe to close when they should hand in what they have."""
    theirs, stop = multiprocessing.Pipe(duplex=False)
    prepare = partial(referee.prepare, theirs, key_file, storing)
    with theirs, worker_pool(jobs, "that referees games", prepare) as pool, stop:
        yield pool, stop


class _Run:
    def __init__(
        self, board: Scoreboard, pool: Executor, stop: Connection, storage: Storage | None
    ) -> None:
        self.is_interrupted = False
        self._board, self._pool, self._stop, self._storage = board, pool, stop, storage

    def interrupt(self) -> None:
        self.is_interrupted = True
        self._stop.close()

    def play(self, bar: Bar) -> None:
        collect_rarely()
        plan = self._board.plan
        running: deque[tuple[Pair, range, Future[Played]]] = deque()
        for pair, deals in _schedule(plan):
            while len(running) >= _BATCHES_AHEAD_A_JOB * plan.jobs:
                self._take(*running.popleft(), bar)
            if self.is_interrupted or self._is_sure():
                break
            if self._board.is_playing(pair):
                entrants = plan.entrants[pair[0]], plan.entrants[pair[1]]
                batch = Batch(entrants, deals, plan.rules, keeps_games=plan.store)
                running.append((pair, deals, self._pool.submit(referee.play, batch)))
            else:
                bar.advance(2 * len(deals))
        while running and not self._is_sure():
            self._take(*running.popleft(), bar)

    def _take(self, pair: Pair, deals: range, task: Future[Played], bar: Bar) -> None:
        """What was played ahead for an entrant that has since been dropped is thrown away."""
        board = self._board
        if board.is_playing(pair):
            played = task.result()
            for entrant, timing in zip(pair, played.timings, strict=True):
                board.conduct[entrant].timing.add(timing.moves, timing.seconds, timing.slowest)
            for deal, outcomes in zip(deals, played.deals, strict=False):
                # After Ctrl-C a later batch may hold deals that follow a gap.
                is_after_gap = (
                    self.is_interrupted and len(board.conduct) == 2 and deal > board.deals + 1
                )
                if is_after_gap or self._is_sure() or not board.is_playing(pair):
                    break
                board.add(pair, deal, outcomes)
                if self._storage:
                    for outcome in outcomes:
                        self._storage.add(outcome.game)
        task.cancel()
        bar.advance(2 * len(deals))

    def _is_sure(self) -> bool:
        plan, margin = self._board.plan, self._board.margin
        return plan.until_sure and margin.count > 0 and margin_estimate(margin, plan).sign != 0


def _schedule(plan: Plan) -> Iterator[tuple[Pair, range]]:
    """The batches depend on nothing else, so a strategy that keeps state always meets the same."""
    first, size = 1, _FIRST_BATCH
    while first <= plan.deals:
        deals = range(first, min(first + size, plan.deals + 1))
        for pair in combinations(range(len(plan.entrants)), 2):
            yield pair, deals
        first, size = deals.stop, min(2 * size, _LARGEST_BATCH)
