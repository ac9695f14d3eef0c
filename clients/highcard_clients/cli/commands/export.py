"""`export`."""

import asyncio
import sys
from collections.abc import (
    Iterable,
)
from typing import Annotated, Literal

import typer

from highcard.errors import BadInput
from highcard.services.csv_tables import TABLES
from highcard.services.export import Exported, export_archives, export_one, export_table
from highcard.services.source import Library, Selection
from highcard_clients.cli.opening import Place, note_origin, note_other_rulesets
from highcard_clients.cli.options import (
    GAME_HELP,
    Db,
    Players,
    Server,
    Since,
    Until,
    WhichRuleset,
)
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.progress import ProgressBar

app = typer.Typer()


@app.command()
def export(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help=f"{GAME_HELP}, or a tournament's.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Write every ended, listed game, in the ledger's order.")
    ] = False,
    players: Players = None,
    ruleset: WhichRuleset = None,
    since: Since = None,
    until: Until = None,
    form: Annotated[
        Literal["archive", "games.csv", "plays.csv"],
        typer.Option("--format", help="Archives, a row for each seat, or a row for each move."),
    ] = "archive",
    db: Db = None,
    server: Server = None,
) -> None:
    """Write an ended game's archive, or every game, to standard output."""
    if everything == (game is not None):
        raise BadInput("give a game or --all" + (", not both" if everything else ""))
    chosen, place = Selection.of(players or [], since, until, ruleset), Place(db, server)
    if game is not None and (chosen.is_narrowed or ruleset or form != "archive"):
        raise BadInput("--player, --ruleset, --since, --until and --format go with --all")

    async def one(text: str) -> Exported:
        async with place.source(text) as source:
            return await export_one(source, text, _write)

    async def many(library: Library) -> Exported:
        with ProgressBar(wanted=not sys.stdout.isatty()) as bar:
            if form == "archive":
                return await export_archives(library, chosen, _write, bar)
            return await export_table(library, chosen, TABLES[form], result, bar)

    exported = place.ask(many) if game is None else asyncio.run(one(game))
    if exported.view:
        note_origin(exported.view)
        exported.view.raise_failure()
    for remark in exported.remarks(is_filtered=chosen.is_narrowed):
        note(remark)
    if everything and not exported.games:
        is_narrowed = chosen.is_narrowed or exported.other_rulesets
        note("No ended game matches." if is_narrowed else "No game has ended yet.")
    note_other_rulesets(exported.other_rulesets, ruleset, found_any=bool(exported.games))


def _write(lines: Iterable[bytes]) -> None:
    print_json_lines(lines, exactly=not sys.stdout.isatty())
