"""Auditing a database's ledger: its tree, and that entries and records match one to one.

Records and entries are each read a page at a time. All that is kept between pages is a byte for
each entry, which says that its record was found.
"""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Final

from sqlalchemy import LargeBinary, Text, cast, not_, select

from highcard.errors import StorageFailed
from highcard.ledger.entries import (
    LedgerEntry,
    Sealing,
    decode_entry,
    listed_id,
    ref,
    ref_of,
    withdrawal_after,
)
from highcard.ledger.inclusion import entry_fault, kind_of, named
from highcard.ledger.report import Demands, LedgerReport
from highcard.ledger.tree import Frontier, leaf_hash
from highcard.store import schema
from highcard.store.ledger import tables
from highcard.store.ledger.queries import LedgerDamaged
from highcard.store.ledger.reading import PAGE, Ledger, Status, reading_ledger
from highcard.store.ledger.records import due_entries, games_after, tournaments_after
from highcard.store.reading import read_withdrawals
from highcard.store.store import Store

_MOST_KEYS: Final = 64


async def audit_ledger(store: Store, demands: Demands) -> LedgerReport:
    """Whatever the database holds, this reports and does not raise. Others may write meanwhile."""
    if not store.is_current:
        reason = "the database has none yet; `highcard db upgrade` makes it"
        return LedgerReport.without_ledger(reason, demands)
    report = LedgerReport()
    try:
        async with reading_ledger(store) as ledger:
            status, head = await ledger.status(), await ledger.head()
        report = LedgerReport(head, "mirror" if status.mirror_of else "database")
        await _Audit(store, status, report).run(demands)
    except (LedgerDamaged, StorageFailed) as damage:
        report.fail(damage.message)
    return report


class _Audit:
    def __init__(self, store: Store, status: Status, report: LedgerReport) -> None:
        self._store = store
        self._status = status
        self._report = report
        self._found = bytearray(status.size)

    async def run(self, demands: Demands) -> None:
        for sealed_after in (games_after, tournaments_after):
            after: str | None = ""
            while after is not None:
                async with reading_ledger(self._store) as ledger:
                    due, after = await sealed_after(self._store, ledger.connection, after)
                    await self._match(ledger, due)
        frontier = Frontier()
        while frontier.size < self._status.size:
            async with reading_ledger(self._store) as ledger:
                await self._account_for(ledger, await self._check_page(ledger, frontier))
        async with reading_ledger(self._store) as ledger:
            receipts = iter(demands.receipts())
            page = dict(islice(receipts, PAGE))
            keys = (
                {*demands.keys, *await self._own_keys(ledger)} if page or demands.checkpoint else ()
            )
            if kept := demands.checkpoint:
                self._report.hold_to(demands, keys, extends=await ledger.extends(kept.head))
            while page:
                for game_id in await _absent(ledger, page):
                    self._report.lacks(game_id, page[game_id], keys)
                page = dict(islice(receipts, PAGE))

    async def _match(self, ledger: Ledger, due: Mapping[str, Sealing]) -> None:
        """Find each record's entry, and check that the ledger tells of any withdrawal."""
        histories = await ledger.about(entry.ref for entry in due.values())
        queued_games, queued = await ledger.queued_games(due), await ledger.queued_about()
        withdrawn = await ledger.connection.run_sync(read_withdrawals, due)
        for record_id, expected in due.items():
            history, what = histories[expected.ref], f"{kind_of(expected)} {record_id}"
            later = queued.get(expected.ref, [])
            first = next((one for one in history if isinstance(one.entry, Sealing)), None)
            if first is None and (record_id in queued_games or expected in later):
                self._report.counts["queued"] += 1
            elif first is None:
                self._report.fail(f"{what} is sealed, but the ledger lacks it")
            elif first.position < len(self._found):
                self._found[first.position] = True
                if first.entry != expected:
                    self._report.fail(f"{what} is not the one that entry {first.position} holds")
            told = [*(entry for _, entry in history), *later]
            reason = withdrawal_after(told, is_kept=bool(self._status.mirror_of))
            if reason != withdrawn.get(record_id):
                said, done = reason or "shown", withdrawn.get(record_id, "shown")
                self._report.fail(f"{what} is {done}, but the ledger says that it is {said}")
            elif withdrawal_after(told):
                self._report.counts[reason or "kept"] += 1

    async def _check_page(self, ledger: Ledger, frontier: Frontier) -> dict[int, Sealing]:
        """Grow the tree by a page of entries, and return those whose records were not found."""
        rows, start = tables.entries.c, frontier.size
        stop, unmatched = min(start + PAGE, self._status.size), {}
        stored = await ledger.connection.execute(
            select(
                rows.position, cast(rows.body, Text), rows.subject, cast(rows.hashes, LargeBinary)
            )
            .where(rows.position >= start, rows.position < stop)
            .order_by(rows.position)
        )
        for position, text, subject, hashes in stored:
            if position != frontier.size:
                break
            if hashes != b"".join(frontier.append(leaf_hash(text.encode()))):
                raise LedgerDamaged(f"entry {position} does not match its hashes")
            entry = _checked_entry(position, text, subject)
            self._report.count(entry)
            if isinstance(entry, Sealing) and not self._found[position]:
                unmatched[position] = entry
        if frontier.size < stop:
            raise LedgerDamaged(f"entry {frontier.size} is missing")
        return unmatched

    async def _account_for(self, ledger: Ledger, unmatched: Mapping[int, Sealing]) -> None:
        """Say why each of these entries has no record, or else fail."""
        if not unmatched:
            return
        report, is_mirror = self._report, bool(self._status.mirror_of)
        histories = await ledger.about(entry.ref for entry in unmatched.values())
        queued = await ledger.queued_about()
        among = tables.awaited.c.position.in_(unmatched)
        awaited = await ledger.connection.execute(select(tables.awaited).where(among))
        withheld: dict[int, bool] = {row.position: row.withheld for row in awaited}
        # A mirror or an import may have stored some since the records were read.
        arrived = await due_entries(self._store, ledger.connection, unmatched.values())
        for position, entry in unmatched.items():
            history = histories[entry.ref]
            later = queued.get(entry.ref, [])
            reason = withdrawal_after([*(one for _, one in history), *later])
            if any(isinstance(one, Sealing) for place, one in history if place < position):
                report.fail(f"entry {position} enters {named(entry)} a second time")
            elif reason == "pruned" or (reason and is_mirror):
                report.counts[reason] += 1
            elif is_mirror and not listed_id(entry):
                report.counts["unlisted"] += 1
            elif withheld.get(position) is False:
                report.counts["awaited"] += 1
            elif withheld.get(position):
                report.fail(f"{named(entry)} is entry {position}, but the server did not give it")
            elif arrived.get(listed_id(entry) or "") != entry:
                report.fail(f"{named(entry)} is entry {position}, but the database lacks it")

    async def _own_keys(self, ledger: Ledger) -> list[str]:
        seals = schema.seals.c
        keys = select(seals.key).where(not_(seals.imported)).distinct().limit(_MOST_KEYS)
        sealers = [str(key) for key in await ledger.connection.scalars(keys)]
        return [*sealers, *filter(None, [self._status.mirror_key])]


def _checked_entry(position: int, text: str, subject: int | None) -> LedgerEntry | None:
    try:
        entry = decode_entry(text.encode())
    except ValueError:
        raise LedgerDamaged(f"entry {position} cannot be read") from None
    about = ref_of(entry)
    if about and subject != tables.subject(about):
        raise LedgerDamaged(f"entry {position} is filed under another's ref")
    if isinstance(entry, Sealing) and (fault := entry_fault(entry)):
        raise LedgerDamaged(f"entry {position} is malformed: {fault}")
    return entry


async def _absent(ledger: Ledger, game_ids: Iterable[str]) -> list[str]:
    """Return the games that have neither an entry nor any event."""
    refs = {ref(game_id): game_id for game_id in game_ids}
    unentered = [refs[one] for one, history in (await ledger.about(refs)).items() if not history]
    events = schema.events.c
    started = select(events.game).where(events.game.in_(unentered), events.seq == 1)
    return sorted(set(unentered) - set(await ledger.connection.scalars(started)))
