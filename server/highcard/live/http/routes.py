"""The routes that are not about games: the web client, and what operators ask for."""

from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from highcard.live.http.responses import is_proxied, line_response
from highcard.live.http.web_client import WebClient
from highcard.live.monitoring.health import Health
from highcard.live.monitoring.metrics import Metrics
from highcard.protocol.messages import PATH


def client_routes(web_client: WebClient) -> list[Route]:
    pages = ("/", "/tournaments")
    embeds = ("/embed/games/{id}", "/embed/tv", "/embed/tournaments/{id}")
    return [
        Route("/static/{path:path}", web_client.static),
        *(Route(path, web_client.plain_page) for path in pages),
        *(Route(path, web_client.embed) for path in embeds),
    ]


def server_routes(health: Health, metrics: Metrics, public_key: str) -> list[Route]:
    async def healthz(request: Request) -> Response:
        trouble = await health.trouble()
        status = HTTPStatus.SERVICE_UNAVAILABLE if trouble else HTTPStatus.OK
        return line_response(status, trouble or "ok")

    async def measurements(request: Request) -> Response:
        if is_proxied(request):
            return line_response(HTTPStatus.FORBIDDEN, "metrics are not given through a proxy")
        return Response(metrics.text(), media_type=CONTENT_TYPE_LATEST)

    async def key(request: Request) -> Response:
        return line_response(HTTPStatus.OK, public_key)

    async def not_upgraded(request: Request) -> Response:
        response = line_response(HTTPStatus.UPGRADE_REQUIRED, "open a websocket at this address")
        response.headers["Upgrade"] = "websocket"
        return response

    return [
        Route("/healthz", healthz),
        Route("/metrics", measurements),
        Route("/key", key),
        Route(PATH, not_upgraded),
    ]
