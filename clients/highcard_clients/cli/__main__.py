"""Where the program starts. It loads the rest only once Ctrl-C can be caught."""

import sys
from typing import Final

_INTERRUPTED: Final = 130


def start() -> None:
    try:
        from highcard.system.collector import spare_start_and_exit

        spare_start_and_exit()
        # httpx does without its own command line, which would load Rich and Pygments.
        sys.modules["httpx._main"] = None  # type: ignore[assignment]
        from highcard_clients.cli.main import main

        main()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    start()
