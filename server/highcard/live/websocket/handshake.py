"""Whether a request may become a websocket."""

from http import HTTPStatus

from websockets import Request, Response
from websockets.server import ServerProtocol

from highcard.errors import Refusal
from highcard.live.admission.admission import Admission, Visitor
from highcard.live.sending.statuses import SECURITY_HEADERS, status_of
from highcard.protocol.base import REVISION, REVISION_HEADER
from highcard.protocol.messages import PATH


def response_to(
    handshake: ServerProtocol, request: Request, visitor: Visitor, admission: Admission
) -> Response:
    def rejection(status: HTTPStatus, line: str) -> Response:
        response = handshake.reject(status, f"{line}\n")
        response.headers.update({**SECURITY_HEADERS, "Cache-Control": "no-cache"})
        return response

    header = request.headers.get_all
    try:
        admission.check_request(visitor, header("X-Forwarded-For"))
    except Refusal as refusal:
        return rejection(status_of(refusal), f"{refusal.code}: {refusal.message}")
    if request.path.partition("?")[0] != PATH:
        return rejection(HTTPStatus.NOT_FOUND, f"the websocket is at {PATH}")
    if not admission.allows_origin(header("Origin"), header("Host")):
        why = "this origin may not connect; the server's --allow-origin can name it"
        return rejection(HTTPStatus.FORBIDDEN, why)
    response = handshake.accept(request)
    response.headers[REVISION_HEADER] = str(REVISION)
    return response
