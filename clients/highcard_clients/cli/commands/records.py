"""The commands that read the record: games, replay, log, audit, export, import, stats, key."""

from pathlib import Path
from typing import Annotated, Final, Literal

import typer

from highcard.errors import BadInput
from highcard.protocol.summary import StatusFilter
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard_clients.cli.options import Db, Json, KeyFile, Server, database_of, public_key

app = typer.Typer()

_GAME: Final = "An id, the start of one, `last` or a link"
_GAME_OR_FILE: Final = f"{_GAME}; or an archive file, with - for standard input."
_PATHS: Final = "files of one archive or many, .gz files and folders, with - for standard input"


GameOrFile = Annotated[str, typer.Argument(metavar="GAME", help=_GAME_OR_FILE)]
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
Player = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only this player's games, in any case.")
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


@app.command()
def games(
    player: Player = None,
    since: Since = None,
    until: Until = None,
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
    from highcard_clients.cli.records.selection import Selection

    chosen = Selection.of(player, since, until)
    list_games(Place(db, server), status, chosen, limit, as_json=as_json)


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
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAME | PATH...]", help=f"{_GAME}, or a tournament's; or {_PATHS}."
        ),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Audit every game and tournament, and the ledger.")
    ] = False,
    keys: Keys = None,
    receipts: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A player's receipts: a file, or a folder of them."),
    ] = None,
    proof: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A game's proof: check that it is in the ledger."),
    ] = None,
    checkpoint: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="With --all: an earlier checkpoint that must still hold."
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=60,
            metavar="N",
            help="Processes that share a database or files. [default: up to one a CPU]",
        ),
    ] = None,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Verify a game: its chain and seal, the shuffle, and every deal, play and score."""
    if everything == bool(names):
        raise BadInput("give a game or --all" + (", not both" if everything else ""))
    if checkpoint and not everything:
        raise BadInput("--checkpoint goes with --all; for one game, give its --proof")
    if checkpoint and proof:
        raise BadInput("give --checkpoint or --proof, not both: a proof holds a checkpoint")
    from highcard_clients.cli.records.auditing.command import audit_all, audit_named
    from highcard_clients.cli.records.evidence import Evidence
    from highcard_clients.cli.records.places import Place

    place = Place(db, server, max_bytes)
    evidence = Evidence(keys or [], receipts, proof, checkpoint, max_bytes)
    if names:
        raise typer.Exit(audit_named(place, names, evidence, jobs, as_json=as_json))
    raise typer.Exit(audit_all(place, evidence, jobs, as_json=as_json))


@app.command()
def export(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help=f"{_GAME}, or a tournament's.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Write every ended, listed game, in the ledger's order.")
    ] = False,
    player: Player = None,
    since: Since = None,
    until: Until = None,
    form: Annotated[
        Literal["archive", "games.csv", "plays.csv"],
        typer.Option("--format", help="Archives, a row for each seat, or a row for each play."),
    ] = "archive",
    db: Db = None,
    server: Server = None,
) -> None:
    """Write an ended game's archive, or every game, to standard output."""
    if everything == (game is not None):
        raise BadInput("give a game or --all" + (", not both" if everything else ""))
    from highcard_clients.cli.records.exporting.command import export_all, export_one
    from highcard_clients.cli.records.places import Place
    from highcard_clients.cli.records.selection import Selection

    chosen = Selection.of(player, since, until)
    if game is None:
        export_all(Place(db, server), chosen, form)
    elif chosen != Selection() or form != "archive":
        raise BadInput("--player, --since, --until and --format go with --all")
    else:
        export_one(Place(db, server), game)


@app.command("import")
def import_(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help=f"Any {_PATHS}.")],
    keys: Keys = None,
    db: Db = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Audit archives and store them: all of them, or none."""
    from highcard_clients.cli.records.importing import import_files

    import_files(paths, database_of(db), keys or [], max_bytes)


@app.command()
def stats(
    player: Player = None,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
) -> None:
    """Sum up the ended games: results, margins, days, and a test of the shuffles."""
    from highcard_clients.cli.records.places import Place
    from highcard_clients.cli.records.selection import Selection
    from highcard_clients.cli.records.stats import print_stats

    print_stats(Place(db, server), Selection.of(player, since, until), as_json=as_json)


@app.command()
def key(db: Db = None, server: Server = None, key_file: KeyFile = None) -> None:
    """Print the public signing key, as hex: this machine's, or a server's."""
    from highcard_clients.cli.records.keys import print_key

    print_key(db, server, key_file)
