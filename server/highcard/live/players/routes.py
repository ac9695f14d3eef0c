"""/api/players, and the page of a profile."""

from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from highcard.game.commands import CLASSIC
from highcard.live.http.responses import respond_json
from highcard.live.http.web_client import WebClient
from highcard.live.tables.pacer import Pacer
from highcard.store.players import profiles
from highcard.store.store import Store


def routes(store: Store, pacer: Pacer, web_client: WebClient) -> list[Route]:
    async def leaderboard(request: Request) -> Response:
        ruleset = request.query_params.get("ruleset", CLASSIC)
        async with pacer.reading():
            return respond_json(request, await profiles.leaderboard(store, ruleset))

    async def profile(request: Request) -> Response:
        name, ruleset = request.path_params["name"], request.query_params.get("ruleset", CLASSIC)
        async with pacer.reading():
            return respond_json(request, await profiles.profile(store, name, ruleset))

    async def leaderboard_page(request: Request) -> Response:
        return web_client.page(request, "Players", "The leaderboard.")

    async def profile_page(request: Request) -> Response:
        try:
            async with pacer.reading():
                name, _ = await profiles.find_player(store, request.path_params["name"])
        except profiles.UnknownPlayer:
            return web_client.page(request, "No such player", status=HTTPStatus.NOT_FOUND)
        return web_client.page(request, store.masks.name(name), "Rating, rivals and recent games.")

    # A name may hold a slash.
    return [
        Route("/api/players", leaderboard),
        Route("/api/players/{name:path}", profile),
        Route("/players", leaderboard_page),
        Route("/players/{name:path}", profile_page),
    ]
