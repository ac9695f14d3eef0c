"""The commands that organise and show tournaments."""

from typing import Annotated, Literal

import typer

from highcard.game.limits import MAX_PACE_SECONDS, MAX_PACKS
from highcard.protocol.summary import StatusFilter
from highcard.tournaments import limits
from highcard_clients.cli.options import Db, Json, Server, server_of

app = typer.Typer()
tournament_app = typer.Typer(
    no_args_is_help=True,
    help="Hold a tournament, or show one.\n\nEntrants use `highcard play ID` or `highcard bot ID`.",
)
app.add_typer(tournament_app, name="tournament")

Id = Annotated[
    str, typer.Argument(metavar="ID", help="A tournament's id, the start of one, `last` or a link.")
]


def _seconds(most: int, meaning: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(min=0, max=most, metavar="S", help=meaning)
    return option


@tournament_app.command()
def create(
    title: Annotated[str, typer.Option("--title", metavar="TITLE", help="Shown on its page.")],
    format_: Annotated[
        Literal["round-robin", "swiss"],
        typer.Option(
            "--format", help="Everyone meets everyone, or each meets those on their score."
        ),
    ] = "swiss",
    rounds: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=limits.MAX_SWISS_ROUNDS,
            metavar="N",
            help="For Swiss. [default: as many as a knockout would take]",
        ),
    ] = None,
    clock: Annotated[
        float, _seconds(limits.MAX_CLOCK_SECONDS, "Seconds for a turn.")
    ] = limits.DEFAULT_CLOCK,
    wait: Annotated[
        float, _seconds(limits.MAX_WAIT_SECONDS, "Seconds until a no-show forfeits.")
    ] = limits.DEFAULT_WAIT,
    pause: Annotated[
        float, _seconds(limits.MAX_PAUSE_SECONDS, "Seconds between rounds.")
    ] = limits.DEFAULT_PAUSE,
    pace: Annotated[
        float, _seconds(MAX_PACE_SECONDS, "Seconds for a turn between two of the server's bots.")
    ] = limits.DEFAULT_PACE,
    packs: Annotated[
        int, typer.Option(min=1, max=MAX_PACKS, metavar="P", help="For each game.")
    ] = 1,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="[NAME=]STRATEGY",
            help="Enter the server's highest, lowest, random or counter. Repeat it for more.",
        ),
    ] = None,
    unlisted: Annotated[
        bool, typer.Option("--unlisted", help="Keep it, and its games, out of every list.")
    ] = False,
    server: Server = None,
) -> None:
    """Create a tournament, and print its id. You are its organiser."""
    from highcard_clients.cli.tournaments import organising

    entered = [organising.bot_of(bot) for bot in bots or []]
    organising.create(
        server_of(server),
        lambda tournaments: tournaments.create(
            title,
            format_,
            rounds=rounds,
            packs=packs,
            clock=clock,
            pace=pace,
            wait=wait,
            pause=pause,
            unlisted=unlisted,
        ),
        entered,
    )


@tournament_app.command("add-bot")
def add_bot(
    tournament: Id,
    bots: Annotated[
        list[str],
        typer.Argument(metavar="[NAME=]STRATEGY...", help="highest, lowest, random or counter."),
    ],
    server: Server = None,
) -> None:
    """Enter some of the server's own bots."""
    from highcard_clients.cli.tournaments import organising

    organising.add_bots(tournament, [organising.bot_of(bot) for bot in bots], server_of(server))


@tournament_app.command()
def start(tournament: Id, server: Server = None) -> None:
    """Close the entries, and pair the first round."""
    from highcard_clients.cli.tournaments import organising

    organising.start(tournament, server_of(server))


@tournament_app.command()
def cancel(tournament: Id, server: Server = None) -> None:
    """End a tournament with no winner."""
    from highcard_clients.cli.tournaments import organising

    organising.cancel(tournament, server_of(server))


@tournament_app.command()
def remove(
    tournament: Id,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The entrant, in any case.")],
    server: Server = None,
) -> None:
    """Take an entrant out. After the start, their results so far stay."""
    from highcard_clients.cli.tournaments import organising

    organising.remove(tournament, name, server_of(server))


@tournament_app.command()
def withdraw(
    tournament: Id,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="If you have entered several.")
    ] = None,
    server: Server = None,
) -> None:
    """Leave a tournament that you have entered. After the start, this is final."""
    from highcard_clients.cli.tournaments import organising

    organising.withdraw(tournament, name, server_of(server))


@tournament_app.command()
def show(tournament: Id, as_json: Json = False, db: Db = None, server: Server = None) -> None:
    """Print a tournament's rounds and standings."""
    from highcard_clients.cli.tournaments import showing

    showing.show(tournament, db, server, as_json=as_json)


@tournament_app.command("list")
def list_(
    status: Annotated[StatusFilter | None, typer.Option(help="Only those at this stage.")] = None,
    limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most to list, or 0 for all.")
    ] = 50,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
) -> None:
    """List tournaments, newest first."""
    from highcard_clients.cli.tournaments import showing

    showing.list_all(status, limit, db, server, as_json=as_json)
