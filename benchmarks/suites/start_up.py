"""How long the everyday commands take, from launch to exit."""

from functools import partial
from statistics import median
from typing import Final

from benchmarks.programs import command, timed
from benchmarks.run import RELEASE, Row, Run, Target

_COMMANDS: Final = {
    "--help": (),
    "run": ("--players", "North,South", "--seed", 682),
    "replay": ("last",),
}


def measure(run: Run) -> list[Row]:
    for side in run.interleaved(run.sides(RELEASE), 9):
        db = ("--db", run.folder / f"start-up of {side}.db")
        for name, flags in _COMMANDS.items():
            launch = partial(command, name, *flags, *(db if flags else ()), side=side)
            # The median leaves out the one launch that makes the database.
            run.record(side, **{name: median(timed(launch)[1].seconds * 1e3 for _ in range(3))})
    target = Target(1.1, at_most=True)
    return [run.row(f"`highcard {name}`, ms", name, RELEASE, target) for name in _COMMANDS]
