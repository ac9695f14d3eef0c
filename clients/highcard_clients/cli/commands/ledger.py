"""The commands for the ledger: checkpoint, proof and mirror."""

import asyncio
from typing import Annotated

import typer

from highcard.errors import BadInput
from highcard_clients.cli.options import (
    Db,
    KeyFile,
    Server,
    database_of,
    public_key,
    server_instead_of_database,
)

app = typer.Typer()


@app.command()
def checkpoint(db: Db = None, server: Server = None, key_file: KeyFile = None) -> None:
    """Print the ledger's signed checkpoint. Keep it for `audit --all --checkpoint`."""
    if address := server_instead_of_database(db, server):
        from highcard_clients.cli.ledger import on_server

        asyncio.run(on_server.print_checkpoint(address))
    else:
        from highcard_clients.cli.ledger import in_database

        asyncio.run(in_database.print_checkpoint(database_of(db), key_file))


@app.command()
def proof(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="An id, the start of one, `last` or a link.")
    ],
    db: Db = None,
    server: Server = None,
    key_file: KeyFile = None,
) -> None:
    """Print the proof that a game is in the ledger. `audit --proof` checks it offline."""
    from highcard_clients.sdk.address import is_link

    if is_link(game) and db:
        raise BadInput("a link names a server; give the game's id to read it from --db")
    if address := game if is_link(game) else server_instead_of_database(db, server):
        from highcard_clients.cli.ledger import on_server

        asyncio.run(on_server.print_proof(address, game))
    else:
        from highcard_clients.cli.ledger import in_database

        asyncio.run(in_database.print_proof(database_of(db), key_file, game))


@app.command()
def mirror(
    url: Annotated[str, typer.Argument(metavar="URL", help="The server's address.")],
    db: Annotated[
        str,
        typer.Option(
            "--db", metavar="PATH|URL", help="The mirror: a new database, or one that this made."
        ),
    ],
    keys: Annotated[
        list[str] | None,
        typer.Option(
            "--key",
            parser=public_key,
            metavar="HEX",
            help="The public key that must sign the checkpoint. [default: the one first seen]",
        ),
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", help="Go on copying until Ctrl-C.")] = False,
) -> None:
    """Copy and audit what is new on a server. Exit with 1 if it dropped or changed anything."""
    from highcard_clients.cli.ledger.mirror import mirror

    asyncio.run(mirror(url, db, keys or [], follow=follow))
