"""Copying one moment of a store into another, also while it is in use."""

from collections.abc import AsyncIterator, Sequence
from typing import Any, Final, NamedTuple

from msgspec.structs import replace
from sqlalchemy import Row, Select, select, update

from highcard.ledger.entries import RecordWithdrawn, Sealing, listed_id, ref
from highcard.store import reservations, schema, withdrawals
from highcard.store.backends.locating import locate
from highcard.store.backends.sqlite import SqliteDatabase
from highcard.store.ledger.reading import entry_pages, ledger_status, reading_ledger
from highcard.store.ledger.writing import integrate
from highcard.store.ledger_copying import carrying_ledger
from highcard.store.ledger_queue import queue_entries
from highcard.store.players import copying as names
from highcard.store.players.names import count_claims
from highcard.store.players.projection import follow_ledger
from highcard.store.store import UNFINISHED_GAMES, Store
from highcard.store.stored import DAMAGE, StoredStream
from highcard.system.clock import timestamp

_PAGE: Final = 128


class Step(NamedTuple):
    """What became of one page. Only games are counted."""

    seen: int
    written: int
    problems: list[str]


def is_the_same(one_db: str, other_db: str) -> bool:
    one, other = locate(one_db), locate(other_db)
    return (
        one.location == other.location
        if isinstance(one, SqliteDatabase)
        else one.name == other.name
    )


async def copy(source: Store, target: Store) -> AsyncIterator[Step]:
    """Add to the target whatever it lacks, so that running this again finishes the job."""
    async with carrying_ledger(source, target) as is_replica:
        if is_replica:
            await _copy_restorations(source, target)
        # A reserved table must never be open to all, and a game is rated only after its claims.
        await reservations.copy(source.database, target.database)
        await _copy_marks(source, target, is_replica=is_replica)
        if problems := await names.copy(source, target):
            yield Step(0, 0, problems)
        if not is_replica and await source.database.read(count_claims) > 0:
            async for page in _in_ledger_order(source):
                yield Step(0, (await _copy_streams(page, target)).written, [])
        async for streams in source.scan(None, derived=False):
            yield await _copy_streams(list(streams), target)
        await _copy_withdrawals(source, target, is_replica=is_replica)
    await follow_ledger(target, await ledger_status(target))


async def _copy_marks(source: Store, target: Store, *, is_replica: bool) -> None:
    """Masks go along, and so does the doubt about the decks of a backup's unfinished games."""
    exposed = await _rows(source, select(schema.exposed_games))
    # A replica counts as a backup itself.
    if not is_replica and (await ledger_status(source)).is_backup:
        exposed |= await _rows(source, UNFINISHED_GAMES)
    masks = await _rows(source, select(schema.masks))
    for table, rows in ((schema.exposed_games, exposed), (schema.masks, masks)):
        lacking = rows - await _rows(target, select(table))
        async with target.database.writing() as writer:
            await target.database.insert(writer, table, list(lacking))


async def _rows(store: Store, query: Select[*tuple[Any, ...]]) -> set[tuple[Any, ...]]:
    return await store.database.read(lambda at: {tuple(row) for row in at.execute(query)})


async def _in_ledger_order(source: Store) -> AsyncIterator[list[StoredStream]]:
    """Ratings depend on the order in which games are entered."""
    async for entries in entry_pages(source):
        ids = [listed_id(entry) or "" for _, entry in entries if isinstance(entry, Sealing)]
        for start in range(0, len(ids), _PAGE):
            yield list((await source.fetch(ids[start : start + _PAGE], hidden=True)).values())


async def _copy_streams(page: Sequence[StoredStream], target: Store) -> Step:
    ids = [stream.raw.id for stream in page]
    present, withdrawn = await target.fetch(ids, None, hidden=True), await target.withdrawn(ids)
    changes, problems, games = [], [], set()
    for stream in page:
        one, rows = stream.raw.id, stream.raw.rows
        held = present[one].raw.rows if one in present else ()
        try:
            derived = stream.due_rows()
        except DAMAGE as damage:
            problems.append(damage.message)
            continue
        if any(ours != theirs for ours, theirs in zip(rows, held, strict=False)):
            problems.append(f"the target holds a different {stream.kind} {one}")
            continue
        if stream.kind == "game":
            games.add(one)
        if len(rows) > len(held) and withdrawn.get(one) != "pruned":
            secrets = {seq: value for seq, value in stream.secrets.items() if seq > len(held)}
            tail = replace(stream.raw, rows=rows[len(held) :])
            listing = None if one in withdrawn else derived
            changes.append(StoredStream(tail, listing, secrets, kind=stream.kind))
    refused = await target.append(changes) if changes else set()
    problems += [f"the events of {one} do not follow on" for one in refused]
    games -= refused
    return Step(len(games), sum(change.raw.id in games for change in changes), problems)


async def _copy_restorations(source: Store, target: Store) -> None:
    """Take back the withdrawals that the source has taken back since an earlier copy."""
    async for page in _withdrawals_of(target):
        still = await source.withdrawn(row.id for row in page)
        restored = [row.id for row in page if still.get(row.id) != row.reason]
        async with target.database.writing() as writer:
            await withdrawals.unhide(target, writer, restored)


async def _copy_withdrawals(source: Store, target: Store, *, is_replica: bool) -> None:
    """What is hidden stays hidden. What was pruned matters only where the ledger goes too."""
    async for page in _withdrawals_of(source):
        known = await target.withdrawn(row.id for row in page)
        news = [row for row in page if row.id not in known]
        hidden = [row.id for row in news if row.reason == "hidden"]
        pruned = [row for row in news if row.reason == "pruned" and is_replica]
        if not is_replica:
            hidden = await _entered(target, hidden)
        async with target.database.writing() as writer:
            await withdrawals.hide(target, writer, hidden)
            entries = [RecordWithdrawn(timestamp(), ref(each), "hidden") for each in hidden]
            await queue_entries(writer, entries)
            await withdrawals.prune(target, writer, [row.id for row in pruned])
            for row in pruned:
                marking = update(schema.withdrawals).where(schema.withdrawals.c.id == row.id)
                await writer.connection.execute(marking.values(row._asdict()))


async def _entered(store: Store, ids: list[str]) -> list[str]:
    """Leave out what could not be copied, which has no entry to withdraw."""
    await integrate(store)
    async with reading_ledger(store) as ledger:
        entries = await ledger.about(map(ref, ids))
    return [record_id for record_id in ids if entries[ref(record_id)]]


async def _withdrawals_of(store: Store) -> AsyncIterator[Sequence[Row[*tuple[Any, ...]]]]:
    marks, after = schema.withdrawals, ""
    while True:
        async with store.database.reading() as connection:
            later = select(marks).where(marks.c.id > after).order_by(marks.c.id)
            page = (await connection.execute(later.limit(_PAGE))).all()
        if not page:
            return
        yield page
        after = page[-1].id
