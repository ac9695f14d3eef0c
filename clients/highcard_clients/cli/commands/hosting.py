"""The commands for whoever runs a server: demo and serve."""

import math
from typing import Annotated

import typer

from highcard.errors import BadInput
from highcard.game.limits import MAX_PACE_SECONDS
from highcard.protocol.messages import DEFAULT_HOST, DEFAULT_PORT
from highcard_clients.cli.options import Db, KeyFile, RulesetFiles, database_of

app = typer.Typer()

Port = Annotated[int, typer.Option(min=0, max=65535, metavar="P", help="0 takes any free port.")]


@app.command()
def demo(
    db: Db = None,
    port: Port = DEFAULT_PORT,
    pace: Annotated[
        float,
        typer.Option(min=0, max=MAX_PACE_SECONDS, metavar="SECONDS", help="The time a turn takes."),
    ] = 0.33,
) -> None:
    """Stream a game live, replay it from the database, and compare the two."""
    from highcard_clients.cli.demo.game import demo
    from highcard_clients.cli.hosting.serving import run_fast

    run_fast(demo(database_of(db), port, pace))


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(metavar="H", help="The address to listen on; 0.0.0.0 lets phones in.")
    ] = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    db: Db = None,
    key_file: KeyFile = None,
    exhibition: Annotated[
        int, typer.Option(min=0, max=10_000, metavar="N", help="Keep N tables of bots playing.")
    ] = 0,
    keep_exhibitions: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=36_500,
            metavar="DAYS",
            help="Prune exhibition games once they are this old. By default nothing is deleted.",
        ),
    ] = None,
    limit: Annotated[
        list[str] | None,
        typer.Option(
            envvar="HIGHCARD_LIMITS",
            metavar="NAME=N",
            help="Change a limit; repeat for more. A wrong name lists them all.",
        ),
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="IP[/BITS]", help="Believe this proxy's X-Forwarded-For, as loopback's is."
        ),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="Let pages from this origin, or * for any, connect."),
    ] = None,
    ruleset_files: RulesetFiles = None,
) -> None:
    """Run the server: websockets, the web client and the archive, on one port."""
    from highcard.live.app import running_server
    from highcard.live.limits import Limits
    from highcard.system.ruleset_files import load_catalog
    from highcard_clients.cli.hosting import serving

    rulesets = load_catalog(ruleset_files or ())
    # An installed ruleset that fails is to stop the server now, and not a player's request later.
    list(rulesets)
    if keep_exhibitions is not None and math.isnan(keep_exhibitions):
        raise BadInput("--keep-exhibitions takes a number of days")
    serving.serve(
        running_server(
            database_of(db),
            host,
            port,
            key_file=key_file,
            web_folder=serving.WEB_FOLDER,
            rulesets=rulesets,
            limits=Limits.parse(limit or ()),
            exhibitions=exhibition,
            exhibition_days=keep_exhibitions,
            proxies=trusted_proxy or (),
            origins=allow_origin or (),
        )
    )
