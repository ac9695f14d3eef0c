"""The commands with which an operator removes things, openly."""

import asyncio
from typing import Annotated

import typer

from highcard_clients.cli.admin import moderating, names, removing
from highcard_clients.cli.options import Db, KeyFile, database_of

app = typer.Typer()
admin_app = typer.Typer(
    help="Hide games, end tables and manage names, also beside a running server.",
    no_args_is_help=True,
)
app.add_typer(admin_app, name="admin")

_RECORD = "A game or a tournament, by its id or its link."
_Record = Annotated[str | None, typer.Argument(metavar="[GAME]", help=_RECORD)]
_Player = Annotated[
    str | None, typer.Option("--player", metavar="NAME", help="Every game of this player.")
]
_Name = Annotated[str, typer.Argument(metavar="NAME")]
_MaybeName = Annotated[str | None, typer.Argument(metavar="[NAME]")]
_Title = Annotated[
    str | None, typer.Option("--title", metavar="TOURNAMENT", help="This tournament's title.")
]


@admin_app.command()
def hide(game: _Record = None, player: _Player = None, db: Db = None) -> None:
    """Withdraw ended games from every list, page and download."""
    asyncio.run(removing.set_hidden(database_of(db), game, player, hidden=True))


@admin_app.command()
def unhide(game: _Record = None, player: _Player = None, db: Db = None) -> None:
    """Bring hidden games back."""
    asyncio.run(removing.set_hidden(database_of(db), game, player, hidden=False))


@admin_app.command()
def abort(
    game: Annotated[str, typer.Argument(metavar="GAME", help=_RECORD)],
    db: Db = None,
    key_file: KeyFile = None,
) -> None:
    """End a table or a tournament, and seal it with the server's key."""
    asyncio.run(removing.abort(database_of(db), game, key_file))


@admin_app.command()
def mask(name: _MaybeName = None, title: _Title = None, db: Db = None) -> None:
    """Show a stand-in for a name or a title. Games, standings and archives stay whole."""
    asyncio.run(moderating.set_masked(database_of(db), name, title, masked=True))


@admin_app.command()
def unmask(name: _MaybeName = None, title: _Title = None, db: Db = None) -> None:
    """Show a masked name or title again."""
    asyncio.run(moderating.set_masked(database_of(db), name, title, masked=False))


@admin_app.command("list")
def list_(
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
    db: Db = None,
) -> None:
    """Print what is blocked, masked or hidden."""
    asyncio.run(moderating.list_measures(database_of(db), as_json=as_json))


@admin_app.command()
def block(name: _Name, db: Db = None) -> None:
    """Refuse a name and its look-alikes from now on, and mask them."""
    asyncio.run(names.block(database_of(db), name))


@admin_app.command()
def unblock(name: _Name, db: Db = None) -> None:
    """Allow a blocked name again."""
    asyncio.run(names.unblock(database_of(db), name))


@admin_app.command()
def release(name: _Name, db: Db = None) -> None:
    """Free a claimed name whose key is lost."""
    asyncio.run(names.release(database_of(db), name))
