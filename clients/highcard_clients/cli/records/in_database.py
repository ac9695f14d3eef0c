"""Games in a database, which is only ever read."""

from typing import TYPE_CHECKING

from highcard.errors import CorruptGame
from highcard.protocol.summary import ListOrder, StatusFilter, Summary
from highcard.store.listing import GameQuery
from highcard.store.store import Store
from highcard.streams.finding import find_game
from highcard_clients.cli.records.selection import Selection
from highcard_clients.cli.records.source import Auditor, Exporter, View

if TYPE_CHECKING:
    from highcard_clients.cli.records.evidence import Evidence


class InDatabase:
    def __init__(self, store: Store, db: str | None) -> None:
        self._db = db
        self._store = store

    async def find(self, game: str) -> str:
        async def search(prefix: str | None, limit: int) -> list[str]:
            order: ListOrder = "created" if prefix else "ended"
            page = await self._store.games(GameQuery(prefix=prefix, order=order, limit=limit))
            return [summary.id for summary in page.games]

        return await find_game(game, search, self._store.database.name)

    async def page(
        self, status: StatusFilter | None, chosen: Selection, limit: int, cursor: str | None
    ) -> tuple[list[Summary], str | None]:
        query = GameQuery(status, limit=limit, cursor=cursor, **chosen._asdict())
        return await self._store.games(query)

    async def view(self, game_id: str) -> View:
        log = await self._store.log(game_id)
        if log.state.ending and not log.seal:
            raise CorruptGame(game_id, "its seal is missing")
        signer = log.seal.key if log.seal and log.imported else None
        return View(game_id, log.events(), log.lines(), signer)

    def auditor(self, evidence: "Evidence") -> Auditor:
        from highcard_clients.cli.records.auditing.in_database import DatabaseAuditor

        return DatabaseAuditor(self._store, self._db, evidence)

    def exporter(self) -> Exporter:
        from highcard_clients.cli.records.exporting.from_database import DatabaseExporter

        return DatabaseExporter(self._store)
