"""The work of `name`."""

import asyncio
import sys
from getpass import getpass
from typing import Final

from highcard.errors import BadInput
from highcard.system.reading import STANDARD_INPUT, read_limited
from highcard.text.decoding import decode_text
from highcard_clients.cli.output import note, result
from highcard_clients.sdk import Client, names

_MOST_BYTES: Final = 4096


def claim(name: str, server: str | None) -> None:
    async def ask() -> None:
        async with Client(server) as client:
            claimed = await client.claim(name)
        flag = f" --server {client.address}" if server else ""
        note(f"{claimed} is now yours at {client.address}, and your seats there are verified.")
        note("There is no password to reset, so keep a copy of the key. This prints it:")
        note(f"  highcard name export{flag}")

    asyncio.run(ask())


def export(server: str | None) -> None:
    result(f"{names.export_line(Client(server).address)}\n")
    note("Keep this line secret: whoever has it can play as you.")
    note("On another device, paste it into the lobby or into `highcard name import`.")


def import_(line: str, *, replace: bool) -> None:
    server, name = names.import_line(line or _read_line(), replace=replace)
    note(f"You now play as {name} at {server}.")


def _read_line() -> str:
    try:
        if sys.stdin and sys.stdin.isatty():
            return getpass("Paste the line (it is not shown): ")
        return decode_text(read_limited(STANDARD_INPUT, _MOST_BYTES, None))
    except (EOFError, UnicodeDecodeError):
        raise BadInput("no line of text was given; `highcard name export` prints one") from None
