"""Python's garbage collector, which would take a tenth of most commands' time."""

import atexit
import gc
from typing import Final

# More than a page of rows holds, or the collector walks each page many times and frees nothing.
_OBJECTS_BETWEEN_COLLECTIONS: Final = 50_000


def spare_start_and_exit() -> None:
    """Importing makes many objects and no garbage, and at exit nothing needs freeing."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 20, 50)
    atexit.register(gc.freeze)


def collect_rarely() -> None:
    """Call this once everything is loaded: none of that is garbage, so it is never walked again."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 20, 50)
