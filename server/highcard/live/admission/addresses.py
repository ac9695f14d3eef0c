"""Who a client is, for the limits by address."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from highcard.errors import BadInput
from highcard.live.admission.token_bucket import TokenBucket
from highcard.live.limits import Limits

_IP = IPv4Address | IPv6Address


class Address:
    """What one address is using."""

    __slots__ = ("_buckets", "connections", "tables")

    def __init__(self) -> None:
        self.connections = 0
        self.tables = 0
        self._buckets: dict[str, TokenBucket] = {}

    def spend(self, what: str, per_second: float, burst: float) -> float:
        """Take one from the bucket of this name and return 0, or return the seconds to wait."""
        if what not in self._buckets:
            self._buckets[what] = TokenBucket(per_second, burst)
        return self._buckets[what].spend()

    def count_request(self, limits: Limits) -> None:
        per_second = limits.address_requests_per_second
        if wait := self.spend("requests", per_second, per_second):
            what = "your address sends too many requests"
            raise limits.reached("rate_limited", "address_requests_per_second", what, wait)

    def is_idle(self) -> bool:
        in_use = self.connections or self.tables
        return not in_use and all(bucket.is_full() for bucket in self._buckets.values())


class Addresses:
    def __init__(self, proxies: Iterable[str]) -> None:
        try:
            self._proxies = [ip_network(proxy, strict=False) for proxy in proxies]
        except ValueError as error:
            raise BadInput(f"a trusted proxy is an IP address or network: {error}") from None
        self._known: dict[bytes, Address] = {}

    def is_proxy(self, host: str) -> bool:
        """Loopback is always believed, or a proxy there would lift every limit by address."""
        ip = _parsed(host)
        return ip is not None and (ip.is_loopback or any(ip in one for one in self._proxies))

    def of(self, host: str) -> Address | None:
        """Return an address's record, or None for loopback, which has no limits."""
        ip = _parsed(host)
        if ip and ip.is_loopback:
            return None
        # One IPv6 subscriber has a whole /64. Whatever cannot be read shares one record.
        key = ip.packed[:8] if ip else b""
        if key not in self._known:
            self._known[key] = Address()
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
