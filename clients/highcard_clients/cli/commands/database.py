"""The commands that look after a database."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from highcard_clients.cli.options import Db, database_of

app = typer.Typer()
db_app = typer.Typer(
    help="Upgrade, back up, rebuild, copy or prune a database.", no_args_is_help=True
)
app.add_typer(db_app, name="db")


@db_app.command()
def upgrade(db: Db = None) -> None:
    """Create the database, or migrate it to this release's schema."""
    from highcard_clients.cli.database import upkeep

    asyncio.run(upkeep.upgrade(database_of(db)))


@db_app.command()
def backup(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A new SQLite file.")], db: Db = None
) -> None:
    """Copy the database into one file, also while a server uses it."""
    from highcard_clients.cli.database import upkeep
    from highcard_clients.cli.database.stopping import run_tidily

    run_tidily(upkeep.backup(database_of(db), path))


@db_app.command()
def rebuild(db: Db = None) -> None:
    """Rebuild every derived table from the events."""
    from highcard_clients.cli.database import upkeep

    asyncio.run(upkeep.rebuild(database_of(db)))


@db_app.command()
def copy(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A SQLite file or a URL.")],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="The same; made if missing.")],
) -> None:
    """Copy every game, unfinished ones too. Run it again to finish an interrupted copy."""
    from highcard_clients.cli.database import upkeep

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
    from highcard_clients.cli.database import prune
    from highcard_clients.cli.database.stopping import run_tidily

    run_tidily(prune.prune(database_of(db), before, to, bots_only=bots_only))
