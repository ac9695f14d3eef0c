"""The ledger of a database or a mirror, with its stored tree checked as it is read."""

from collections.abc import Collection, Mapping

from highcard.errors import StorageFailed
from highcard.ledger.entries import Sealing, listed_id, ref
from highcard.ledger.tree import Frontier, TreeHead
from highcard.services.ledger import Excuse, Latest, Ledger
from highcard.store.ledger.queries import LedgerDamaged
from highcard.store.ledger.reading import reading_ledger
from highcard.store.ledger.records import due_entries
from highcard.store.reading import read_withdrawals
from highcard.store.store import Store


class DatabaseLedger(Ledger):
    def __init__(self, store: Store, head: TreeHead | None, mirror_key: str | None = None) -> None:
        super().__init__(head, "mirror" if mirror_key else "database", mirror_key)
        self._store = store

    @classmethod
    async def read(cls, store: Store) -> "DatabaseLedger":
        """Whatever the database holds, this reports and does not raise."""
        ledger = None
        try:
            async with reading_ledger(store) as stored:
                ledger = cls(store, head := await stored.head(), (await stored.status()).mirror_key)
            frontier = Frontier()
            while frontier.size < head.size:
                async with reading_ledger(store) as stored:
                    ledger.take(await stored.checked_page(frontier, head.size))
            await ledger.catch_up()
        except (LedgerDamaged, StorageFailed) as damage:
            ledger = ledger or cls(store, None)
            ledger.report.fail(damage.message)
            ledger.report.head = None
        return ledger

    async def extends(self, earlier: TreeHead) -> bool:
        async with reading_ledger(self._store) as stored:
            return await stored.extends(earlier)

    async def catch_up(self, ids: Collection[str] = ()) -> Latest:
        async with reading_ledger(self._store) as stored:
            self.take(await stored.entries(self.size_read, (await stored.status()).size))
            queued, waiting = await stored.queued_games(ids), await stored.queued_about()
            withdrawn = await stored.connection.run_sync(read_withdrawals, ids)
        for entries in waiting.values():
            for entry in entries:
                self.index.follow(entry)
        for record_id in ids:
            if any(isinstance(entry, Sealing) for entry in waiting.get(ref(record_id), ())):
                queued.add(record_id)
        return Latest(queued, withdrawn)

    async def is_running(self, game_id: str) -> bool:
        games = await self._store.fetch([game_id], hidden=True)
        return any(not game.raw.seal for game in games.values())

    async def excuses(self, unmatched: Mapping[int, Sealing]) -> Mapping[int, Excuse]:
        async with reading_ledger(self._store) as stored:
            withheld = await stored.awaited(unmatched)
            # A mirror or an import may have stored some since the scan.
            held = await due_entries(self._store, stored.connection, unmatched.values())
        excuses: dict[int, Excuse] = {
            at: "arrived" for at, one in unmatched.items() if held.get(listed_id(one) or "") == one
        }
        for position, is_withheld in withheld.items():
            excuses[position] = "withheld" if is_withheld else "awaited"
        return excuses
