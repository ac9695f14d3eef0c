"""Kill a server under load with SIGKILL, again and again, and check that nothing was lost."""

import argparse
import asyncio
import shutil
import sys
import tempfile
from typing import Final

from benchmarks.faults.checks import faults
from benchmarks.faults.storm import Storm, weather
from benchmarks.programs import scratch_folder
from benchmarks.run import note

_MOST_SHOWN: Final = 20


def main() -> int:
    storm = _parse_options()
    with scratch_folder() as folder:
        db = folder / "games.db"
        testimony = asyncio.run(weather(storm, db, _note_progress))
        found = asyncio.run(faults(db, testimony))
        pushed = sum(len(game.pushed) for game in testimony.games.values())
        print(
            f"Seed {storm.seed}: {storm.kills:,} kills, {len(testimony.games):,} games, "
            f"{testimony.plays:,} acknowledged plays, {testimony.resent:,} requests resent, "
            f"{pushed:,} distinct pushed events, {len(found):,} faults."
        )
        if found:
            print(*found[:_MOST_SHOWN], sep="\n")
            kept = tempfile.mkdtemp(prefix="highcard-faults-")
            shutil.copytree(folder, kept, dirs_exist_ok=True)
            note(f"The database is kept in {kept}")
        elif not testimony.plays:
            note("No play was acknowledged, so this shows nothing; give more --kills.")
    return int(bool(found) or not testimony.plays)


def _note_progress(kills: int) -> None:
    if kills % 10 == 0:
        note(f"{kills} kills")


def _parse_options() -> Storm:
    parser = argparse.ArgumentParser("python -m benchmarks.faults", description=__doc__)
    add = parser.add_argument
    add("--kills", type=int, default=200, metavar="N", help="1 to 2,000 (default: 200)")
    add("--tables", type=int, default=24, metavar="N", help="1 to 200 at a time (default: 24)")
    add("--seed", type=int, default=1, metavar="N", help="(default: 1)")
    storm = Storm(**vars(parser.parse_args()))
    if not (1 <= storm.kills <= 2000 and 1 <= storm.tables <= 200):
        parser.error("--kills takes 1 to 2,000, and --tables 1 to 200")
    return storm


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
