"""The count of connections, in all and by address, and the origins that may open a websocket."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Final

from highcard.errors import Refusal
from highcard.live.admission.addresses import Address, Addresses
from highcard.live.limits import Limits

# So many over a limit are kept long enough to be told why. Any more are cut off unheard.
TOLD_WHY: Final = 32
_FORGETTING_SECONDS: Final = 30


class Visitor:
    """One connection, as it is counted."""

    __slots__ = ("address", "is_proxied", "refusal")

    def __init__(self) -> None:
        self.address: Address | None = None
        self.is_proxied = False
        # The answer to its first request, if it came when there was no room.
        self.refusal: Refusal | None = None


class Admission:
    def __init__(self, limits: Limits, proxies: Iterable[str], origins: Iterable[str]) -> None:
        self.connections = 0
        self._limits = limits
        self._addresses = Addresses(proxies)
        self._origins = {origin.rstrip("/").lower() for origin in origins}

    def enter(self, visitor: Visitor, host: str) -> bool:
        """Count a new connection, and return whether it is worth an answer."""
        self.connections += 1
        visitor.is_proxied = self._addresses.is_proxy(host)
        self._move(visitor, None if visitor.is_proxied else self._addresses.of(host))
        excess, visitor.refusal = max(self._over_all(), self._over_address(visitor), key=_excess)
        return excess <= TOLD_WHY

    def leave(self, visitor: Visitor) -> None:
        self.connections -= 1
        self._move(visitor, None)

    def check_request(self, visitor: Visitor, forwarded_for: Sequence[str]) -> None:
        """Count an HTTP request. After a Refusal the connection is to be closed."""
        if visitor.is_proxied and not visitor.refusal:
            # A proxy may send each request of one connection for another client.
            self._move(visitor, self._addresses.forwarded(forwarded_for))
            _, visitor.refusal = self._over_address(visitor)
        if refusal := visitor.refusal:
            raise Refusal(refusal.code, refusal.message)
        if visitor.address:
            visitor.address.count_request(self._limits)

    def allows_origin(self, origins: Iterable[str], hosts: Iterable[str]) -> bool:
        """Programs send no origin. A page must be our own, or one that the settings name."""
        own = [host.lower() for host in hosts]
        return all(
            origin in self._origins or "*" in self._origins or [origin.partition("://")[2]] == own
            for origin in map(str.lower, origins)
        )

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_FORGETTING_SECONDS)
            self._addresses.forget_idle()

    def _move(self, visitor: Visitor, address: Address | None) -> None:
        if visitor.address:
            visitor.address.connections -= 1
        visitor.address = address
        if address:
            address.connections += 1

    def _over_all(self) -> tuple[int, Refusal | None]:
        if (excess := self.connections - self._limits.connections) > 0:
            return excess, self._limits.reached("busy", "connections", "the server is full")
        return 0, None

    def _over_address(self, visitor: Visitor) -> tuple[int, Refusal | None]:
        limits, address = self._limits, visitor.address
        if address and (excess := address.connections - limits.address_connections) > 0:
            what = "your address has too many connections"
            return excess, limits.reached("rate_limited", "address_connections", what)
        return 0, None


def _excess(crowding: tuple[int, Refusal | None]) -> int:
    return crowding[0]
