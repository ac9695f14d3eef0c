"""Games over HTTP: their pages, their files, and the lists."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from highcard.errors import Refusal, Withdrawn
from highcard.live.http.responses import TEXT, query_of, respond, respond_json
from highcard.live.http.web_client import WebClient
from highcard.live.sending.statuses import status_of
from highcard.live.tables.lobby import Lobby
from highcard.live.tables.reads import Reads
from highcard.protocol import messages as p
from highcard.protocol.summary import Summary


def game_routes(reads: Reads, lobby: Lobby, web_client: WebClient) -> list[Route]:
    async def games(request: Request) -> Response:
        page = await lobby.page(query_of(request, p.List, id=0))
        return respond_json(request, page._asdict())

    async def summary(request: Request) -> Response:
        return respond_json(request, await reads.summary(request.path_params["game"]))

    async def transcript(request: Request) -> Response:
        text = await reads.transcript(request.path_params["game"])
        return respond(request, text.encode(), TEXT)

    async def archive(request: Request) -> Response:
        log = await reads.log(request.path_params["game"])
        return respond(request, log.archive(), "application/jsonl")

    async def page(request: Request) -> Response:
        try:
            game = await reads.summary(request.path_params["game"])
        except Refusal as refusal:
            if refusal.code != "unknown_game":
                # The page can say more than a bare error, and it tries again by itself.
                return web_client.page(request)
            title = "Game withdrawn" if isinstance(refusal, Withdrawn) else "No such game"
            return web_client.page(request, title, status=status_of(refusal))
        return web_client.page(request, _title_of(game), _description_of(game))

    return [
        Route("/api/rulesets", web_client.rulesets),
        Route("/api/games", games),
        Route("/api/games/{game}", summary),
        Route("/games/{game}/transcript.txt", transcript),
        Route("/games/{game}/archive.jsonl", archive),
        Route("/games/{game}", page),
        Route("/games/{game}/", page),
    ]


def _title_of(game: Summary) -> str:
    if game.kind != "game":
        return f"A {game.kind}"
    names = [player.name for player in game.players]
    if game.status == "waiting":
        return f"A table with {', '.join(names)}" if names else "An empty table"
    return " vs ".join(names) or "A table that nobody joined"


def _description_of(game: Summary) -> str:
    """Say what is behind the link, and never how it went: a preview cannot hide a result."""
    packs = "1 pack" if game.packs == 1 else f"{game.packs} packs"
    if game.kind != "game":
        return f"See {packs} of cards dealt out, one card at a time."
    doing = {"waiting": "Join or watch", "playing": "Watch"}.get(game.status, "Replay")
    with_packs = f", with {packs}" if game.packs else ""
    return f"{doing} a game of {game.title} for {game.seats} players{with_packs}."
