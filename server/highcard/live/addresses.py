"""Who a client is, for the limits by address."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from highcard.errors import BadInput
from highcard.live.allowance import Allowance
from highcard.live.limits import Limits

_IP = IPv4Address | IPv6Address


class Address:
    """What one address is using."""

    __slots__ = ("_limits", "_requests", "connections", "new_tables", "tables")

    def __init__(self, limits: Limits) -> None:
        self.connections = 0
        self.tables = 0
        per_second, per_minute = (
            limits.address_requests_per_second,
            limits.address_tables_per_minute,
        )
        self.new_tables = Allowance(per_minute / 60, per_minute)
        self._requests = Allowance(per_second, per_second)
        self._limits = limits

    def count_request(self) -> None:
        if wait := self._requests.spend():
            what = "your address sends too many requests"
            raise self._limits.reached("rate_limited", "address_requests_per_second", what, wait)

    def is_idle(self) -> bool:
        in_use = self.connections or self.tables
        return not in_use and self._requests.is_full() and self.new_tables.is_full()


class Addresses:
    def __init__(self, limits: Limits, proxies: Iterable[str]) -> None:
        self._limits = limits
        try:
            self._proxies = [ip_network(proxy, strict=False) for proxy in proxies]
        except ValueError as error:
            raise BadInput(f"a trusted proxy is an IP address or network: {error}") from None
        self._known: dict[bytes, Address] = {}

    def is_proxy(self, host: str) -> bool:
        ip = _parsed(host) if self._proxies else None
        return ip is not None and any(ip in network for network in self._proxies)

    def of(self, host: str) -> Address | None:
        """Return an address's record, or None for loopback, which has no limits."""
        ip = _parsed(host)
        if ip and ip.is_loopback:
            return None
        # One IPv6 subscriber has a whole /64. Whatever cannot be read shares one record.
        key = ip.packed[:8] if ip else b""
        if key not in self._known:
            self._known[key] = Address(self._limits)
        return self._known[key]

    def forwarded(self, headers: Iterable[str]) -> Address | None:
        """Return the nearest hop that is not our own proxy: a client can forge any before it."""
        hops = [hop.strip() for header in headers for hop in header.split(",")]
        client = next((hop for hop in reversed(hops) if not self.is_proxy(hop)), None)
        return None if client is None else self.of(client)

    def forget_idle(self) -> None:
        self._known = {key: known for key, known in self._known.items() if not known.is_idle()}


def _parsed(host: str) -> _IP | None:
    # Some proxies add the client's port.
    if host.startswith("[") or host.count(":") == 1:
        host = host.rpartition("]" if host.startswith("[") else ":")[0].lstrip("[")
    try:
        ip = ip_address(host)
    except ValueError:
        return None
    return ip.ipv4_mapped or ip if isinstance(ip, IPv6Address) else ip
