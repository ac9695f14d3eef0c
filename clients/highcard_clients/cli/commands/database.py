"""The commands that look after a database."""

import asyncio
import signal
import sys
import threading
from collections.abc import Coroutine
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from highcard.services.prune import prune_games
from highcard.text.wording import counted
from highcard_clients.cli.database import upkeep
from highcard_clients.cli.options import Db, database_of
from highcard_clients.cli.output import note, result
from highcard_clients.cli.progress import ProgressBar

T = TypeVar("T")

app = typer.Typer()
db_app = typer.Typer(
    help="Upgrade, back up, rebuild, copy or prune a database.", no_args_is_help=True
)
app.add_typer(db_app, name="db")


@db_app.command()
def upgrade(db: Db = None) -> None:
    """Create the database, or migrate it to this release's schema."""

    asyncio.run(upkeep.upgrade(database_of(db)))


@db_app.command()
def backup(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A new SQLite file.")], db: Db = None
) -> None:
    """Copy the database into one file, also while a server uses it."""

    _run_tidily(upkeep.backup(database_of(db), path))


@db_app.command()
def rebuild(db: Db = None) -> None:
    """Rebuild every derived table from the events."""

    asyncio.run(upkeep.rebuild(database_of(db)))


@db_app.command()
def copy(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A SQLite file or a URL.")],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="The same; made if missing.")],
) -> None:
    """Copy every game, unfinished ones too. Run it again to finish an interrupted copy."""

    asyncio.run(upkeep.copy(source, target))


@db_app.command()
def prune(
    before: Annotated[
        str, typer.Option(metavar="DATE", help="Games that ended before this date or time (UTC).")
    ],
    to: Annotated[
        Path, typer.Option(metavar="FILE", help="A new archive file; compressed if it ends in .gz.")
    ],
    bots_only: Annotated[
        bool, typer.Option("--bots-only", help="Only games with a bot in every seat.")
    ] = False,
    db: Db = None,
) -> None:
    """Move ended games into an archive file. `import` brings them back."""
    with ProgressBar() as bar:
        pruning = prune_games(database_of(db), before, to, bots_only=bots_only, progress=bar)
        pruned = _run_tidily(pruning)
    if to.exists():
        result(f"Pruned {counted(pruned.games, 'game')} into {to}.\n")
        note("`highcard import` brings them back. Their space is used again for new games.")
    else:
        result(f"No game that ended before {before} can be pruned, so no file was written.\n")
    if pruned.spared:
        note(f"Kept {counted(pruned.spared, 'game')} that ratings or tournaments rest on.")
    upkeep.fail_on(pruned.problems)


def _run_tidily(work: Coroutine[Any, Any, T]) -> T:
    """Run a command that unwinds on SIGTERM, as it does on Ctrl-C."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            stack.callback(signal.signal, signal.SIGTERM, before)
        return asyncio.run(work)
