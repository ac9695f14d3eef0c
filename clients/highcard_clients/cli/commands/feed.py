"""`feed`: results as they happen."""

from contextlib import aclosing
from typing import Annotated

import msgspec
import typer

from highcard.game.commands import ANY
from highcard.protocol.feed import FeedQuery
from highcard.services.source import Library, ruleset_name
from highcard_clients.cli.opening import Place
from highcard_clients.cli.options import Db, Server
from highcard_clients.cli.output import print_json_lines

app = typer.Typer()


@app.command()
def feed(
    after: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="Go on after this line's id, or 0 for everything. [default: from now]",
        ),
    ] = None,
    ruleset: Annotated[
        str, typer.Option(metavar="NAME|any", help="Only results of this ruleset.")
    ] = ANY,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this player's results, in any case.")
    ] = None,
    db: Db = None,
    server: Server = None,
) -> None:
    """Print a line of JSON for each game or tournament that ends or is withdrawn, until Ctrl-C."""
    query = FeedQuery(after, ruleset_name(ruleset), player)

    async def follow(library: Library) -> None:
        async with aclosing(library.feed(query)) as events:
            async for event in events:
                print_json_lines([msgspec.json.encode(event)])

    Place(db, server).ask(follow)
