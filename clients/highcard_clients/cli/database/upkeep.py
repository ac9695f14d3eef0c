"""`db upgrade`, `db backup`, `db rebuild` and `db copy`."""

from collections.abc import Sequence
from pathlib import Path

from highcard.errors import BadInput, HighcardError
from highcard.store import copying
from highcard.store.ledger.reading import ledger_status
from highcard.store.ledger.upkeep import adding_to_ledger
from highcard.store.opening import open_store, open_to_rebuild
from highcard.store.projections.list_rebuild import GAME_LIST
from highcard.store.projections.projection import restart, steps
from highcard.store.projections.registry import PROJECTIONS
from highcard.store.schema import REVISION
from highcard.system.progress import progress_bar
from highcard.text.wording import counted
from highcard_clients.cli.output import note, result


async def upgrade(db: str | None) -> None:
    async with open_store(db, write=True, adding=False) as store:
        if not (await ledger_status(store)).mirror_of:
            with progress_bar("Entering games in the ledger", None) as bar:
                async with adding_to_ledger(store, bar.advance):
                    pass
        result(f"{store.database.name} is at schema {REVISION}, the newest.\n")


async def backup(db: str | None, path: Path) -> None:
    async with open_store(db) as store:
        with progress_bar("Backing up", None) as bar:
            problems = await copying.back_up(store, path, bar.advance)
    async with open_store(path) as copy:
        result(f"Backed up {counted(await copy.count(), 'game')} to {path}.\n")
    note("The signing key is not in the database; back it up too.")
    fail_on(problems)


async def rebuild(db: str | None) -> None:
    games, problems = 0, list[str]()
    async with open_to_rebuild(db) as store:
        for projection in PROJECTIONS:
            await restart(store, projection, start_over=True)
            with progress_bar(f"Rebuilding the {projection.title}", None) as bar:
                async for step in steps(store, projection):
                    games += step.records if projection is GAME_LIST else 0
                    problems += step.problems
                    bar.advance(step.records)
    result(f"Rebuilt the derived tables of {counted(games, 'game')}.\n")
    fail_on(problems)


async def copy(source_db: str, target_db: str) -> None:
    there, written, problems = 0, 0, []
    async with open_store(source_db) as source:
        if copying.is_the_same(source.database, target_db):
            raise BadInput("the source and the target are the same database")
        async with open_store(target_db, write=True, adding=False) as target:
            with progress_bar("Copying", await source.count()) as bar:
                async for step in copying.copy(source, target):
                    there += max(0, step.seen - step.written - len(step.problems))
                    written += step.written
                    problems += step.problems
                    bar.advance(step.seen)
    result(
        f"Copied {counted(written, 'game')} to {target.database.name}; it already had {there}.\n"
    )
    fail_on(problems)


def fail_on(problems: Sequence[str]) -> None:
    for problem in problems:
        note(problem)
    if problems:
        raise HighcardError(f"{counted(len(problems), 'record')} had to be left out")
