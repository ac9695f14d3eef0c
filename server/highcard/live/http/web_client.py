"""The web client's files, and its two pages: the site's, under a title, and the embeds'."""

import gzip
import re
from functools import cached_property
from hashlib import sha256
from html import escape
from http import HTTPStatus
from pathlib import Path
from typing import Final

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from highcard.live.http.responses import FOR_GOOD, JSON, respond
from highcard.live.http.sharing import url_to_share
from highcard.live.sending.statuses import CONTENT_POLICY
from highcard.protocol.rulesets import Rulesets, summarize_ruleset
from highcard.rulesets.catalog import Catalog

_HTML: Final = "text/html; charset=utf-8"
_MEDIA_TYPES: Final = {
    ".html": _HTML,
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_TITLE: Final = "<title>Highcard</title>"
_DESCRIPTION: Final = re.compile(r'<meta\s+name="description"\s+content="([^"]*)"\s*/>')
# Types are a sixth of what a first visit would download, and only the type checker reads them.
_TYPE_COMMENT: Final = re.compile(rb"^ */\*\*.*?\*/", re.MULTILINE | re.DOTALL)
# A page takes some sixty files, so each has a shorter and stricter policy than the page's.
_FILE_HEADERS: Final = {
    "Cache-Control": FOR_GOOD,
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
}


class _File:
    def __init__(self, path: Path) -> None:
        self.body = path.read_bytes()
        if path.suffix == ".js":
            # Every line keeps its number, for the sake of error messages.
            self.body = _TYPE_COMMENT.sub(lambda found: b"\n" * found[0].count(b"\n"), self.body)
        self.media_type = _MEDIA_TYPES[path.suffix]

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.body, mtime=0)


class WebClient:
    def __init__(self, folder: Path | None, host: str, catalog: Catalog) -> None:
        self._host = host
        self._catalog = catalog
        # Read once, so that no request's path ever reaches the file system.
        self._files = _read_files(folder) if folder else {}
        digest = sha256()
        for name, file in sorted(self._files.items()):
            digest.update(name.encode() + sha256(file.body).digest())
        self._version = digest.hexdigest()[:10]
        self._pages = {
            name: file.body.decode().replace('"/static/', f'"/static/{self._version}/')
            for name, file in self._files.items()
            if file.media_type == _HTML
        }

    def page(
        self,
        request: Request,
        title: str | None = None,
        description: str | None = None,
        status: int = HTTPStatus.OK,
    ) -> Response:
        """Give the page, with a title and a preview for those who are sent its link."""
        body = _with_preview(self._text_of("index.html", request), title, description).encode()
        if status != HTTPStatus.OK:
            return Response(body, status, media_type=_HTML)
        return respond(request, body, _HTML)

    async def plain_page(self, request: Request) -> Response:
        return self.page(request)

    async def embed(self, request: Request) -> Response:
        """Give the page that only watches, which is why any site may frame it."""
        response = respond(request, self._text_of("embed.html", request).encode(), _HTML)
        response.headers["Content-Security-Policy"] = CONTENT_POLICY
        return response

    async def rulesets(self, request: Request) -> Response:
        """Give what can be played: for good, if asked by the version that our pages carry."""
        body, version = self._rulesets
        is_current = request.query_params.get("version") == version
        return respond(request, body, JSON, FOR_GOOD if is_current else None)

    @cached_property
    def _rulesets(self) -> tuple[bytes, str]:
        body = msgspec.json.encode(Rulesets([summarize_ruleset(one) for one in self._catalog]))
        return body, sha256(body).hexdigest()[:10]

    def _text_of(self, name: str, request: Request) -> str:
        if not (page := self._pages.get(name)):
            raise HTTPException(HTTPStatus.NOT_FOUND)
        facts = f'data-rulesets="{self._rulesets[1]}"'
        if url := url_to_share(request, self._host):
            facts += f' data-network-url="{escape(url)}"'
        return page.replace("<html ", f"<html {facts} ", 1)

    async def static(self, request: Request) -> Response:
        """Give a file: for good under the present version's folder, and otherwise with an ETag."""
        path: str = request.path_params["path"]
        name = path.removeprefix(f"{self._version}/")
        if not (file := self._files.get(name)):
            raise HTTPException(HTTPStatus.NOT_FOUND)
        if name == path:
            return respond(request, file.body, file.media_type)
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return Response(file.body, 200, _FILE_HEADERS, file.media_type)
        headers = {**_FILE_HEADERS, "Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
        return Response(file.compressed, 200, headers, file.media_type)


def _with_preview(page: str, title: str | None, description: str | None) -> str:
    def described(default: re.Match[str]) -> str:
        text = escape(description) if description else default[1]
        return (
            f'<meta name="description" content="{text}" />'
            f'<meta property="og:title" content="{escape(title or "Highcard")}" />'
            f'<meta property="og:description" content="{text}" />'
            '<meta property="og:site_name" content="Highcard" />'
            '<meta name="twitter:card" content="summary" />'
        )

    page = _DESCRIPTION.sub(described, page, count=1)
    return page.replace(_TITLE, f"<title>{escape(title)} · Highcard</title>", 1) if title else page


def _read_files(folder: Path) -> dict[str, _File]:
    return {
        path.relative_to(folder).as_posix(): _File(path)
        for path in folder.rglob("*")
        if path.suffix in _MEDIA_TYPES and path.is_file()
    }
