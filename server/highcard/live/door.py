"""Who gets in: the count of connections, and the origins that may open a websocket."""

from collections.abc import Iterable
from typing import Final, Protocol

from websockets import Headers

from highcard.errors import Refusal
from highcard.live.addresses import Address, Addresses
from highcard.live.outbox import Backlogs
from highcard.live.pages import Pages
from highcard.live.services import Services

# So many over a limit are kept long enough to be told why. Any more are cut off unheard.
TOLD_WHY: Final = 32


class Visitor(Protocol):
    async def finish(self) -> None: ...
    def abort(self) -> None: ...


class Door:
    def __init__(
        self, services: Services, pages: Pages, proxies: Iterable[str], origins: Iterable[str]
    ) -> None:
        self.services = services
        self.pages = pages
        self.addresses = Addresses(services.limits, proxies)
        self.backlogs = Backlogs(services.limits, services.metrics)
        self.visitors: set[Visitor] = set()
        self._origins = {origin.rstrip("/").lower() for origin in origins}

    def crowding(self, address: Address | None) -> tuple[int, Refusal | None]:
        """Return how far over a limit the newest connection is, and what to tell it."""
        limits = self.services.limits
        if (excess := len(self.visitors) - limits.connections) > 0:
            return excess, limits.reached("busy", "connections", "the server is full")
        if address and (excess := address.connections - limits.address_connections) > 0:
            what = "your address has too many connections"
            return excess, limits.reached("rate_limited", "address_connections", what)
        return 0, None

    def allows_origin(self, headers: Headers) -> bool:
        """Programs send no origin. A page must be our own, or one that the settings name."""
        hosts = [host.lower() for host in headers.get_all("Host")]
        return all(
            origin in self._origins or "*" in self._origins or [origin.partition("://")[2]] == hosts
            for origin in map(str.lower, headers.get_all("Origin"))
        )
