"""Many tables of two remote players, flat out."""

from benchmarks.contest import BOARDGAME, contestants, cpu_of_play
from benchmarks.load.crowd import PLAYS
from benchmarks.load.playing import flat_out, warm_up
from benchmarks.run import RELEASE, Row, Run, Target


def measure(run: Run) -> list[Row]:
    tables = run.size(200, 20)
    with contestants(run) as sides:
        for _, server in sides:
            warm_up(server.host, tables)
        for side, server in run.interleaved(sides, 5):
            run.record(side, plays=tables * PLAYS / cpu_of_play(server, tables, 0, flat_out))
    work = f"Plays per server CPU-second, {tables} tables"
    return [
        run.row(work, "plays", BOARDGAME, Target(2, 3)),
        run.row("The same", "plays", RELEASE, Target(1)),
    ]
