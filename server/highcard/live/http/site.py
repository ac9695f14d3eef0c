"""The ASGI application: the routes, inside what holds for every request."""

import re
from collections.abc import Sequence
from email.utils import formatdate
from http import HTTPStatus
from typing import Final

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from highcard.errors import Refusal
from highcard.live.admission.admission import Admission
from highcard.live.http.responses import line_response, refusal_response
from highcard.live.monitoring.logs import log_bug
from highcard.live.sending.statuses import SECURITY_HEADERS
from highcard.live.tables.pacer import Pacer
from highcard.protocol.base import WITHDRAWN_HEADER

# Whatever is reached by an id may be unlisted, so no shared cache may keep it.
_BY_ID: Final = ("/games/", "/tournaments/", "/api/games/", "/api/tournaments/", "/embed/")
# Any site's page may read these. No request carries a cookie, so it gets what any program would.
_PUBLIC: Final = re.compile(r"/api/|/ledger/|/games/[^/]+/.|/key\Z")
_FOR_ANY_SITE: Final = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": f"ETag, Retry-After, {WITHDRAWN_HEADER}",
}
# A browser may ask first, before it sends a header such as Last-Event-ID to another site.
_PREFLIGHT: Final = {"Access-Control-Allow-Headers": "*", "Access-Control-Max-Age": "86400"}


class Site:
    def __init__(self, routes: Sequence[Route], admission: Admission, pacer: Pacer) -> None:
        self._pacer = pacer
        self._admission = admission
        self._routed = Starlette(
            routes=routes,
            # The quickest level: it runs on the event loop, and gives nearly all of the gain.
            middleware=[Middleware(GZipMiddleware, compresslevel=1)],
            exception_handlers={Refusal: _refused, 404: _not_found, Exception: _failed},
        )
        self._routed.router.redirect_slashes = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                _add_headers(MutableHeaders(scope=message), scope["path"])
            await send(message)

        try:
            answer = self._answer_to(Request(scope))
            if scope["path"] != "/healthz":
                await self._pacer.turn()
            await answer(scope, receive, send_with_headers)
        except Exception:
            log_bug("request_failed", op="http")

    def _answer_to(self, request: Request) -> ASGIApp:
        try:
            forwarded_for = request.headers.getlist("X-Forwarded-For")
            self._admission.check_request(request.state.visitor, forwarded_for)
        except Refusal as refusal:
            response = refusal_response(request, refusal)
        else:
            if request.method in ("GET", "HEAD"):
                return self._routed
            is_preflight = "Access-Control-Request-Method" in request.headers
            if (
                request.method == "OPTIONS"
                and is_preflight
                and _PUBLIC.match(request.scope["path"])
            ):
                return Response(None, HTTPStatus.NO_CONTENT, _PREFLIGHT)
            response = line_response(HTTPStatus.METHOD_NOT_ALLOWED, "only GET and HEAD")
            response.headers["Allow"] = "GET, HEAD"
        response.headers["Connection"] = "close"
        return response


def _add_headers(headers: MutableHeaders, path: str) -> None:
    headers["Date"] = formatdate(usegmt=True)
    if _PUBLIC.match(path):
        headers.update(_FOR_ANY_SITE)
    cache = headers.get("Cache-Control", "no-cache")
    headers["Cache-Control"] = f"private, {cache}" if path.startswith(_BY_ID) else cache
    for name, value in SECURITY_HEADERS.items():
        headers.setdefault(name, value)


async def _refused(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    return refusal_response(request, refusal)


async def _not_found(request: Request, error: Exception) -> Response:
    return line_response(HTTPStatus.NOT_FOUND, "there is no such page")


async def _failed(request: Request, error: Exception) -> Response:
    return line_response(HTTPStatus.INTERNAL_SERVER_ERROR, "the server failed")
