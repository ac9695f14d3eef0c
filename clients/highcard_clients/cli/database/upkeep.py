"""`db upgrade`, `db backup`, `db rebuild` and `db copy`."""

from collections.abc import Sequence
from pathlib import Path

from highcard.errors import BadInput, HighcardError
from highcard.store import copying, upgrading
from highcard.store.backups import back_up
from highcard.store.ledger.reading import ledger_status
from highcard.store.ledger_upkeep import adding_to_ledger
from highcard.store.list_projection import LISTS
from highcard.store.opening import open_as_it_is, open_store
from highcard.store.schema import REVISION
from highcard.store.store import Store
from highcard.system.stages import Stage
from highcard.text.wording import counted
from highcard_clients.cli.output import note, result
from highcard_clients.cli.progress import ProgressBar


async def upgrade(db: str | None) -> None:
    async with open_as_it_is(db, may_be_new=True) as (database, contents):
        with ProgressBar() as progress:
            await upgrading.bring_up_to_date(store := Store(database), contents, progress)
            if not (await ledger_status(store)).mirror_of:
                entering = Stage(progress, "Entering games in the ledger")
                async with adding_to_ledger(store, entering.advance):
                    pass
    result(f"{database.name} is at schema {REVISION}, the newest.\n")


async def backup(db: str | None, path: Path) -> None:
    with ProgressBar() as progress:
        games = await back_up(db, path, Stage(progress, "Backing up").advance)
    result(f"Backed up {counted(games, 'game')} to {path}.\n")
    note("The signing key is not in the database; back it up too.")


async def rebuild(db: str | None) -> None:
    games, problems = 0, list[str]()
    async with open_as_it_is(db) as (database, contents):
        with ProgressBar() as progress:
            await upgrading.migrated(store := Store(database), contents, progress)
            for projection in upgrading.PROJECTIONS:
                done, left = await upgrading.rebuild(store, projection, progress, start_over=True)
                games += done if projection is LISTS else 0
                problems += left
    result(f"Rebuilt the derived tables of {counted(games, 'game')}.\n")
    fail_on(problems)


async def copy(source_db: str, target_db: str) -> None:
    seen, written, problems = 0, 0, []
    if copying.is_the_same(source_db, target_db):
        raise BadInput("the source and the target are the same database")
    async with (
        open_store(source_db) as source,
        open_store(target_db, write=True, adding=False) as target,
    ):
        ours, theirs = await ledger_status(target), await ledger_status(source)
        if (ours.size or ours.queued) and ours.origin != theirs.origin:
            note(
                f"{target.database.name} has a ledger of its own, so the copied games are rated "
                "after its games. Those played under a name that has since been released are not."
            )
        with ProgressBar() as progress:
            stage = Stage(progress, "Copying", await source.count())
            async for step in copying.copy(source, target):
                seen, written = seen + step.seen, written + step.written
                problems += step.problems
                stage.advance(step.seen)
    name = target.database.name
    result(f"Copied {counted(written, 'game')} to {name}; it already had {seen - written}.\n")
    fail_on(problems)


def fail_on(problems: Sequence[str]) -> None:
    for problem in problems:
        note(problem)
    if problems:
        raise HighcardError(f"{counted(len(problems), 'record')} had to be left out")
