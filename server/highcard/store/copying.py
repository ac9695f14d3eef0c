"""Copying a store into another or into a backup, also while it is in use."""

from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path
from typing import Any, Final, NamedTuple

from msgspec.structs import replace
from sqlalchemy import Row, select, update

from highcard.errors import BadInput, CorruptGame
from highcard.ledger.entries import RecordWithdrawn, ref
from highcard.store import features, schema, withdrawals
from highcard.store.backends.locating import locate
from highcard.store.backends.sqlite import SqliteDatabase
from highcard.store.backends.sqlite_connections import make_standalone
from highcard.store.database import Database
from highcard.store.drafts import new_file
from highcard.store.ledger.copying import carrying_ledger
from highcard.store.ledger.queue import queue_entries
from highcard.store.ledger.reading import reading_ledger
from highcard.store.ledger.upkeep import mark_as_backup
from highcard.store.ledger.writing import integrate
from highcard.store.opening import create_as_released, open_store
from highcard.store.projections.game_list import derive
from highcard.store.store import Store
from highcard.store.stored import StoredGame
from highcard.streams.log import read_game
from highcard.system.clock import timestamp

_PAGE: Final = 128


class Step(NamedTuple):
    """What became of one page of games."""

    seen: int
    written: int
    problems: list[str]


def is_the_same(source: Database, target_db: str) -> bool:
    target = locate(target_db)
    if isinstance(source, SqliteDatabase) and isinstance(target, SqliteDatabase):
        return source.path == target.path
    return source.name == target.name


async def copy(source: Store, target: Store, *, as_backup: bool = False) -> AsyncIterator[Step]:
    """Add to the target whatever it lacks, so that running this again finishes the job."""
    async with carrying_ledger(source, target, as_backup=as_backup) as is_replica:
        if is_replica:
            await _copy_restorations(source, target)
        if source.is_current:
            await features.copy_before_games(source, target)
        async for games in source.scan(derived=False):
            yield await _copy_games(list(games), target)
        if source.is_current:
            problems = await features.copy_after_games(source, target)
            late = await features.games_to_copy_again(target)
            for start in range(0, len(late), _PAGE):
                found = await source.fetch(late[start : start + _PAGE], hidden=True)
                problems += (await _copy_games(list(found.values()), target)).problems
            if problems:
                yield Step(0, 0, problems)
            await _copy_withdrawals(source, target, is_replica=is_replica)
    await features.follow_copied_ledger(target)


async def back_up(
    store: Store, path: Path, on_page: Callable[[int], None] = lambda games: None
) -> list[str]:
    """Write the store to a new SQLite file. Return the problem with each game that was left out.

    The file has the store's own schema, so that a backup from before an upgrade is a way back.
    """
    problems: list[str] = []

    def on_step(step: Step) -> None:
        problems.extend(step.problems)
        on_page(step.seen)

    if Path(f"{path}-wal").exists():
        raise BadInput(f"{path}-wal is left from another database, and would corrupt the backup")
    with new_file(path, "a backup") as draft:
        if isinstance(store.database, SqliteDatabase):
            await store.database.copy_into(draft)
            await _mark(draft)
        else:
            await _copy_snapshot(store, draft, on_step)
        make_standalone(draft)
    return problems


async def _mark(draft: Path) -> None:
    async with open_store(draft) as backup:
        if backup.is_current:
            await mark_as_backup(backup.database)


async def _copy_snapshot(store: Store, draft: Path, on_step: Callable[[Step], None]) -> None:
    """Unlike a copy, a backup is never finished by a second run, so it is all of one moment."""
    from highcard.store.backends.postgres import PostgresDatabase

    assert isinstance(store.database, PostgresDatabase)
    async with store.database.snapshot() as snapshot:
        source = Store(snapshot, is_current=store.is_current)
        if source.is_current:
            async with open_store(draft, write=True, adding=False) as backup:
                async for step in copy(source, backup, as_backup=True):
                    on_step(step)
        else:
            async with create_as_released(draft) as backup:
                # With their own derived rows, since the release's audit passes no others.
                async for games in source.scan():
                    on_step(await _copy_games(list(games), backup))


async def _copy_games(page: Sequence[StoredGame], target: Store) -> Step:
    ids = [game.raw.id for game in page]
    present, withdrawn = await target.fetch(ids, hidden=True), await target.withdrawn(ids)
    changes, problems = [], []
    for game in page:
        game_id, rows = game.raw.id, game.raw.rows
        held = present[game_id].raw.rows if game_id in present else ()
        try:
            log = read_game(game.raw)
        except CorruptGame as damage:
            problems.append(damage.message)
            continue
        if any(ours != theirs for ours, theirs in zip(rows, held, strict=False)):
            problems.append(f"the target holds a different game {game_id}")
        elif len(rows) > len(held) and withdrawn.get(game_id) != "pruned":
            secrets = {seq: value for seq, value in game.secrets.items() if seq > len(held)}
            listing = None if game_id in withdrawn else game.derived or derive(log)
            changes.append(StoredGame(replace(game.raw, rows=rows[len(held) :]), listing, secrets))
    refused = await target.append(changes) if changes else set()
    problems += [f"the events of game {game_id} do not follow on" for game_id in refused]
    return Step(len(page), len(changes) - len(refused), problems)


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
