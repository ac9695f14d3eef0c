"""The commands that organise and show tournaments."""

from typing import Annotated, Literal

import msgspec
import typer

from highcard.game.limits import MAX_PACE_SECONDS, MAX_PACKS
from highcard.protocol.messages import MAX_PAGE
from highcard.protocol.summary import StatusFilter
from highcard.services.source import Library
from highcard.tournaments import limits
from highcard.tournaments.view import TournamentSummary, TournamentView
from highcard_clients.cli.opening import Place
from highcard_clients.cli.options import Db, Json, Server, server_of
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.tournaments import organising
from highcard_clients.cli.tournaments.text import list_text, tournament_text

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
    organising.add_bots(tournament, [organising.bot_of(bot) for bot in bots], server_of(server))


@tournament_app.command()
def start(tournament: Id, server: Server = None) -> None:
    """Close the entries, and pair the first round."""
    organising.start(tournament, server_of(server))


@tournament_app.command()
def cancel(tournament: Id, server: Server = None) -> None:
    """End a tournament with no winner."""
    organising.cancel(tournament, server_of(server))


@tournament_app.command()
def remove(
    tournament: Id,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The entrant, in any case.")],
    server: Server = None,
) -> None:
    """Take an entrant out. After the start, their results so far stay."""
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
    organising.withdraw(tournament, name, server_of(server))


@tournament_app.command()
def show(tournament: Id, as_json: Json = False, db: Db = None, server: Server = None) -> None:
    """Print a tournament's rounds and standings."""

    async def read(library: Library) -> TournamentView:
        return await library.tournament(await library.find(tournament, "tournament"))

    view = Place(db, server).ask(read, tournament)
    if as_json:
        print_json_lines([msgspec.json.encode(view)])
    else:
        result(tournament_text(view))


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

    async def read(library: Library) -> tuple[list[TournamentSummary], str | None]:
        found: list[TournamentSummary] = []
        cursor = None
        while True:
            size = min(limit - len(found), MAX_PAGE) if limit else MAX_PAGE
            page, cursor = await library.tournaments(status, size, cursor)
            found += page
            if cursor is None or 0 < limit <= len(found):
                return found, cursor

    found, cursor = Place(db, server).ask(read)
    if as_json:
        print_json_lines([msgspec.json.encode({"tournaments": found, "cursor": cursor})])
    elif found:
        result(list_text(found))
    if cursor:
        note(f"These are the newest {len(found)}; --limit 0 lists them all.")
    elif not found:
        note("No tournament matches." if status else "There are no tournaments yet.")
