"""Games in a database, which is only ever read."""

from collections.abc import AsyncGenerator

from highcard.errors import CorruptGame
from highcard.protocol.summary import ListOrder, StatusFilter, Summary
from highcard.record.audit import Report
from highcard.store.auditing import audit_stored
from highcard.store.listing import GameQuery
from highcard.store.store import Store
from highcard.text.finding import find_game
from highcard_clients.cli.records.audit_all import sweep
from highcard_clients.cli.records.source import View, Witness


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
        self, status: StatusFilter | None, player: str | None, limit: int, cursor: str | None
    ) -> tuple[list[Summary], str | None]:
        return await self._store.games(GameQuery(status, player, limit=limit, cursor=cursor))

    async def view(self, game_id: str) -> View:
        log = await self._store.log(game_id)
        if log.game.ending and not log.seal:
            raise CorruptGame(game_id, "its seal is missing")
        signer = log.seal.key if log.seal and log.imported else None
        return View(game_id, log.events(), log.lines(), signer)

    async def audit(self, game_id: str, witness: Witness) -> Report:
        stored = await self._store.stored(game_id)
        return audit_stored(stored, keys=witness.keys, notes=witness.notes(game_id))

    async def count(self) -> int | None:
        return await self._store.count()

    def audit_all(self, witness: Witness, jobs: int | None) -> AsyncGenerator[Report]:
        return sweep(self._store, self._db, witness, jobs)
