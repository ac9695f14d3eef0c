"""What the ledger costs, how proofs scale, and the speed and memory of whole-archive commands."""

import random
import re
import sqlite3
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Final

import psutil

from benchmarks.archives import archive_of, ids_in, size_of
from benchmarks.errors import require
from benchmarks.load.crowd import PLAYS, Crowd
from benchmarks.load.playing import flat_out, warm_up
from benchmarks.programs import command, program_of, simulate, timed
from benchmarks.run import OURS, Row, Run, Target
from benchmarks.servers import cpu_seconds, highcard_server
from highcard.ledger.proofs import Proof

_WITHOUT: Final = "no game queued"
_AUDIT: Final = "a local `audit --all`"
_PROOFS: Final = 200
# Longer than a round of the integrator, so that entering the last games is paid for.
_SETTLING_SECONDS: Final = 0.7


def measure(run: Run) -> list[Row]:
    with tempfile.TemporaryDirectory(dir=run.folder) as name:
        folder = Path(name)
        rows = [_cost_to_plays(run, folder), _cost_to_simulate(run, folder)]
    # With fewer than 2,000 games, a command starts no workers and takes less memory.
    sizes = run.size((2_000, 10_000, 100_000), (100, 1_000, 10_000))
    few, many, most = (archive_of(run, games) for games in sizes)
    return [*rows, _speed_of_mirror(run, many), *_memory(run, few, many), _proofs(run, many, most)]


def _new_database(path: Path, side: str) -> Path:
    """The ledger cannot be turned off, so the other side loses the trigger that queues games."""
    command("db", "upgrade", "--db", path)
    if side == _WITHOUT:
        with closing(sqlite3.connect(path)) as database:
            database.execute("DROP TRIGGER seals_join_ledger")
    return path


def _require_entered(db: Path, side: str, games: int) -> None:
    size = int(command("checkpoint", "--db", db).split("\n")[1])
    require(size >= games if side == OURS else size == 0, f"{side}: the ledger has {size} entries")


def _cost_to_plays(run: Run, folder: Path) -> Row:
    tables = run.size(200, 20)
    with ExitStack() as stack:
        sides = []
        for side in run.sides(_WITHOUT):
            db = _new_database(folder / f"plays-{side}.db", side)
            sides.append((side, db, server := stack.enter_context(highcard_server(folder, db))))
            warm_up(server.host, tables)
        for side, db, server in run.interleaved(sides, 9):
            with Crowd(server.host, tables, 0) as crowd:
                before = cpu_seconds(server.pid)
                flat_out(crowd)
                time.sleep(_SETTLING_SECONDS)
                run.record(side, plays=tables * PLAYS / (cpu_seconds(server.pid) - before))
            _require_entered(db, side, tables)
    return run.row("Plays per server CPU-second, with the ledger", "plays", _WITHOUT, Target(0.95))


def _cost_to_simulate(run: Run, folder: Path) -> Row:
    games = run.size(5_000, 300)
    for side in run.interleaved(run.sides(_WITHOUT), 5):
        with tempfile.TemporaryDirectory(dir=folder) as own:
            db = _new_database(Path(own, "games.db"), side)
            _, cost = timed(partial(simulate, db, games))
            _require_entered(db, side, games)
        run.record(side, simulated=games / cost.cpu_seconds)
    return run.row(
        "Games that `simulate` stores per CPU-second", "simulated", _WITHOUT, Target(0.95)
    )


def _label(db: Path) -> str:
    return f"{size_of(db):,} games"


def _speed_of_mirror(run: Run, db: Path) -> Row:
    with highcard_server(run.folder, db) as server:
        for side in run.interleaved(run.sides(_AUDIT), 3):
            with tempfile.TemporaryDirectory(dir=run.folder) as own:
                mirror = ("mirror", f"127.0.0.1:{server.port}", "--db", Path(own, "mirror.db"))
                arguments = mirror if side == OURS else ("audit", "--all", "--db", db)
                said, cost = timed(partial(command, *arguments))
            require(_label(db) in said, f"{arguments[0]} said: {said}")
            run.record(side, mirrored=size_of(db) / cost.seconds)
    return run.row("Games a second through `mirror` on loopback", "mirrored", _AUDIT, Target(0.5))


def _memory(run: Run, few: Path, many: Path) -> list[Row]:
    for db in run.interleaved([many, few], 1):
        with tempfile.TemporaryDirectory(dir=run.folder) as own:
            folder, archive = Path(own), Path(own, "all.jsonl")
            with highcard_server(folder, db) as server:
                url = f"127.0.0.1:{server.port}"
                peaks = {
                    "mirror": _peak(folder / "out", "mirror", url, "--db", folder / "mirror.db")
                }
            peaks["audit --all"] = _peak(folder / "out", "audit", "--all", "--jobs", 2, "--db", db)
            peaks["export --all"] = _peak(archive, "export", "--all", "--db", db)
            peaks["stats"] = _peak(folder / "out", "stats", "--db", db)
            peaks["import"] = _peak(folder / "out", "import", archive, "--db", folder / "import.db")
            run.record(_label(db), **peaks)
    target, ours = Target(1.15, 1.0, at_most=True), _label(many)
    return [
        run.row(f"Peak memory of `{name}` at {ours}, MiB", name, _label(few), target, ours=ours)
        for name in peaks
    ]


def _peak(output: Path, *arguments: object) -> float:
    """Return the MiB at the high-water marks of a command's process and of its largest worker."""
    marks: dict[int, int] = {}
    with output.open("wb") as out, tempfile.TemporaryFile() as errors:
        process = psutil.Popen([*program_of(OURS), *map(str, arguments)], stdout=out, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error, OSError):
                for each in (process, *process.children(recursive=True)):
                    status = Path(f"/proc/{each.pid}/status").read_text()
                    for kibibytes in re.findall(r"VmHWM:\s*(\d+)", status):
                        marks[each.pid] = int(kibibytes)
            time.sleep(0.05)
        errors.seek(0)
        require(process.returncode == 0, f"{arguments[0]} failed: {errors.read().decode()}")
    return (marks.pop(process.pid) + max(marks.values(), default=0)) / 1024


def _proofs(run: Run, few: Path, many: Path) -> Row:
    luck = random.Random(1)
    with ExitStack() as stack:
        sides = []
        for db in (many, few):
            sides.append((db, ids_in(db), stack.enter_context(highcard_server(run.folder, db))))
        for db, ids, server in run.interleaved(sides, 7):
            with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
                times = [_time_proof(connection, game) for game in luck.sample(ids, _PROOFS)]
            run.record(_label(db), proof=median(times))
    target, ours = Target(1.3, 1.0, at_most=True), _label(many)
    return run.row(f"A proof at {ours}, ms", "proof", _label(few), target, ours=ours)


def _time_proof(connection: HTTPConnection, game: str) -> float:
    started = time.perf_counter()
    connection.request("GET", f"/games/{game}/proof.tlog-proof")
    text = connection.getresponse().read().decode()
    seconds = time.perf_counter() - started
    proof = Proof.parse(text)
    require(proof.sealing_of(game) and proof.leads_to_root(), "a proof was wrong")
    return seconds * 1e3
