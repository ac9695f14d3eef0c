"""`name`."""

import asyncio
import sys
from getpass import getpass
from typing import Annotated, Final

import typer

from highcard.errors import BadInput
from highcard.system.reading import STANDARD_INPUT, read_limited
from highcard.text.decoding import decode_text
from highcard_clients.cli.options import (
    Server,
    server_of,
)
from highcard_clients.cli.output import note, result
from highcard_clients.sdk import Client, names

app = typer.Typer()

name_app = typer.Typer(help="Claim a name, and move it between devices.", no_args_is_help=True)
app.add_typer(name_app, name="name")

_MOST_BYTES: Final = 4096
Name = Annotated[str, typer.Argument(metavar="NAME")]


@name_app.command()
def claim(name: Name, server: Server = None) -> None:
    """Make a name yours on a server, with a key that is kept on this machine."""

    async def ask() -> None:
        async with Client(server) as client:
            claimed = await client.claim(name)
        flag = f" --server {client.address}" if server_of(server) else ""
        note(f"{claimed} is now yours at {client.address}, and your seats there are verified.")
        note("There is no password to reset, so keep a copy of the key. This prints it:")
        note(f"  highcard name export{flag}")

    asyncio.run(ask())


@name_app.command()
def export(server: Server = None) -> None:
    """Print the line that holds your name's key. Whoever has it can play as you."""
    result(f"{names.export_line(Client(server).address)}\n")
    note("Keep this line secret: whoever has it can play as you.")
    note("On another device, paste it into the lobby or into `highcard name import`.")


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
    server, name = names.import_line(" ".join(line or ()) or _read_line(), replace=replace)
    note(f"You now play as {name} at {server}.")


def _read_line() -> str:
    try:
        if sys.stdin and sys.stdin.isatty():
            return getpass("Paste the line (it is not shown): ")
        return decode_text(read_limited(STANDARD_INPUT, _MOST_BYTES, None))
    except (EOFError, UnicodeDecodeError):
        raise BadInput("no line of text was given; `highcard name export` prints one") from None
