"""Handing out batches, and taking their results in one fixed order, whatever the number of jobs."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import combinations
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple
from urllib.parse import unquote

from msgspec import msgpack

from highcard.errors import BadInput
from highcard.rulesets.formats import read_game, transcript
from highcard.services.arena import referee, sandbox
from highcard.services.arena.plan import MAX_GAMES, Plan
from highcard.services.arena.referee import Batch, Played, rotations
from highcard.services.arena.results import Results, results_of
from highcard.services.arena.scoreboard import Scoreboard
from highcard.services.game_writer import Destination, game_writer
from highcard.store.stored import StoredStream
from highcard.system.collector import collect_rarely
from highcard.system.home import data_folder
from highcard.system.keyfile import key_path
from highcard.system.stages import Progress, Stage
from highcard.system.workers import on_interrupt, worker_pool
from highcard.tournaments.state import Pair

# The first batches are small, so that a bad entrant is soon found and Ctrl-C finds whole rounds.
_FIRST_BATCH: Final = 2
_LARGEST_BATCH: Final = 32
_BATCHES_AHEAD_A_JOB: Final = 4


class ShownGame(NamedTuple):
    # By seat.
    names: list[str]
    transcript: str
    # A sentence, if an entrant forfeited.
    forfeit: str | None


def run_arena(
    plan: Plan, to: Destination, progress: Progress, warn: Callable[[str], None]
) -> Results:
    """After Ctrl-C, return the deals that every pair has finished."""
    if plan.games > MAX_GAMES:
        raise BadInput(
            f"that is {plan.games:,} games, and an arena plays at most "
            f"{MAX_GAMES:,}; give --deals {MAX_GAMES * plan.deals // plan.games} or fewer"
        )
    _check_confinement(plan)
    signer, board = to.signer(), Scoreboard(plan)
    stage = Stage(progress, "Playing", plan.games)
    running: deque[tuple[Pair, range, Future[Played]]] = deque()

    def take(pair: Pair, deals: range, task: Future[Played]) -> None:
        """What was played ahead for an entrant that has since been dropped is thrown away."""
        if board.is_playing(pair):
            played = task.result()
            for entrant, timing in zip(pair, played.timings, strict=True):
                board.conduct[entrant].timing.add(timing.moves, timing.seconds, timing.slowest)
            for deal, outcomes in zip(deals, played.deals, strict=False):
                # After Ctrl-C a later batch may hold deals that follow a gap.
                is_after_gap = stop.closed and len(plan.entrants) == 2 and deal > board.deals + 1
                if is_after_gap or board.is_sure or not board.is_playing(pair):
                    break
                board.add(pair, deal, outcomes)
                if writer:
                    for outcome in outcomes:
                        writer.add(outcome.game)
        task.cancel()
        stage.advance(2 * len(deals))

    with ExitStack() as stack:
        writer = stack.enter_context(game_writer(to, warn))
        with _referees(plan, to) as (pool, stop):
            stack.enter_context(on_interrupt(stop.close))
            collect_rarely()
            for pair, deals in _schedule(plan):
                while len(running) >= _BATCHES_AHEAD_A_JOB * plan.jobs:
                    take(*running.popleft())
                if stop.closed or board.is_sure:
                    break
                if board.is_playing(pair):
                    entrants = tuple(plan.entrants[one] for one in pair)
                    batch = Batch(entrants, deals, plan.conditions, keeps_games=to.store)
                    running.append((pair, deals, pool.submit(referee.play, batch)))
                else:
                    stage.advance(2 * len(deals))
            while running and not board.is_sure:
                take(*running.popleft())
            interrupted = stop.closed
        recorder = board.finish("it was interrupted" if interrupted else "the lead was sure")
        if writer:
            writer.finish(recorder.written(signer).raw() if board.deals else None)
    return results_of(board, interrupted=interrupted)


def show_deal(plan: Plan, to: Destination, deal: int) -> Iterator[tuple[str, list[ShownGame]]]:
    """Play one deal, and store nothing. Yield what each pair printed, and its games."""
    _check_confinement(plan)
    with _referees(plan._replace(jobs=1), to._replace(store=False)) as (pool, _):
        for pair in combinations(plan.entrants, 2):
            batch = Batch(pair, range(deal, deal + 1), plan.conditions, True, is_heard=True)
            played, games = pool.submit(referee.play, batch).result(), []
            for sides, outcome in zip(rotations(range(len(pair))), played.deals[0], strict=False):
                names, forfeit = [pair[side].name for side in sides], None
                if outcome.forfeit:
                    forfeit = (
                        f"{names[outcome.result.forfeits.index(True)]} {outcome.forfeit.fault}"
                    )
                log = read_game(msgpack.decode(outcome.game, type=StoredStream).raw)
                games.append(ShownGame(names, transcript(log.events()), forfeit))
            yield played.printed.decode(errors="replace"), games


def _needs_sandbox(plan: Plan) -> bool:
    return plan.conditions.confined and any(entrant.program for entrant in plan.entrants)


def _check_confinement(plan: Plan) -> None:
    if _needs_sandbox(plan) and (why := sandbox.obstacle()):
        raise BadInput(
            f"this system cannot confine entrants, since {why}, so only built-in strategies can "
            "play. To run code that you trust with your own rights, give --no-sandbox"
        )


@contextmanager
def _referees(plan: Plan, to: Destination) -> Iterator[tuple[Executor, Connection]]:
    """Yield the workers, and a pipe to close when they should hand in what they have."""
    with ExitStack() as stack:
        confinement = []
        if _needs_sandbox(plan):
            scratch = TemporaryDirectory(prefix="highcard-arena-", ignore_cleanup_errors=True)
            confinement = [Path(stack.enter_context(scratch)), *_private_paths(to)]
        theirs, stop = multiprocessing.Pipe(duplex=False)
        prepare = partial(referee.prepare, theirs, to, confinement)
        with theirs, worker_pool(plan.jobs, "that referees games", prepare) as pool, stop:
            yield pool, stop


def _private_paths(to: Destination) -> Iterator[Path]:
    """Yield the keys and databases that the user has named or has by default, used here or not."""
    yield from (data_folder(), key_path(None), key_path(to.key_file), *Path.home().glob(".*"))
    if key_file := os.environ.get("HIGHCARD_KEY_FILE"):
        yield Path(key_file)
    for db in filter(None, (to.db, os.environ.get("HIGHCARD_DB"), str(data_folder() / "games.db"))):
        if db.startswith("sqlite") and ":///" in db:
            db = unquote(db.partition(":///")[2].partition("?")[0])
        if "://" not in db:
            file = Path(db).expanduser().resolve()
            yield from (Path(f"{file}{ending}") for ending in ("", "-wal", "-shm", "-journal"))


def _schedule(plan: Plan) -> Iterator[tuple[Pair, range]]:
    """The batches depend on nothing else, so a strategy that keeps state always meets the same."""
    first, size = 1, _FIRST_BATCH
    while first <= plan.deals:
        deals = range(first, min(first + size, plan.deals + 1))
        for pair in combinations(range(len(plan.entrants)), 2):
            yield pair, deals
        first, size = deals.stop, min(2 * size, _LARGEST_BATCH)
