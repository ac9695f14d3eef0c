"""Commands for live tables."""

from typing import Annotated

import typer

from highcard.errors import BadInput
from highcard_clients.cli.options import Server, server_of

app = typer.Typer()

_GAME_HELP = "An id, the start of one, `last`, or a link from the browser."

OptionalGame = Annotated[
    str | None, typer.Argument(metavar="GAME", help=_GAME_HELP, show_default=False)
]
Plain = Annotated[
    bool,
    typer.Option("--plain", help="Work line by line, for screen readers. A pipe implies it."),
]


@app.command()
def watch(game: OptionalGame = None, plain: Plain = False, server: Server = None) -> None:
    """Follow a game live, or open the lobby."""
    import asyncio

    from highcard_clients.cli.tables import watching

    asyncio.run(watching.watch(game, server_of(server), plain=plain))


@app.command()
def play(
    game: OptionalGame = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="[default: your login name]")
    ] = None,
    plain: Plain = False,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="STRATEGY",
            help="Start a game against highest, lowest, random or counter. Repeat it for more.",
        ),
    ] = None,
    seats: Annotated[
        int | None,
        typer.Option(metavar="N", min=2, max=10, help="Open a new table with this many seats."),
    ] = None,
    packs: Annotated[
        int | None, typer.Option(metavar="P", min=1, max=6, help="A new table's packs.")
    ] = None,
    clock: Annotated[
        int | None,
        typer.Option(
            metavar="SECONDS",
            min=0,
            max=86_400,
            help="A new table's time for a turn, or 0. [default: 30, or 0 against bots alone]",
        ),
    ] = None,
    unlisted: Annotated[
        bool, typer.Option("--unlisted", help="Keep a new table out of every list.")
    ] = False,
    server: Server = None,
    db: Annotated[
        str | None,
        typer.Option(
            "--db", metavar="PATH|URL", help="Play against bots in this database, with no server."
        ),
    ] = None,
) -> None:
    """Take a seat or resume one, start a game, or open the lobby."""
    is_new = bool(bots or seats)
    if game is not None and is_new:
        raise BadInput("--bot and --seats open a new table, so they take no GAME")
    if not is_new and (packs or clock is not None or unlisted):
        raise BadInput("--packs, --clock and --unlisted need a new table: add --bot or --seats")
    if db and server:
        raise BadInput("give --db or --server, not both")

    import asyncio

    from highcard_clients.cli.tables import playing
    from highcard_clients.new_table import NewTable

    new = NewTable.of(bots or [], seats, packs or 1, clock, unlisted) if is_new else None
    asyncio.run(playing.play(game, new, name, None if db else server_of(server), db, plain=plain))


@app.command()
def bot(
    game: Annotated[str, typer.Argument(metavar="GAME", help=_GAME_HELP)],
    strategy: Annotated[
        str,
        typer.Option(
            metavar="S",
            help="highest, lowest, random, counter, module:function or file.py:function.",
        ),
    ],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="[default: the strategy's name]")
    ] = None,
    server: Server = None,
) -> None:
    """Seat a strategy at a table, and print the game as it sees it."""
    import asyncio

    from highcard_clients.cli.tables import playing

    asyncio.run(playing.seat_bot(game, strategy, name, server_of(server)))
