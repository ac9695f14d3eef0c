"""A source's ledger, and the audit that matches its entries with the records, one to one."""

import sqlite3
import weakref
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import Final, Literal, NamedTuple

from highcard.ledger.entries import (
    LedgerEntry,
    Numbered,
    RecordRestored,
    RecordWithdrawn,
    Sealing,
    decode_entry,
    encode_entry,
    listed_id,
    ref,
)
from highcard.ledger.inclusion import named
from highcard.ledger.report import LedgerReport, Place
from highcard.ledger.tree import TreeHead
from highcard.services.evidence import Evidence
from highcard.services.scratch import Scratch

# What a server has sealed or withdrawn is in its checkpoint within this time.
LONGEST_LAG_SECONDS: Final = 2
_PAGE: Final = 512
_MOST_KEYS: Final = 64

# Why a mirror did not hold a record when it was scanned, or that it does by now.
Excuse = Literal["awaited", "withheld", "arrived"]


class Entered(NamedTuple):
    position: int
    entry: Sealing
    is_matched: bool


class EntryIndex:
    """What a ledger's entries add up to, in a temporary file, so that memory stays flat."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript("""
            CREATE TABLE records (
                position INTEGER PRIMARY KEY, ref UNIQUE, entry, is_listed, is_matched
            );
            CREATE TABLE withdrawals (ref PRIMARY KEY, reason, is_hidden);
        """)
        weakref.finalize(self, self._db.close)

    def add(self, position: int, entry: LedgerEntry | None) -> bool:
        """Take in the next entry. Return False if it enters a record for a second time."""
        if isinstance(entry, Sealing):
            row = (position, entry.ref, encode_entry(entry), bool(listed_id(entry)))
            adding = "INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?, FALSE)"
            return bool(self._db.execute(adding, row).rowcount)
        self.follow(entry)
        return True

    def follow(self, entry: LedgerEntry | None) -> None:
        """Take in a withdrawal, or its end."""
        if isinstance(entry, RecordRestored):
            self._db.execute("DELETE FROM withdrawals WHERE ref = ?", (entry.ref,))
        elif isinstance(entry, RecordWithdrawn):
            is_hidden = entry.reason == "hidden" or bool(self.withdrawal(entry.ref, is_kept=True))
            row = (entry.ref, entry.reason, is_hidden)
            self._db.execute("REPLACE INTO withdrawals VALUES (?, ?, ?)", row)

    def withdrawal(self, ref: str, *, is_kept: bool = False) -> str | None:
        """Return why a record is withdrawn. Pruning does not affect one that a mirror keeps."""
        finding = "SELECT reason, is_hidden FROM withdrawals WHERE ref = ?"
        for reason, is_hidden in self._db.execute(finding, (ref,)):
            return ("hidden" if is_hidden else None) if is_kept else str(reason)
        return None

    def find(self, ref: str) -> Entered | None:
        return next(self._select("ref = ?", ref), None)

    def match(self, position: int) -> None:
        self._db.execute("UPDATE records SET is_matched = TRUE WHERE position = ?", (position,))

    def unmatched(self) -> Iterator[Entered]:
        return self._select("NOT is_matched")

    def listed(self, start: int, stop: int) -> dict[int, Sealing]:
        found = self._select("is_listed AND position >= ? AND position < ?", start, stop)
        return {position: entry for position, entry, _ in found}

    def count_shown(self) -> int:
        shown = "is_listed AND ref NOT IN (SELECT ref FROM withdrawals)"
        return int(self._db.execute(f"SELECT count(*) FROM records WHERE {shown}").fetchone()[0])

    def _select(self, condition: str, *values: object) -> Iterator[Entered]:
        query = f"SELECT position, entry, is_matched FROM records WHERE {condition} ORDER BY 1"
        for position, body, is_matched in self._db.execute(query, values):
            if isinstance(entry := decode_entry(body), Sealing):
                yield Entered(position, entry, bool(is_matched))


class Latest(NamedTuple):
    """What is so by now of some records."""

    # Sealed, and waiting for their entries.
    queued: Collection[str] = ()
    withdrawn: Mapping[str, str] = {}


class Ledger(ABC):
    """A ledger as of one head, with its entries in `index`."""

    def __init__(self, head: TreeHead | None, place: Place, key: str | None) -> None:
        self.report = LedgerReport(head, place)
        # The key that signed the head, if another program did.
        self.key = key
        self.index = EntryIndex()
        self.size_read = 0

    def take(self, page: Sequence[Numbered]) -> None:
        """Add the next entries, which have been checked against the tree."""
        for position, entry in page:
            if self.report.head and position < self.report.head.size:
                self.report.count(entry)
            if not self.index.add(position, entry) and isinstance(entry, Sealing):
                self.report.fail(f"entry {position} enters {named(entry)} a second time")
            self.size_read = position + 1

    @abstractmethod
    async def extends(self, earlier: TreeHead) -> bool: ...

    @abstractmethod
    async def catch_up(self, ids: Collection[str] = ()) -> Latest:
        """Take in what has happened since the head, as games go on during an audit."""

    @abstractmethod
    async def is_running(self, game_id: str) -> bool: ...

    async def excuses(self, unmatched: Mapping[int, Sealing]) -> Mapping[int, Excuse]:
        return {}

    async def unscanned(self) -> AsyncIterator[str]:
        """Yield the games that are listed as ended, if a scan gives only those with entries."""
        for game_id in list[str]():
            yield game_id


class Sealed(NamedTuple):
    """What the ledger must say of a record that was audited."""

    id: str
    kind: str
    head: bytes
    # None if its log is too damaged to tell.
    due: Sealing | None
    withdrawn: str | None
    # The key of its seal, unless it was imported.
    own_key: str | None

    def fits(self, entry: Sealing) -> bool:
        return entry == self.due if self.due else entry.head == self.head.hex()


class LedgerAudit:
    """Give it each sealed record, and then let it conclude. Others may write meanwhile."""

    def __init__(self, ledger: Ledger, evidence: Evidence, doubts: Scratch[Sealed]) -> None:
        self._ledger = ledger
        self._index = ledger.index
        self._report = ledger.report
        self._evidence = evidence
        self._keys = {*evidence.keys, *filter(None, [ledger.key])}
        # The records that may have changed since the head, to be looked at again.
        self._doubts = doubts

    def add(self, sealed: Sealed) -> None:
        if sealed.own_key and len(self._keys) < _MOST_KEYS:
            self._keys.add(sealed.own_key)
        if self._report.head and self._mismatch(sealed, sealed.withdrawn):
            self._doubts[sealed.id] = sealed

    async def conclude(self) -> list[str]:
        """Complete the report. Return the games with receipts that are withdrawn and unseen."""
        report, pinned = self._report, self._evidence.keys
        if not report.head:
            return []
        if report.place == "server" and pinned and self._ledger.key not in pinned:
            report.fail("the server's checkpoint is signed by another key than the pinned ones")
        await self._settle_doubts()
        await self._account_for_unmatched()
        if kept := self._evidence.checkpoint:
            report.hold_to(kept, pinned, self._keys, extends=await self._ledger.extends(kept.head))
        lacking = [one async for one in self._ledger.unscanned() if not self._index.find(ref(one))]
        for game_id in await self._still_unentered(lacking):
            report.fail(f"game {game_id} is listed as ended, but the ledger lacks it")
        return await self._check_receipts()

    def _mismatch(self, sealed: Sealed, done: str | None, *, is_queued: bool = False) -> str | None:
        """Match a record with its entry, or return what time may yet put right."""
        what, record_ref = f"{sealed.kind} {sealed.id}", ref(sealed.id)
        found = self._index.find(record_ref)
        if not (found or is_queued):
            return f"{what} is sealed, but the ledger lacks it"
        if not found:
            self._report.counts["queued"] += 1
        elif not found.is_matched:
            self._index.match(found.position)
            if not sealed.fits(found.entry):
                self._report.fail(f"{what} is not the one that entry {found.position} holds")
        said = told = self._index.withdrawal(record_ref)
        if told and self._report.place == "mirror":
            said = self._index.withdrawal(record_ref, is_kept=True)
        if said != done:
            return f"{what} is {done or 'shown'}, but the ledger says that it is {said or 'shown'}"
        if told:
            self._report.count_withdrawn(said or "kept")
        return None

    async def _settle_doubts(self) -> None:
        doubts = self._doubts.items()
        while page := dict(islice(doubts, _PAGE)):
            queued, withdrawn = await self._ledger.catch_up(page)
            for one in page.values():
                if fault := self._mismatch(one, withdrawn.get(one.id), is_queued=one.id in queued):
                    self._report.fail(fault)

    async def _account_for_unmatched(self) -> None:
        """Say why each entry that is left has no record, or else fail."""
        report, size = self._report, self._report.head.size if self._report.head else 0
        left = (one for one in self._index.unmatched() if one.position < size)
        unexplained = ((at, entry) for at, entry, _ in left if not self._count_unseen(entry))
        while page := dict(islice(unexplained, _PAGE)):
            await self._ledger.catch_up()
            excuses = await self._ledger.excuses(page)
            for position, entry in page.items():
                excuse, what = excuses.get(position), f"{named(entry)} is entry {position}"
                if self._count_unseen(entry) or excuse == "arrived":
                    continue
                if excuse == "awaited":
                    report.counts["awaited"] += 1
                elif excuse == "withheld":
                    report.fail(f"{what}, but the server did not give it")
                else:
                    holder = "server" if report.place == "server" else "database"
                    report.fail(f"{what}, but the {holder} lacks it")

    def _count_unseen(self, entry: Sealing) -> bool:
        """A database holds all that is not pruned. Others get only what is listed and shown."""
        reason, is_own = self._index.withdrawal(entry.ref), self._report.place == "database"
        if reason == "pruned" or (reason and not is_own):
            self._report.count_withdrawn(reason)
        elif not (is_own or listed_id(entry)):
            self._report.counts["unlisted"] += 1
        else:
            return False
        return True

    async def _still_unentered(self, ids: Sequence[str]) -> list[str]:
        lacking = []
        for page in (ids[start : start + _PAGE] for start in range(0, len(ids), _PAGE)):
            queued = (await self._ledger.catch_up(page)).queued
            lacking += [one for one in page if not (one in queued or self._index.find(ref(one)))]
        return lacking

    async def _check_receipts(self) -> list[str]:
        unseen, unentered = [], {}
        for game_id, shown_keys in self._evidence.games_played():
            if found := self._index.find(ref(game_id)):
                if not found.is_matched and self._index.withdrawal(found.entry.ref):
                    unseen.append(game_id)
            elif not await self._ledger.is_running(game_id):
                unentered[game_id] = shown_keys
        for game_id in await self._still_unentered(list(unentered)):
            self._report.lacks(game_id, unentered[game_id], self._keys)
        return unseen
