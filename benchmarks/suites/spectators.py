"""One table with many spectators."""

from functools import partial
from typing import Final

from benchmarks.contest import BOARDGAME, contestants, cpu_of_play
from benchmarks.load.crowd import TURNS
from benchmarks.load.playing import flat_out, paced, warm_up
from benchmarks.run import RELEASE, Row, Run, Target

# Slow enough that Highcard cannot put two turns in one push.
_SECONDS_A_TURN: Final = 0.1


def measure(run: Run) -> list[Row]:
    spectators, games = run.size((500, 2), (50, 1))
    turns = spectators * TURNS
    with contestants(run) as sides:
        for _, server in sides:
            warm_up(server.host, 2, spectators)
        for side, server in run.interleaved(sides, 5):
            cost = partial(cpu_of_play, server, 1, spectators)
            run.record(
                side,
                flat_out=games * turns / sum(cost(flat_out) for _ in range(games)),
                paced=turns / cost(partial(paced, seconds_a_turn=_SECONDS_A_TURN)),
            )
    work = f"Turns delivered per server CPU-second, {spectators} spectators"
    return [
        run.row(work, "flat_out", BOARDGAME, Target(3, 5)),
        run.row("The same", "flat_out", RELEASE, Target(0.95)),
        run.row("The same at ten turns a second", "paced", BOARDGAME, Target(3, 5)),
        run.row("The same", "paced", RELEASE, Target(1.1)),
    ]
