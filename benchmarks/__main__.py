"""Measure Highcard beside its peers, and print the results as Markdown."""

import argparse
import sys
import time
from importlib import import_module
from pkgutil import iter_modules
from typing import Final

from benchmarks import suites
from benchmarks.errors import Invalid
from benchmarks.report import is_missed, markdown
from benchmarks.run import Row, Run, note

_SUITES: Final = [suite.name for suite in iter_modules(suites.__path__)]


def main() -> int:
    options = _parse_options()
    if sys.platform != "linux":
        sys.exit("the benchmarks need Linux, for its CPU clocks and socket timestamps")
    from benchmarks import machine, programs

    rows: list[Row] = []
    failed = False
    with programs.scratch_folder() as folder:
        machine.require_disk(folder)
        for name in options.names or _SUITES:
            note(name)
            started = time.monotonic()
            run = Run(folder, options.quick, options.only_ours, options.rounds)
            try:
                rows += import_module(f"benchmarks.suites.{name}").measure(run)
            except Invalid as error:
                note(f"{name} gave no figure: {error}")
                failed = True
            note(f"  took {time.monotonic() - started:.0f} s")
        print(f"Medians, with the range of the rounds, on {machine.description(folder)}.\n")
    print(markdown(rows))
    if options.quick:
        print("\nThese are the --quick sizes, to which the targets do not apply.")
    return int(failed or (not options.quick and any(map(is_missed, rows))))


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"any of {', '.join(_SUITES)} (default: all)")
    add("--quick", action="store_true", help="small sizes and one round, to see that it all runs")
    add("--rounds", type=int, metavar="N", help="samples of each side (default: 3 or 5)")
    add("--only-ours", action="store_true", help="leave the peers out, as for profiling")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in _SUITES]:
        parser.error(f"there is no benchmark {unknown[0]!r}; choose from {', '.join(_SUITES)}")
    if options.rounds is not None and not 1 <= options.rounds <= 100:
        parser.error("--rounds takes 1 to 100")
    return options


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Invalid as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
