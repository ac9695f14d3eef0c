"""How a phone gets to a server: its address on the local network, and QR codes of its links."""

import asyncio
import re
from http import HTTPStatus
from io import BytesIO
from ipaddress import ip_address
from typing import Final

import ifaddr
import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from highcard.errors import Refusal
from highcard.live.admission.admission import Admission
from highcard.live.http.responses import is_proxied, line_response

# A header and not a query, since an organiser's link holds a secret and proxies log queries.
_LINK_HEADER: Final = "Highcard-Link"

_LINK: Final = re.compile(
    r"(https?://[\w.:\[\]-]{1,100})/(games|tournaments)/[a-z2-7]{16}(#[\w=&%.-]{1,200})?", re.ASCII
)
_IP_VERSION_OF_WILDCARD: Final = {"": 4, "0.0.0.0": 4, "::": 6}
# Containers, virtual machines and VPNs have addresses that no phone in the room can reach.
_VIRTUAL: Final = re.compile(r"docker|br-|bridge|veth|virbr|vm|u?tun|wg|tailscale|.*virtual", re.I)


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def network_url(host: str, port: int) -> str | None:
    """Return where other devices find a server that listens on `host`, if they can."""
    if host not in _IP_VERSION_OF_WILDCARD:
        return None if _is_loopback(host) else url_of(host, port)
    found = [
        (bool(_VIRTUAL.match(adapter.nice_name)), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for address in (
            ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0]) for ip in adapter.ips
        )
        if address.version == _IP_VERSION_OF_WILDCARD[host]
        and not (address.is_loopback or address.is_link_local)
    ]
    return url_of(min(found, key=lambda one: one[:2])[2], port) if found else None


def url_to_share(request: Request, host: str) -> str | None:
    """Return the network's address, but only to a client on the server's own machine."""
    reached, port = request.scope["server"]
    asked_for = request.headers.get("Host", "").removesuffix(f":{port}").strip("[]")
    is_own = _is_loopback(reached) and (_is_loopback(asked_for) or asked_for == host)
    return network_url(host, port) if is_own and not is_proxied(request) else None


def sharing_routes(host: str, admission: Admission) -> list[Route]:
    async def network(request: Request) -> Response:
        return line_response(HTTPStatus.OK, url_to_share(request, host) or "")

    async def code(request: Request) -> Response:
        link = _LINK.fullmatch(request.headers.get(_LINK_HEADER, ""))
        if not link or not (
            admission.allows_origin([link[1]], request.headers.getlist("Host"))
            or link[1] == url_to_share(request, host)
        ):
            why = f"{_LINK_HEADER} must be the link of a game or a tournament on this server"
            raise Refusal("bad_request", why)
        picture = await asyncio.to_thread(_draw, link[0])
        return Response(picture, HTTPStatus.OK, {"Cache-Control": "no-store"}, "image/svg+xml")

    return [Route("/network-url", network), Route("/qr.svg", code)]


def _draw(link: str) -> bytes:
    picture = BytesIO()
    segno.make_qr(link).save(picture, kind="svg", xmldecl=False, omitsize=True, light="#fff")
    return picture.getvalue()


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
