"""Commands for live tables."""

import asyncio
from typing import Annotated

import typer

from highcard.errors import BadInput
from highcard.game.limits import MAX_CLOCK_SECONDS, MAX_PACKS, MAX_SEATS, MIN_SEATS
from highcard_clients.cli.options import Server, server_instead_of_database, server_of
from highcard_clients.cli.tables import playing, staying, watching
from highcard_clients.cli.tables.bot import seat_bot
from highcard_clients.new_table import NewTable, is_own_strategy

app = typer.Typer()

_GAME_HELP = "A game or a tournament: an id, the start of one, `last`, or a link."

OptionalGame = Annotated[
    str | None, typer.Argument(metavar="GAME", help=_GAME_HELP, show_default=False)
]
Plain = Annotated[
    bool,
    typer.Option("--plain", help="Work line by line, for screen readers. A pipe implies it."),
]


@app.command()
def watch(game: OptionalGame = None, plain: Plain = False, server: Server = None) -> None:
    """Follow a game or a tournament live, or open the lobby."""
    asyncio.run(watching.watch(game, server_of(server), plain=plain))


@app.command()
def play(
    game: OptionalGame = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="[default: your claimed name, or your login]"),
    ] = None,
    plain: Plain = False,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="STRATEGY",
            help="Play against highest, lowest, random, counter, or your own file.py:function. "
            "Repeat it for more.",
        ),
    ] = None,
    seats: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=MIN_SEATS, max=MAX_SEATS, help="Open a new table with this many seats."
        ),
    ] = None,
    packs: Annotated[
        int | None, typer.Option(metavar="P", min=1, max=MAX_PACKS, help="A new table's packs.")
    ] = None,
    clock: Annotated[
        int | None,
        typer.Option(
            metavar="SECONDS",
            min=0,
            max=MAX_CLOCK_SECONDS,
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
    """Take a seat, start a game, enter a tournament, or open the lobby."""
    bots = bots or []
    own = [spec for spec in bots if is_own_strategy(spec)]
    # The user's own bots can also come along to a table that exists.
    is_new = bool(seats or (bots if game is None else bots != own))
    if game is not None and is_new:
        raise BadInput("--bot and --seats open a new table, so they take no GAME")
    if not is_new and (packs or clock is not None or unlisted):
        raise BadInput("--packs, --clock and --unlisted need a new table: add --bot or --seats")
    server = server_instead_of_database(db, server)

    new = NewTable.of(bots, seats, packs or 1, clock, unlisted) if is_new else None
    asyncio.run(playing.play(game, new, own, name, server, db, plain=plain))


@app.command()
def bot(
    *,
    game: OptionalGame = None,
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
    stay: Annotated[
        bool,
        typer.Option("--stay", help="Keep a table open, and play whoever sits down, until Ctrl-C."),
    ] = False,
    server: Server = None,
) -> None:
    """Seat a strategy at a table, enter it in a tournament, or let it wait for players."""
    if stay == (game is not None):
        raise BadInput("give either a GAME to play in, or --stay for a table of the bot's own")

    if game is None:
        asyncio.run(staying.stay(strategy, name, server_of(server)))
    else:
        asyncio.run(seat_bot(game, strategy, name, server_of(server)))
