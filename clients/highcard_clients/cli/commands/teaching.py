"""The commands for learning and teaching: review and check."""

from pathlib import Path
from typing import Annotated

import typer

from highcard.errors import BadInput
from highcard.rulesets.highcard.game_file import parse_seed
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard_clients.cli.options import Db, GameOrFile, Json, MaxBytes, Server

app = typer.Typer()


@app.command()
def review(
    game: GameOrFile,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Tell how much of an ended game was the deal, and how much the play."""
    from highcard_clients.cli.opening import Place
    from highcard_clients.cli.teaching.reviewing import print_review

    print_review(Place(db, server, max_bytes), game, as_json=as_json)


@app.command()
def check(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", help="Files of up to 1 MiB, folders, or - for standard input."
        ),
    ],
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The cardgame.txt that the programs were given."),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(parser=parse_seed, metavar="N", help="The seed that the programs were given."),
    ] = None,
    as_json: Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row for each file.")] = False,
) -> None:
    """Grade what other programs printed for the game, for `deck` or for `deal`."""
    if config and seed:
        raise BadInput("give --config or --seed, not both")
    if as_json and as_csv:
        raise BadInput("give --json or --csv, not both")
    from highcard_clients.cli.teaching.checking import check_files

    passed = check_files(paths, config, seed, "json" if as_json else "csv" if as_csv else "text")
    raise typer.Exit(0 if passed else 1)
