"""`check`."""

from pathlib import Path
from typing import Annotated

import typer

from highcard.errors import BadInput
from highcard.rulesets.highcard.game_file import parse_seed
from highcard_clients.cli.options import Json
from highcard_clients.cli.teaching.checking import check_files

app = typer.Typer()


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
    passed = check_files(paths, config, seed, "json" if as_json else "csv" if as_csv else "text")
    raise typer.Exit(0 if passed else 1)
