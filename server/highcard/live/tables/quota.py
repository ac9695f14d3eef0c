"""Whether there is room for a new table, on the server and for its creator's address."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from highcard.live.admission.addresses import Address
from highcard.live.limits import Limits
from highcard.live.monitoring.disk import Disk


class Quota:
    def __init__(self, limits: Limits, disk: Disk) -> None:
        self._limits = limits
        self._disk = disk
        self._being_created = 0
        self._creators: dict[str, Address] = {}
        # The games that count against an address.
        self.charged: Collection[str] = self._creators.keys()

    @contextmanager
    def room_for_one(self, unfinished: int, creator: Address | None) -> Iterator[None]:
        """Refuse a table, or keep its place while it is being stored."""
        self._check(unfinished, creator)
        self._count(creator, 1)
        try:
            yield
        finally:
            self._count(creator, -1)

    def charge(self, game_id: str, creator: Address) -> None:
        self.release(game_id)
        self._creators[game_id] = creator
        creator.tables += 1

    def release(self, game_id: str) -> None:
        if creator := self._creators.pop(game_id, None):
            creator.tables -= 1

    def _check(self, unfinished: int, creator: Address | None) -> None:
        limits = self._limits
        if unfinished + self._being_created >= limits.tables:
            raise limits.reached("busy", "tables", "the server has too many unfinished tables")
        self._disk.require_room()
        if not creator:
            return
        if creator.tables >= limits.address_tables:
            what = "your address has too many unfinished tables"
            raise limits.reached("rate_limited", "address_tables", what)
        per_minute = limits.address_tables_per_minute
        if wait := creator.spend("tables", per_minute / 60, per_minute):
            what = "your address creates tables too fast"
            raise limits.reached("rate_limited", "address_tables_per_minute", what, wait)

    def _count(self, creator: Address | None, count: int) -> None:
        self._being_created += count
        if creator:
            creator.tables += count
