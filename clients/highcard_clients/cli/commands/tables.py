"""Commands for live tables."""

import asyncio
from typing import Annotated

import typer

from highcard.errors import BadInput
from highcard.game.commands import CLASSIC
from highcard.game.limits import MAX_CLOCK_SECONDS, MAX_PACKS, MAX_SEATS, MIN_SEATS
from highcard.game.options import parse_options
from highcard_clients.cli.options import (
    OneRuleset,
    Options,
    Server,
    server_instead_of_database,
    server_of,
)
from highcard_clients.cli.tables import playing, staying, watching
from highcard_clients.cli.tables.bot import play_the_servers_bots, seat_bot
from highcard_clients.cli.tables.ruleset_flag import RulesetFlag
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
def watch(
    game: OptionalGame = None,
    tv: Annotated[bool, typer.Option("--tv", help="Watch one game after another.")] = False,
    plain: Plain = False,
    server: Server = None,
) -> None:
    """Follow a game or a tournament live, or open the lobby."""
    if tv and game is not None:
        raise BadInput("--tv chooses its games, so it takes no GAME")
    asyncio.run(watching.watch(game, server_of(server), plain=plain, tv=tv))


@app.command()
def play(
    game: OptionalGame = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="[default: your claimed name, or your login]"),
    ] = None,
    plain: Plain = False,
    ruleset: OneRuleset = None,
    options: Options = None,
    anyone: Annotated[
        bool, typer.Option("--anyone", help="Play whoever else is waiting for this game.")
    ] = False,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="STRATEGY",
            help="Play against one of the ruleset's bots, or your own file.py:function. "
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
    is_new = not anyone and bool(seats or (bots or ruleset if game is None else bots != own))
    if anyone and (game or bots or seats or packs or options or clock is not None or unlisted):
        raise BadInput("--anyone finds a table with the usual settings, so it takes only --ruleset")
    if game is not None and is_new:
        raise BadInput("--bot and --seats open a new table, so they take no GAME")
    if not is_new and (packs or options or clock is not None or unlisted):
        raise BadInput(
            "--packs, --option, --clock and --unlisted need a new table: "
            "add --ruleset, --bot or --seats, and no GAME"
        )
    server, flag = server_instead_of_database(db, server), RulesetFlag.of(ruleset)

    chosen = ({"packs": packs} if packs else {}) | parse_options(options or ())
    new = NewTable(bots, seats, flag.name or CLASSIC, chosen, clock, unlisted) if is_new else None
    asyncio.run(playing.play(game, new, own, name, flag, server, db, plain=plain, anyone=anyone))


@app.command()
def bot(
    game: OptionalGame = None,
    strategy: Annotated[
        str | None,
        typer.Option(
            metavar="S",
            help="One of the ruleset's bots, module:function or file.py:function. "
            "[default: the ruleset's usual one, or random if its code is not at hand]",
        ),
    ] = None,
    ruleset: OneRuleset = None,
    options: Options = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="[default: the strategy's name]")
    ] = None,
    stay: Annotated[
        bool,
        typer.Option("--stay", help="Keep a table open, and play whoever sits down, until Ctrl-C."),
    ] = False,
    server: Server = None,
) -> None:
    """Seat a strategy at a table or in a tournament, or open a table for it."""
    if stay if game is not None else not (stay or ruleset):
        raise BadInput(
            "give either a GAME to play in, --ruleset for a game against the server's bots, "
            "or --stay for a table of the bot's own"
        )
    if game is not None and options:
        raise BadInput("--option is for a new table, so it takes no GAME")
    server, flag = server_of(server), RulesetFlag.of(ruleset)

    if game is not None:
        asyncio.run(seat_bot(game, strategy, name, flag, server))
        return
    new = NewTable(ruleset=flag.name or CLASSIC, options=parse_options(options or ()))
    run = staying.stay if stay else play_the_servers_bots
    asyncio.run(run(new, strategy, name, flag, server))
