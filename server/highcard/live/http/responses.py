"""What routes answer with."""

from hashlib import sha256
from http import HTTPStatus
from math import ceil
from typing import Final, TypeVar

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from highcard.errors import Refusal, Withdrawn
from highcard.live.sending.frames import error_of
from highcard.live.sending.statuses import status_of
from highcard.protocol.base import WITHDRAWN_HEADER

_T = TypeVar("_T")

TEXT: Final = "text/plain; charset=utf-8"
JSON: Final = "application/json"
FOR_GOOD: Final = "max-age=31536000, immutable"
_BY_PROXY: Final = ("x-forwarded-", "forwarded", "x-real-ip", "via")


def respond(request: Request, body: bytes, media_type: str, cache: str | None = None) -> Response:
    """Answer with a body, or with 304 if the client has it already."""
    # Weak, since the body may be sent compressed or not.
    tag = f'"{sha256(body).hexdigest()[:20]}"'
    headers = {"ETag": f"W/{tag}"} | ({"Cache-Control": cache} if cache else {})
    known = ",".join(request.headers.getlist("If-None-Match")).split(",")
    if any(other.strip().removeprefix("W/") in (tag, "*") for other in known):
        return Response(None, HTTPStatus.NOT_MODIFIED, headers)
    return Response(body, HTTPStatus.OK, headers, media_type)


def respond_json(request: Request, value: object) -> Response:
    return respond(request, msgspec.json.encode(value), JSON)


def line_response(status: int, line: str) -> Response:
    return Response(f"{line}\n", status, media_type=TEXT)


def refusal_response(request: Request, refusal: Refusal) -> Response:
    status, error = status_of(refusal), error_of(refusal)
    if request.scope["path"].startswith("/api/"):
        response = Response(msgspec.json.encode({"error": error}), status, media_type=JSON)
    else:
        response = line_response(status, f"{error.code}: {error.message}")
    if error.retry_after is not None:
        response.headers["Retry-After"] = str(ceil(error.retry_after))
    if isinstance(refusal, Withdrawn):
        response.headers[WITHDRAWN_HEADER] = refusal.reason
    return response


def is_proxied(request: Request) -> bool:
    return any(name.startswith(_BY_PROXY) for name in request.headers)


def query_of(request: Request, kind: type[_T], **fixed: object) -> _T:
    """Read the query's parameters, and the `fixed` fields, as a struct."""
    try:
        return msgspec.convert({**request.query_params, **fixed}, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("bad_request", f"bad request: {error}") from None
