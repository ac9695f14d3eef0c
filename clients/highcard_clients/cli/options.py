"""Flags that several commands share."""

import os
import re
from pathlib import Path
from typing import Annotated, Final

import typer

from highcard.errors import BadInput

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="PATH|URL",
        help="A SQLite file or a database URL. [default: HIGHCARD_DB, or one in your data folder]",
    ),
]
Server = Annotated[
    str | None,
    typer.Option("--server", metavar="URL", help="A server's address. [default: HIGHCARD_SERVER]"),
]
KeyFile = Annotated[
    Path | None,
    typer.Option(
        "--key-file",
        envvar="HIGHCARD_KEY_FILE",
        metavar="PATH",
        help="The private signing key. [default: a file in your data folder]",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def public_key(text: str) -> str:
    key = text.strip().lower()
    if not re.fullmatch("[0-9a-f]{64}", key):
        raise BadInput("--key takes a public key of 64 hex digits, as `highcard key` prints it")
    return key


GAME_HELP: Final = "An id, the start of one, `last` or a link"
PATHS_HELP: Final = "files of one archive or many, .gz files and folders, with - for standard input"
GameOrFile = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help=f"{GAME_HELP}; or an archive file, with - for standard input."
    ),
]
MaxBytes = Annotated[
    int,
    typer.Option(
        "--max-archive-bytes", min=1, max=2**31, metavar="N", help="The largest archive of a game."
    ),
]
Keys = Annotated[
    list[str] | None,
    typer.Option(
        "--key",
        parser=public_key,
        metavar="HEX",
        help="The public key that must have made the seal. Repeat it to allow several.",
    ),
]
Players = Annotated[
    list[str] | None,
    typer.Option(
        "--player",
        metavar="NAME",
        help="Only this player's games, in any case. Give two for the games in which they met.",
    ),
]
WhichRuleset = Annotated[
    str | None,
    typer.Option(
        "--ruleset", metavar="NAME|any", help="Only games of this ruleset. [default: highcard]"
    ),
]
Since = Annotated[
    str | None,
    typer.Option(
        metavar="DATE", help="Only games that ended then or later: a date or a time, UTC."
    ),
]
Until = Annotated[
    str | None, typer.Option(metavar="DATE", help="Only games that ended before then.")
]


RulesetFiles = Annotated[
    list[Path] | None,
    typer.Option("--ruleset", metavar="FILE.py", help="Add this ruleset. Repeat it for more."),
]
OneRuleset = Annotated[
    str | None,
    typer.Option(
        "--ruleset",
        metavar="NAME|FILE.py",
        help="The game to play; see `highcard ruleset list`. [default: highcard]",
    ),
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=VALUE", help="One of the ruleset's options. Repeatable."),
]


def database_of(db: str | None) -> str | None:
    """Return the database that the user named, if any."""
    return db or os.environ.get("HIGHCARD_DB") or None


def server_of(server: str | None) -> str | None:
    """Return the server that the user named, if any."""
    return server or os.environ.get("HIGHCARD_SERVER") or None


def server_instead_of_database(db: str | None, server: str | None) -> str | None:
    """For a command that takes either: return the server to use, or None for the database.

    A flag beats the environment, and there HIGHCARD_SERVER beats HIGHCARD_DB.
    """
    if db and server:
        raise BadInput("give --db or --server, not both")
    return None if db else server_of(server)
