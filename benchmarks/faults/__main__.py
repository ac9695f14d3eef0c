"""Kill a server under load with SIGKILL, again and again, and check that nothing was lost."""

import argparse
import asyncio
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Final, get_args

from benchmarks.errors import Invalid
from benchmarks.faults.checks import faults
from benchmarks.faults.places import Trouble, place_for
from benchmarks.faults.promises import Promises
from benchmarks.faults.storm import Storm, weather
from benchmarks.programs import scratch_folder
from benchmarks.run import note

_MOST_SHOWN: Final = 20


def main() -> int:
    storm, trouble = _parse_options()
    with scratch_folder() as folder:
        with place_for(trouble, folder) as place:
            promises = asyncio.run(weather(storm, place, folder, _note_progress))
            found = asyncio.run(faults(place.db, promises))
        pushed = sum(len(game.pushed) for game in promises.games.values())
        print(
            f"Seed {storm.seed}, {trouble}: {storm.kills:,} kills, {place.outages:,} outages, "
            f"{len(promises.games):,} games, {promises.plays:,} acknowledged plays, "
            f"{promises.resent:,} requests resent, {pushed:,} distinct pushed events, "
            f"{len(promises.claims):,} claims, {len(promises.tournaments):,} tournaments, "
            f"{promises.mirror_updates:,} updates of the mirror, {len(promises.fed):,} results, "
            f"{len(found):,} faults."
        )
        if found:
            print(*found[:_MOST_SHOWN], sep="\n")
            kept = Path(tempfile.mkdtemp(prefix="highcard-faults-"))
            for path in folder.iterdir():
                path.rename(kept / path.name)
            note(f"The files are kept in {kept}")
        elif not promises.plays:
            note("No play was acknowledged, so this shows nothing; give more --kills.")
    return int(bool(found) or not promises.plays)


def _note_progress(promises: Promises) -> None:
    if promises.kills % 10 == 0:
        so_far = f"{len(promises.games):,} games, {promises.mirror_updates:,} updates of the mirror"
        note(f"{promises.kills:,} kills, {so_far}")
        for complaint in promises.complaints[-1:]:
            note(f"  the latest fault: {complaint}")


def _parse_options() -> tuple[Storm, Trouble]:
    parser = argparse.ArgumentParser("python -m benchmarks.faults", description=__doc__)
    add = parser.add_argument
    add("--kills", type=int, default=200, metavar="N", help="1 to 2,000 (default: 200)")
    add("--tables", type=int, default=24, metavar="N", help="1 to 200 at a time (default: 24)")
    add("--seed", type=int, default=1, metavar="N", help="(default: 1)")
    add(
        "--on",
        choices=get_args(Trouble),
        default="sqlite",
        help="postgresql also crashes the database; power also loses all that was not synced",
    )
    add("--without-fsync", action="store_true", help="the control for power, which must fail")
    options = vars(parser.parse_args())
    trouble, storm = options.pop("on"), Storm(**options)
    if storm.without_fsync and not shutil.which("eatmydata"):
        parser.error("--without-fsync needs the program eatmydata")
    if not (1 <= storm.kills <= 2000 and 1 <= storm.tables <= 200):
        parser.error("--kills takes 1 to 2,000, and --tables 1 to 200")
    return storm, trouble


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Invalid as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
