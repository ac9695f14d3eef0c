"""What the port answers over plain HTTP."""

import re
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path
from typing import Final, NamedTuple

from prometheus_client import CONTENT_TYPE_LATEST
from websockets import Headers, Request, Response

from highcard.errors import Refusal
from highcard.live.health import Health
from highcard.live.operations import public_transcript
from highcard.live.services import Services

_TEXT: Final = "text/plain; charset=utf-8"
_CONTENT_TYPES: Final = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_ALWAYS: Final = {
    "Connection": "close",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # The address of an unlisted game is the way in to it.
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
_STATUS_OF: Final = {
    "unknown_game": HTTPStatus.NOT_FOUND,
    "not_finished": HTTPStatus.CONFLICT,
    "rate_limited": HTTPStatus.TOO_MANY_REQUESTS,
    "corrupt_game": HTTPStatus.INTERNAL_SERVER_ERROR,
}
_GAME_PATH: Final = re.compile(r"/games/([^/]{1,64})(?:/(transcript\.txt|archive\.jsonl|))?")


class _File(NamedTuple):
    body: bytes
    content_type: str
    etag: str


class Pages:
    def __init__(self, services: Services, web_folder: Path | None) -> None:
        self._services = services
        self._health = Health(services.store, services.tables.writer)
        # Read once, so that no request's path ever reaches the file system.
        self._files = _read_files(web_folder) if web_folder else {}

    async def answer(self, request: Request) -> Response:
        if request.method not in ("GET", "HEAD"):
            response = text_response(HTTPStatus.METHOD_NOT_ALLOWED, "only GET and HEAD")
            response.headers["Allow"] = "GET, HEAD"
            return response
        try:
            return await self._route(request)
        except Refusal as refusal:
            return refusal_response(refusal)

    async def _route(self, request: Request) -> Response:
        path = request.path.partition("?")[0]
        if path == "/healthz":
            trouble = await self._health.trouble()
            status = HTTPStatus.SERVICE_UNAVAILABLE if trouble else HTTPStatus.OK
            return text_response(status, trouble or "ok")
        if path == "/metrics":
            return _response(HTTPStatus.OK, self._services.metrics.text(), CONTENT_TYPE_LATEST)
        if path == "/key":
            return text_response(HTTPStatus.OK, self._services.public_key)
        game = _GAME_PATH.fullmatch(path)
        if game and game[2]:
            async with self._services.tables.holding(game[1]) as table:
                if game[2] == "archive.jsonl":
                    return _response(HTTPStatus.OK, table.log.archive(), "application/jsonl")
                return _response(HTTPStatus.OK, public_transcript(table.log).encode(), _TEXT)
        file = self._files.get("/static/index.html" if game or path == "/" else path)
        if not file:
            return text_response(HTTPStatus.NOT_FOUND, "there is no such page")
        unchanged = file.etag in request.headers.get_all("If-None-Match")
        status = HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK
        response = _response(status, file.body, file.content_type)
        response.headers["ETag"] = file.etag
        return response


def refusal_response(refusal: Refusal) -> Response:
    status = _STATUS_OF.get(refusal.code, HTTPStatus.SERVICE_UNAVAILABLE)
    return text_response(status, f"{refusal.code}: {refusal.message}")


def text_response(status: HTTPStatus, line: str) -> Response:
    return _response(status, f"{line}\n".encode(), _TEXT)


def _response(status: HTTPStatus, body: bytes, content_type: str) -> Response:
    headers = Headers({"Content-Type": content_type, "Content-Length": str(len(body)), **_ALWAYS})
    sent = b"" if status is HTTPStatus.NOT_MODIFIED else body
    return Response(status.value, status.phrase, headers, sent)


def _read_files(folder: Path) -> dict[str, _File]:
    files = {}
    for path in folder.rglob("*"):
        if path.suffix in _CONTENT_TYPES:
            body = path.read_bytes()
            file = _File(body, _CONTENT_TYPES[path.suffix], f'"{sha256(body).hexdigest()[:20]}"')
            files[f"/static/{path.relative_to(folder).as_posix()}"] = file
    return files
