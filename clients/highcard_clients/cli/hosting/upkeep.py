"""`highcard db`."""

from collections.abc import AsyncIterator
from pathlib import Path

from highcard.errors import BadInput, HighcardError
from highcard.record.wording import counted
from highcard.store import upkeep
from highcard.store.opening import open_store
from highcard.store.schema import REVISION
from highcard_clients.cli.output import note, result
from highcard_clients.cli.progress import progress_bar


async def upgrade(db: str | None) -> None:
    async with open_store(db, write=True) as store:
        result(f"{store.database.name} is at schema {REVISION}, the newest.\n")


async def backup(db: str | None, path: Path) -> None:
    async with open_store(db) as store:
        problems = await upkeep.back_up(store, path)
    async with open_store(path) as copy:
        result(f"Backed up {counted(await copy.count(), 'game')} to {path}.\n")
    note("The signing key is not in the database; back it up too.")
    _fail_on(problems)


async def rebuild(db: str | None) -> None:
    async with open_store(db, rebuilding=True) as store:
        done = await _follow("Rebuilding", None, upkeep.rebuild(store))
    result(f"Rebuilt the derived tables of {counted(done.written, 'game')}.\n")
    _fail_on(done.problems)


async def copy(source_db: str, target_db: str) -> None:
    async with open_store(source_db) as source, open_store(target_db, write=True) as target:
        if source.database.name == target.database.name:
            raise BadInput("the source and the target are the same database")
        done = await _follow("Copying", await source.count(), upkeep.copy(source, target))
    there = done.seen - done.written - len(done.problems)
    copied = counted(done.written, "game")
    result(f"Copied {copied} to {target.database.name}; it already had {there}.\n")
    _fail_on(done.problems)


async def _follow(doing: str, games: int | None, steps: AsyncIterator[upkeep.Step]) -> upkeep.Step:
    seen, written, problems = 0, 0, []
    with progress_bar(doing, games) as bar:
        async for step in steps:
            seen, written = seen + step.seen, written + step.written
            problems += step.problems
            bar.advance(step.seen)
    return upkeep.Step(seen, written, problems)


def _fail_on(problems: list[str]) -> None:
    for problem in problems:
        note(problem)
    if problems:
        raise HighcardError(f"{counted(len(problems), 'game')} had to be left out")
