"""The commands that read the record: games, replay, log, audit, export, import and key."""

import re
from pathlib import Path
from typing import Annotated, Final

import typer

from highcard.errors import BadInput
from highcard.protocol.summary import StatusFilter
from highcard.record.archive import MAX_ARCHIVE_BYTES
from highcard_clients.cli.options import Db, Json, KeyFile, Server, database_of

app = typer.Typer()

_GAME: Final = "An id, the start of one, `last` or a link"
_GAME_OR_FILE: Final = f"{_GAME}; or an archive file, with - for standard input."


def _public_key(text: str) -> str:
    key = text.strip().lower()
    if not re.fullmatch("[0-9a-f]{64}", key):
        raise BadInput("--key takes a public key of 64 hex digits, as `highcard key` prints it")
    return key


GameOrFile = Annotated[str, typer.Argument(metavar="GAME", help=_GAME_OR_FILE)]
MaxBytes = Annotated[
    int,
    typer.Option(
        "--max-archive-bytes", min=1, max=2**31, metavar="N", help="The largest file to read."
    ),
]
Keys = Annotated[
    list[str] | None,
    typer.Option(
        "--key",
        parser=_public_key,
        metavar="HEX",
        help="The public key that must have made the seal. Repeat it to allow several.",
    ),
]


@app.command()
def games(
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this player's games, in any case.")
    ] = None,
    status: Annotated[StatusFilter | None, typer.Option(help="Only games at this stage.")] = None,
    limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most games to list, or 0 for all.")
    ] = 50,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
) -> None:
    """List games, newest first."""
    from highcard_clients.cli.records.listing import list_games
    from highcard_clients.cli.records.places import Place

    list_games(Place(db, server), status, player, limit, as_json=as_json)


@app.command()
def replay(
    game: GameOrFile,
    turn: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Show the table after this turn; 0 is the deal."),
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Step through the turns.")] = False,
    plain: Annotated[
        bool, typer.Option("--plain", help="Step line by line, even on a terminal.")
    ] = False,
    db: Db = None,
    server: Server = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Print a game's transcript from its stored events, or step through it."""
    from highcard_clients.cli.records import replaying
    from highcard_clients.cli.records.places import Place

    replaying.replay(Place(db, server, max_bytes), game, turn, step=step, plain=plain)


@app.command()
def log(
    game: GameOrFile,
    turn: Annotated[
        list[int] | None,
        typer.Option(
            min=0, metavar="N", help="Only this turn's events; 0 is all before the first."
        ),
    ] = None,
    seat: Annotated[
        list[str] | None,
        typer.Option(metavar="N|NAME", help="Only this seat's events. Seats count from 0."),
    ] = None,
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="TYPE", help="Only events of a type, such as card_played."),
    ] = None,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Tell a game event by event. Each filter may be repeated."""
    from highcard_clients.cli.records.log import Filters, tell
    from highcard_clients.cli.records.places import Place

    filters = Filters(turn or [], seat or [], types or [])
    tell(Place(db, server, max_bytes), game, filters, as_json=as_json)


@app.command()
def audit(
    game: Annotated[str | None, typer.Argument(metavar="GAME", help=_GAME_OR_FILE)] = None,
    everything: Annotated[bool, typer.Option("--all", help="Audit every game.")] = False,
    keys: Keys = None,
    receipts: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A player's receipts: a file, or a folder of them."),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=60,
            metavar="N",
            help="Processes that share --all. [default: up to one a CPU, for a large database]",
        ),
    ] = None,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Verify a game: its chain and seal, the shuffle, and every deal, play and score."""
    if everything == (game is not None):
        raise BadInput("give a game or --all" + (", not both" if everything else ""))
    from highcard_clients.cli.records import auditing
    from highcard_clients.cli.records.places import Place

    place = Place(db, server, max_bytes)
    evidence = auditing.Evidence(keys or [], receipts, max_bytes)
    if game is None:
        ok = auditing.audit_all(place, evidence, jobs, as_json=as_json)
    else:
        ok = auditing.audit_one(place, game, evidence, as_json=as_json)
    raise typer.Exit(0 if ok else 1)


@app.command()
def export(
    game: Annotated[str, typer.Argument(metavar="GAME", help=f"{_GAME}.")],
    db: Db = None,
    server: Server = None,
) -> None:
    """Write an ended game's archive to standard output."""
    from highcard_clients.cli.records.places import Place
    from highcard_clients.cli.records.transfer import export_game

    export_game(Place(db, server), game)


@app.command("import")
def import_(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Archives, with - for standard input.")
    ],
    keys: Keys = None,
    db: Db = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Audit archives and store them: all of them, or none."""
    from highcard_clients.cli.records.transfer import import_files

    import_files(files, database_of(db), keys or [], max_bytes)


@app.command()
def key(db: Db = None, server: Server = None, key_file: KeyFile = None) -> None:
    """Print the public signing key, as hex: this machine's, or a server's."""
    from highcard_clients.cli.records.keys import print_key

    print_key(db, server, key_file)
