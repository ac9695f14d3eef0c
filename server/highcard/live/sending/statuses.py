"""What every HTTP answer has in common, whether a route or the websocket's handshake gives it."""

from http import HTTPStatus
from typing import Final

from highcard.errors import Refusal, Withdrawn

CONTENT_POLICY: Final = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'"
)
SECURITY_HEADERS: Final = {
    "Content-Security-Policy": f"{CONTENT_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # The address of an unlisted game is the way in to it.
    "Referrer-Policy": "no-referrer",
}
_STATUS_OF: Final = {
    "bad_request": HTTPStatus.BAD_REQUEST,
    "not_finished": HTTPStatus.CONFLICT,
    "rate_limited": HTTPStatus.TOO_MANY_REQUESTS,
    "corrupt_game": HTTPStatus.INTERNAL_SERVER_ERROR,
}


def status_of(refusal: Refusal) -> HTTPStatus:
    if isinstance(refusal, Withdrawn):
        return HTTPStatus.GONE
    if refusal.code.startswith("unknown_"):
        return HTTPStatus.NOT_FOUND
    return _STATUS_OF.get(refusal.code, HTTPStatus.SERVICE_UNAVAILABLE)
