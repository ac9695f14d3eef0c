"""What the arena saves in games by playing each deal twice, and what its processes cost."""

import json
import tempfile
from functools import partial
from pathlib import Path
from statistics import NormalDist, variance
from typing import Any, Final

from benchmarks.errors import require
from benchmarks.programs import command, timed
from benchmarks.run import OURS, Row, Run, Target

_PEER: Final = "`simulate`"
_TRIVIAL: Final = "def pick(view):\n    return view.playable[0][0]\n"
_Z: Final = NormalDist().inv_cdf(0.975)


def measure(run: Run) -> list[Row]:
    for side in run.sides(_PEER):
        run.record(side, games=_games_needed(side, run.size(2000, 100)))
    for side in run.interleaved(run.sides(_PEER), 3):
        with tempfile.TemporaryDirectory(dir=run.folder) as folder:
            run.record(side, cpu=_cpu_ms_a_game(side, Path(folder), run.size(4000, 200)))
    return [
        run.row(
            "Games for `arena` to know the margin of `counter` over `highest` to ±1 point",
            "games",
            _PEER,
            Target(1 / 8, at_most=True),
        ),
        run.row(
            "Milliseconds of CPU a stored game between two trivial files",
            "cpu",
            _PEER,
            Target(5, at_most=True),
        ),
    ]


def _games_needed(side: str, games: int) -> float:
    report = _play(side, ["counter", "highest"], games, "--no-store")
    if side == OURS:
        low, high = report["pairs"][0]["interval"]
        return float(games * ((high - low) / 2) ** 2)
    margins = [float(margin) for margin, count in report["margins"] for _ in range(count)]
    return _Z**2 * variance(margins)


def _cpu_ms_a_game(side: str, folder: Path, games: int) -> float:
    files = [folder / "one.py", folder / "other.py"]
    for file in files:
        file.write_text(_TRIVIAL)
    specs = [f"{file}:pick" for file in files]
    _, cost = timed(partial(_play, side, specs, games, "--db", folder / "games.db"))
    return cost.cpu_seconds * 1000 / games


def _play(side: str, specs: list[str], games: int, *flags: object) -> Any:
    if side == OURS:
        words: list[object] = ["arena", *specs, "--deals", games // 2]
    else:
        words = ["simulate", "--bots", ",".join(specs), "--games", games]
    report = json.loads(command(*words, "--seed", 2718, "--json", *flags))
    played = 2 * report["pairs"][0]["deals"] if side == OURS else report["games"]
    require(played == games, f"{side} played {played} of {games} games out")
    return report
