"""The commands for names and ratings."""

from typing import Annotated

import typer

from highcard_clients.cli.options import (
    Db,
    Json,
    Server,
    database_of,
    server_instead_of_database,
    server_of,
)

app = typer.Typer()
name_app = typer.Typer(help="Claim a name, and move it between devices.", no_args_is_help=True)
app.add_typer(name_app, name="name")

Name = Annotated[str, typer.Argument(metavar="NAME")]


@app.command()
def players(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="A claimed name.")] = None,
    db: Db = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """Print the leaderboard, or one player's profile."""
    from highcard_clients.cli.players import showing

    showing.show(name, database_of(db), server_instead_of_database(db, server), as_json=as_json)


@name_app.command()
def claim(name: Name, server: Server = None) -> None:
    """Make a name yours on a server, with a key that is kept on this machine."""
    from highcard_clients.cli.players import own_name

    own_name.claim(name, server_of(server))


@name_app.command()
def export(server: Server = None) -> None:
    """Print the line that holds your name's key. Whoever has it can play as you."""
    from highcard_clients.cli.players import own_name

    own_name.export(server_of(server))


@name_app.command("import")
def import_(
    line: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[LINE]", help="[default: standard input, which keeps it out of your history]"
        ),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Give up the key of another name on that server.")
    ] = False,
) -> None:
    """Take over a name from the line that another machine or a browser exported."""
    from highcard_clients.cli.players import own_name

    own_name.import_(" ".join(line or ()), replace=replace)
