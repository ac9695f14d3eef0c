"""`checkpoint`, `proof` and `key`: what a server or a database signs, and with what."""

import asyncio
from typing import Annotated

import typer

from highcard.errors import HighcardError
from highcard.services.source import Signed
from highcard_clients.cli.opening import Place
from highcard_clients.cli.options import (
    Db,
    KeyFile,
    Server,
)
from highcard_clients.cli.output import note, result

app = typer.Typer()


@app.command()
def checkpoint(db: Db = None, server: Server = None, key_file: KeyFile = None) -> None:
    """Print the ledger's signed checkpoint. Keep it for `audit --all --checkpoint`."""
    _print(Place(db, server, key_file=key_file).ask(lambda library: library.checkpoint()))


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
    _print(Place(db, server, key_file=key_file).ask(lambda library: library.proof(game), game))


@app.command()
def key(db: Db = None, server: Server = None, key_file: KeyFile = None) -> None:
    """Print the public signing key, as hex: this machine's, or a server's."""
    _print(asyncio.run(Place(db, server, key_file=key_file).public_key()))


def _print(signed: Signed) -> None:
    for warning in signed.warnings:
        note(f"warning: {warning}")
    result(signed.text)
    if signed.failure:
        raise HighcardError(signed.failure)
