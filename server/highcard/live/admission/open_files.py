"""Fitting the number of connections to the files that a process may have open."""

import sys
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from highcard.live.admission.admission import TOLD_WHY
from highcard.live.limits import Limits

_SPARE_FILES: Final = 64 + TOLD_WHY


def within_open_files(limits: Limits) -> Limits:
    """Ask the system for enough files, and lower `connections` if it gives fewer."""
    if sys.platform == "win32":
        return limits
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = limits.connections + _SPARE_FILES
    if 0 <= allowed < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(wanted, most) if most > 0 else wanted, most)
            )
        allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        return replace(limits, connections=max(1, allowed - _SPARE_FILES))
    return limits
