"""Handing out batches, and taking their results in one fixed order, whatever the number of jobs."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from functools import partial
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
from highcard.services.arena.referee import Batch, Played
from highcard.services.arena.results import Results, results_of
from highcard.services.arena.scoreboard import Scoreboard
from highcard.services.game_writer import Destination, GameWriter, game_writer
from highcard.store.stored import StoredStream
from highcard.system.collector import collect_rarely
from highcard.system.home import data_folder
from highcard.system.keyfile import key_path
from highcard.system.stages import Progress, Stage
from highcard.system.workers import on_interrupt, worker_pool
from highcard.tournaments.decide import has_round_to_play
from highcard.tournaments.schedules import arena_groups, rotations
from highcard.tournaments.state import Group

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
    """After Ctrl-C, return the deals that everyone has finished."""
    if (games := plan.games(len(plan.entrants))) > MAX_GAMES:
        raise BadInput(
            f"that is {games:,} games, and an arena plays at most "
            f"{MAX_GAMES:,}; give --deals {MAX_GAMES * plan.deals // games} or fewer"
        )
    _check_confinement(plan)
    board = Scoreboard(plan)
    signer = to.signer()
    with ExitStack() as stack:
        writer = stack.enter_context(game_writer(to, warn))
        with _referees(plan, to) as (pool, stop):
            stack.enter_context(on_interrupt(stop.close))
            collect_rarely()
            while has_round_to_play(board.tournament):
                _play(board, pool, stop, writer, progress)
                if not board.is_void:
                    break
                board = Scoreboard(plan, board.conduct)
            interrupted = stop.closed
        recorder = board.finish("it was interrupted" if interrupted else "the lead was sure")
        if writer:
            writer.finish(
                recorder.written(signer).raw() if board.deals or not interrupted else None
            )
    return results_of(board, interrupted=interrupted)


def _play(
    board: Scoreboard,
    pool: Executor,
    stop: Connection,
    writer: GameWriter | None,
    progress: Progress,
) -> None:
    """Go on until the deals are played, or the board is sure or void."""
    plan, active = board.plan, board.tournament.active
    stage = Stage(progress, "Playing", plan.games(len(active)))
    running: deque[tuple[Group, range, Future[Played]]] = deque()

    def is_wanted(group: Group = ()) -> bool:
        """What was played ahead for an entrant that has since been dropped is thrown away."""
        return board.is_playing(group) and not (board.is_sure or board.is_void)

    def take(group: Group, deals: range, task: Future[Played]) -> None:
        if is_wanted(group):
            played = task.result()
            for entrant, timing in zip(group, played.timings, strict=True):
                if entrant >= 0:
                    board.conduct[entrant].timing.add(timing.moves, timing.seconds, timing.slowest)
            for deal, outcomes in zip(deals, played.deals, strict=False):
                # After Ctrl-C a later batch may hold deals that follow a gap.
                is_after_gap = stop.closed and len(plan.entrants) == 2 and deal > board.deals + 1
                if is_after_gap or not is_wanted(group):
                    break
                board.add(group, deal, outcomes)
                if writer:
                    for outcome in outcomes:
                        writer.add(outcome.game)
        task.cancel()
        stage.advance(len(group) * len(deals))

    for group, deals in plan.batches(active):
        while len(running) >= _BATCHES_AHEAD_A_JOB * plan.jobs:
            take(*running.popleft())
        if stop.closed or not is_wanted():
            break
        if board.is_playing(group):
            batch = Batch(plan.seated(group), deals, plan.conditions, keeps_games=bool(writer))
            running.append((group, deals, pool.submit(referee.play, batch)))
        else:
            stage.advance(len(group) * len(deals))
    while running:
        take(*running.popleft())


def show_deal(plan: Plan, to: Destination, deal: int) -> Iterator[tuple[str, list[ShownGame]]]:
    """Play one deal, and store nothing. Yield what each table printed, and its games."""
    _check_confinement(plan)
    with _referees(plan._replace(jobs=1), to._replace(store=False)) as (pool, _):
        for group in arena_groups(range(len(plan.entrants)), plan.conditions.seats, deal):
            only = range(deal, deal + 1)
            batch = Batch(plan.seated(group), only, plan.conditions, True, is_heard=True)
            played, games = pool.submit(referee.play, batch).result(), []
            for seats, outcome in zip(rotations(group), played.deals[0], strict=False):
                names, forfeit = [entrant.name for entrant in plan.seated(seats)], None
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
