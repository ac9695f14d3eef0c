"""What is true of a table now, but is not its history."""

from msgspec import Struct


class Presence(Struct, omit_defaults=True):
    """One server's part of it. Times are seconds since the epoch."""

    # When this server took the table up. That settles which of them runs it.
    since: float
    # By seat: when a connection to this server took it.
    seated: dict[int, float] = {}
    watching: int = 0
    returned: dict[int, int] = {}
    clock_restarted: float = 0
    rematch: str | None = None
    rematch_version: int = 0
