"""The commands that organise and show tournaments."""

from typing import Annotated, Literal

import msgspec
import typer

from highcard.game.commands import ANY, CLASSIC
from highcard.game.limits import MAX_PACE_SECONDS, MAX_PACKS, MAX_SEATS, MIN_SEATS
from highcard.game.options import parse_options
from highcard.protocol.messages import MAX_PAGE
from highcard.protocol.summary import StatusFilter
from highcard.services.source import Library
from highcard.tournaments import limits
from highcard.tournaments.view import TournamentSummary, TournamentView
from highcard_clients.cli.opening import Place
from highcard_clients.cli.options import Db, Json, OneRuleset, Options, Server, server_of
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.tables.ruleset_flag import RulesetFlag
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
Entrant = Annotated[str, typer.Argument(metavar="NAME", help="The entrant, in any case.")]
OwnName = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="If you have entered several.")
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
    ruleset: OneRuleset = None,
    options: Options = None,
    seats: Annotated[
        int | None,
        typer.Option(
            min=MIN_SEATS,
            max=MAX_SEATS,
            metavar="N",
            help="At each table. [default: the game's usual number]",
        ),
    ] = None,
    late_entry: Annotated[
        bool, typer.Option("--late-entry", help="Take entries until the last round is paired.")
    ] = False,
    rounds: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=limits.MAX_SWISS_ROUNDS,
            metavar="N",
            help="For Swiss, or tables of more than two. [default: by the number of entrants]",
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
        int, typer.Option(min=1, max=MAX_PACKS, metavar="P", help="For each classic game.")
    ] = 1,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="[NAME=]STRATEGY",
            help="Enter one of the server's bots; `ruleset show` lists them. Repeat it for more.",
        ),
    ] = None,
    unlisted: Annotated[
        bool, typer.Option("--unlisted", help="Keep it, and its games, out of every list.")
    ] = False,
    server: Server = None,
) -> None:
    """Create a tournament, and print its id. You are its organiser."""
    entered = [organising.bot_of(bot) for bot in bots or []]
    name, values = RulesetFlag.of(ruleset).name or CLASSIC, parse_options(options or [])
    organising.create(
        server_of(server),
        name,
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
            late_entry=late_entry,
            ruleset=name,
            seats=seats,
            options=values,
        ),
        entered,
    )


@tournament_app.command("add-bot")
def add_bot(
    tournament: Id,
    bots: Annotated[
        list[str],
        typer.Argument(metavar="[NAME=]STRATEGY...", help="`highcard ruleset show` lists them."),
    ],
    server: Server = None,
) -> None:
    """Enter some of the server's own bots."""
    organising.add_bots(tournament, [organising.bot_of(bot) for bot in bots], server_of(server))


@tournament_app.command()
def start(tournament: Id, server: Server = None) -> None:
    """Pair the first round."""
    organising.start(tournament, server_of(server))


@tournament_app.command()
def pause(tournament: Id, server: Server = None) -> None:
    """Hold the next round back. Games under way go on."""
    organising.pause(tournament, server_of(server))


@tournament_app.command()
def resume(tournament: Id, server: Server = None) -> None:
    """Go on after a pause."""
    organising.resume(tournament, server_of(server))


@tournament_app.command()
def key(tournament: Id, server: Server = None) -> None:
    """Print a secret link that makes another device the organiser too."""
    organising.key(tournament, None, server_of(server))


@tournament_app.command()
def readmit(tournament: Id, name: Entrant, server: Server = None) -> None:
    """Print a secret link with which an entrant plays on from another device."""
    organising.key(tournament, name, server_of(server))


@tournament_app.command("sit-out")
def sit_out(tournament: Id, name: OwnName = None, server: Server = None) -> None:
    """Miss the rounds to come, until `come-back`. The organiser may name anyone."""
    organising.sit_out(tournament, name, server_of(server))


@tournament_app.command("come-back")
def come_back(tournament: Id, name: OwnName = None, server: Server = None) -> None:
    """Be paired again after sitting out."""
    organising.come_back(tournament, name, server_of(server))


@tournament_app.command()
def cancel(tournament: Id, server: Server = None) -> None:
    """End a tournament with no winner."""
    organising.cancel(tournament, server_of(server))


@tournament_app.command()
def remove(tournament: Id, name: Entrant, server: Server = None) -> None:
    """Take an entrant out. After the start, their results so far stay."""
    organising.remove(tournament, name, server_of(server))


@tournament_app.command()
def withdraw(tournament: Id, name: OwnName = None, server: Server = None) -> None:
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
    ruleset: Annotated[
        str, typer.Option("--ruleset", metavar="NAME|any", help="Only those of this game.")
    ] = CLASSIC,
    limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most to list, or 0 for all.")
    ] = 50,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
) -> None:
    """List tournaments, newest first."""
    chosen = RulesetFlag.of(ruleset).name or CLASSIC

    async def read(library: Library) -> tuple[list[TournamentSummary], str | None]:
        found: list[TournamentSummary] = []
        cursor = None
        while True:
            size = min(limit - len(found), MAX_PAGE) if limit else MAX_PAGE
            page, cursor = await library.tournaments(status, chosen, size, cursor)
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
        none = "No tournament matches" if status else "There are no tournaments yet"
        hint = f" in {chosen}; --ruleset any lists those of every game"
        note(f"{none}{hint * (chosen != ANY)}.")
