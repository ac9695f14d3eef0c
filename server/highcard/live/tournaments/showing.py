"""The operations and routes that show tournaments."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Final

import msgspec
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from highcard.errors import Refusal
from highcard.game.commands import CLASSIC
from highcard.live.http.responses import JSON, query_of, respond_json
from highcard.live.http.web_client import WebClient
from highcard.live.sending.caller import Caller
from highcard.live.sending.statuses import status_of
from highcard.live.tables.pacer import Pacer
from highcard.live.tournaments.registry import TournamentRegistry
from highcard.live.tournaments.running import RunningTournament
from highcard.live.tournaments.watchers import PAIRINGS_A_PAGE, Watchers
from highcard.protocol import tournaments as p
from highcard.protocol.base import Done, token_hash
from highcard.protocol.masks import stand_in
from highcard.services.tournament_archive import archive_of, require_ended
from highcard.store.store import Store
from highcard.store.tournaments import TournamentList, TournamentQuery, list_tournaments
from highcard.text.wording import counted
from highcard.tournaments.view import TournamentSummary, round_view, shown_rounds, summarize

_FORMATS: Final = {
    "round-robin": "A round robin",
    "swiss": "A Swiss tournament",
    "arena": "An arena",
}


class Showing:
    def __init__(
        self, registry: TournamentRegistry, watchers: Watchers, store: Store, pacer: Pacer
    ) -> None:
        self._registry = registry
        self._watchers = watchers
        self._store = store
        self._pacer = pacer

    async def get(self, request: p.GetTournament, caller: Caller) -> p.GotTournament:
        running = await self._registry.current(request.tournament)
        hashed = token_hash(running.id, request.token or "")
        summary = self._store.masks.over(summarize(running.state))
        name = running.name_with(hashed)
        return p.GotTournament(
            request.id,
            True,
            summary,
            name,
            organiser=running.is_organisers(hashed),
            stand_in=name and stand_in(name),
            readmitted=running.entrant_with(hashed) in running.state.readmissions,
        )

    async def watch(self, request: p.WatchTournament, caller: Caller) -> Done:
        running = await self._registry.current(request.tournament)
        await self._watchers.watch(caller, running, request.after)
        # The director looks more often while anyone watches.
        self._registry.changed.set()
        return Done(request.id, True)

    async def unwatch(self, request: p.UnwatchTournament, caller: Caller) -> Done:
        self._watchers.unwatch(caller, request.tournament)
        return Done(request.id, True)

    async def list_(self, request: p.ListTournaments, caller: Caller) -> p.TournamentPage:
        return p.TournamentPage(request.id, True, *await self._page(request))

    def routes(self, web_client: WebClient) -> list[Route]:
        async def page(request: Request) -> Response:
            try:
                summary = summarize((await self._named_by(request)).state)
            except Refusal as refusal:
                return web_client.page(request, status=status_of(refusal))
            return web_client.page(
                request, self._store.masks.over(summary).title, _description(summary)
            )

        async def archive(request: Request) -> Response:
            return await self._archive(request, with_games=True)

        async def log(request: Request) -> Response:
            return await self._archive(request, with_games=False)

        return [
            Route("/api/tournaments", self._list),
            Route("/api/tournaments/{id}", self._view),
            Route("/tournaments/{id}", page),
            Route("/tournaments/{id}/", page),
            Route("/tournaments/{id}/archive.jsonl", archive),
            Route("/tournaments/{id}/log.jsonl", log),
        ]

    async def _page(self, request: p.ListTournaments) -> TournamentList:
        query = TournamentQuery(
            request.status, request.prefix, request.limit, request.cursor, request.ruleset
        )
        async with self._pacer.reading():
            return await list_tournaments(self._store, query)

    async def _named_by(self, request: Request) -> RunningTournament:
        return await self._registry.current(request.path_params["id"])

    async def _list(self, request: Request) -> Response:
        page = await self._page(query_of(request, p.ListTournaments, id=0))
        return respond_json(request, page._asdict())

    async def _view(self, request: Request) -> Response:
        running = await self._named_by(request)
        rounds = range(1, shown_rounds(running.state) + 1)
        if len(rounds) * len(running.state.field) <= 2 * PAIRINGS_A_PAGE:
            return respond_json(request, self._store.masks.over(running.view(rounds)))
        return StreamingResponse(self._round_by_round(running), media_type=JSON)

    async def _round_by_round(self, running: RunningTournament) -> AsyncIterator[bytes]:
        state, tables, masks = running.state, running.tables, self._store.masks
        before, _, after = msgspec.json.encode(masks.over(running.view(range(0)))).partition(
            b'"rounds":[]'
        )
        yield before + b'"rounds":['
        for number in range(1, shown_rounds(state) + 1):
            await self._pacer.turn()
            yield b"," * (number > 1) + msgspec.json.encode(
                masks.over(round_view(state, number, tables))
            )
        yield b"]" + after

    async def _archive(self, request: Request, *, with_games: bool) -> Response:
        state = (await self._named_by(request)).state
        require_ended(state)
        parts = archive_of(self._store, state, with_games=with_games)
        return StreamingResponse(self._paced(parts), media_type="application/jsonl")

    async def _paced(self, parts: AsyncGenerator[bytes]) -> AsyncIterator[bytes]:
        async with aclosing(parts):
            while True:
                async with self._pacer.reading():
                    part = await anext(parts, None)
                if part is None:
                    return
                yield part


def _description(summary: TournamentSummary) -> str:
    """It gives no result away."""
    invitation = " Entries are open." if summary.takes_entries else ""
    game = "" if summary.ruleset == CLASSIC else f" of {summary.ruleset_title}"
    entrants = counted(summary.entrants, "entrant")
    return f"{_FORMATS[summary.format]}{game} with {entrants}.{invitation}"
