"""The commands for learning and teaching: review, check and arena."""

import os
from pathlib import Path
from typing import Annotated, Final

import typer

from highcard.errors import BadInput
from highcard.rulesets.highcard.game_file import parse_seed
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard_clients.cli.commands.offline import NoStore, Packs, Seed
from highcard_clients.cli.commands.records import GameOrFile, MaxBytes
from highcard_clients.cli.options import Db, Json, KeyFile, Server, database_of

app = typer.Typer()

MOVE_SECONDS: Final = 1.0
MEMORY_MIB: Final = 1024
_DEALS: Final = 100
_DEALS_UNTIL_SURE: Final = 5000


@app.command()
def review(
    game: GameOrFile,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Tell how much of an ended game was the deal, and how much the play."""
    from highcard_clients.cli.records.places import Place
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


@app.command()
def arena(
    entrants: Annotated[
        list[str],
        typer.Argument(
            metavar="ENTRANT...",
            help="[NAME=] and then highest, lowest, random, counter, file.py:function, "
            "module:function, cmd:COMMAND or a folder of strategy files.",
        ),
    ],
    deals: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="How many deals each pair plays, from both seats. "
            f"[default: {_DEALS}; at most {_DEALS_UNTIL_SURE} with --until-sure]",
        ),
    ] = None,
    packs: Packs = 1,
    seed: Seed = None,
    move_time: Annotated[
        float, typer.Option(min=0.001, max=3600, metavar="S", help="The seconds a move may take.")
    ] = MOVE_SECONDS,
    memory: Annotated[
        int, typer.Option(min=64, max=999_999, metavar="MIB", help="The memory for each process.")
    ] = MEMORY_MIB,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=60, metavar="N", help="Games at a time. [default: one a CPU]"),
    ] = None,
    until_sure: Annotated[
        bool, typer.Option("--until-sure", help="Stop a match of two once one is clearly ahead.")
    ] = False,
    only_deal: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Show this deal of --seed, and what the entrants print."
        ),
    ] = None,
    no_store: NoStore = False,
    as_json: Json = False,
    db: Db = None,
    key_file: KeyFile = None,
) -> None:
    """Rank strategies: every pair plays the same deals from both seats.

    Each runs in processes of its own, but with your rights: this is no sandbox.
    """
    if os.name != "posix":
        raise BadInput("the arena needs Linux or macOS; on Windows, run it in WSL")
    if only_deal and (as_json or until_sure or deals or not seed):
        raise BadInput("--only-deal needs --seed, and takes no --deals, --until-sure or --json")
    import secrets

    from highcard.cards.shuffles import MAX_SEED
    from highcard.system.workers import usable_cpus
    from highcard_clients.cli.arena.entrants import read_entrants
    from highcard_clients.cli.arena.one_deal import show_deal
    from highcard_clients.cli.arena.rules import Plan, Rules
    from highcard_clients.cli.arena.running import run_arena

    plan = Plan(
        read_entrants(entrants),
        Rules(seed or 1 + secrets.randbelow(MAX_SEED), packs, move_time, memory),
        deals or (_DEALS_UNTIL_SURE if until_sure else _DEALS),
        until_sure,
        jobs or usable_cpus(),
        store=not no_store,
    )
    if until_sure and len(plan.entrants) != 2:
        raise BadInput(f"--until-sure is for two entrants, not {len(plan.entrants)}")
    if only_deal:
        raise typer.Exit(0 if show_deal(plan, only_deal) else 1)
    run_arena(plan, database_of(db), key_file, as_json=as_json)
