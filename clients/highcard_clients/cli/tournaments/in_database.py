"""Tournaments in a database, which is only ever read."""

from collections.abc import Sequence

from highcard.protocol.summary import StatusFilter
from highcard.store.store import Store
from highcard.store.tournaments.listing import TournamentList, TournamentQuery, list_tournaments
from highcard.store.tournaments.reading import fetch_view
from highcard.tournaments.view import TournamentView
from highcard_clients.sdk.tournament_finding import find_tournament


class StoredTournaments:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def find(self, tournament: str) -> str:
        async def search(prefix: str | None, limit: int) -> Sequence[str]:
            page = await list_tournaments(self._store, TournamentQuery(prefix=prefix, limit=limit))
            return [summary.id for summary in page.tournaments]

        return await find_tournament(tournament, search, self._store.database.name)

    async def view(self, tournament: str) -> TournamentView:
        return await fetch_view(self._store, tournament)

    async def list(
        self, *, status: StatusFilter | None, limit: int, cursor: str | None
    ) -> TournamentList:
        return await list_tournaments(self._store, TournamentQuery(status, None, limit, cursor))
