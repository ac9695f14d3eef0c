"""The commands that compare strategies: simulate and arena."""

import os
import secrets
import sys
from contextlib import redirect_stdout
from typing import Annotated, Final

import typer

from highcard.cards.shuffles import MAX_SEED
from highcard.errors import BadInput, HighcardError
from highcard.game.commands import CLASSIC, OptionValue
from highcard.game.limits import MAX_PACKS
from highcard.game.options import checked_options, parse_options
from highcard.game.ruleset import Ruleset, check_range
from highcard.services.game_writer import Destination
from highcard.system.ruleset_files import load_ruleset
from highcard.system.workers import usable_cpus
from highcard.text.wording import inert, one_line
from highcard_clients.cli.commands.offline import Seed
from highcard_clients.cli.options import Db, Json, KeyFile, OneRuleset, Options, database_of
from highcard_clients.cli.output import command_on, note, result
from highcard_clients.cli.progress import ProgressBar

app = typer.Typer()

NoStore = Annotated[bool, typer.Option("--no-store", help="Keep nothing: only report.")]
Packs = Annotated[
    int | None,
    typer.Option(min=1, max=MAX_PACKS, metavar="P", help="The classic game's packs. [default: 1]"),
]

MOVE_SECONDS: Final = 1.0
MEMORY_MIB: Final = 1024
_DEALS: Final = 100
_DEALS_UNTIL_SURE: Final = 5000


@app.command()
def simulate(
    games: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="How many games.")],
    bots: Annotated[
        str | None,
        typer.Option(
            metavar="A,B,...",
            help="A strategy for each seat: one of the ruleset's (highest, lowest, random or "
            "counter in the classic game), module:function or file.py:function. "
            "[default: highest,highest, or the ruleset's own bot in each seat]",
        ),
    ] = None,
    ruleset: OneRuleset = None,
    options: Options = None,
    packs: Packs = None,
    seed: Seed = None,
    no_store: NoStore = False,
    as_json: Json = False,
    db: Db = None,
    key_file: KeyFile = None,
) -> None:
    """Play and store many games, and compare the strategies."""
    from highcard.services import simulation
    from highcard_clients.cli.simulation_report import json_report, prints_to_stderr, text_report

    to = Destination(database_of(db), key_file, store=not no_store)
    try:
        with prints_to_stderr(), ProgressBar() as bar:
            rules, chosen = _rules(ruleset, options, packs)
            plan = simulation.Simulation(games, _by_seat(bots, rules), rules, chosen, seed)
            totals = simulation.simulate(plan, to, bar, note)
    except simulation.SimulationFailed as failure:
        replay = command_on(to.db, "replay", failure.game)
        advice = f" It is stored as aborted; to see the hands, run: {replay}"
        raise HighcardError(f"{failure}{advice * to.store}") from failure
    if totals.games:
        result(json_report(totals, plan) if as_json else text_report(totals, plan))
    if totals.games < games:
        kept = " and stored" if to.store else ""
        note(f"interrupted: {totals.games:,} of {games:,} games were played{kept}")
        raise KeyboardInterrupt


@app.command()
def arena(
    entrants: Annotated[
        list[str],
        typer.Argument(
            metavar="ENTRANT...",
            help="[NAME=] and then one of the ruleset's strategies (highest, lowest, random or "
            "counter in the classic game), file.py:function, module:function, cmd:COMMAND or a "
            "folder of strategy files.",
        ),
    ],
    deals: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="How many deals each entrant plays, from every seat. "
            f"[default: {_DEALS}; at most {_DEALS_UNTIL_SURE} with --until-sure]",
        ),
    ] = None,
    ruleset: OneRuleset = None,
    options: Options = None,
    seats: Annotated[
        int | None,
        typer.Option(min=2, metavar="N", help="Seats at a table. [default: the ruleset's usual]"),
    ] = None,
    packs: Packs = None,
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
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Let the entrants run with all your rights.")
    ] = False,
    no_store: NoStore = False,
    as_json: Json = False,
    db: Db = None,
    key_file: KeyFile = None,
) -> None:
    """Rank strategies: all play the same deals, from every seat.

    Each runs in processes of its own, which can read little but its own folder.
    """
    if os.name != "posix":
        raise BadInput("the arena needs Linux or macOS; on Windows, run it in WSL")
    if only_deal and (as_json or until_sure or deals or not seed):
        raise BadInput("--only-deal needs --seed, and takes no --deals, --until-sure or --json")
    from highcard.services.arena.entrants import read_entrants
    from highcard.services.arena.plan import Conditions, Plan
    from highcard.services.arena.running import run_arena, show_deal
    from highcard_clients.cli.arena_report import Report

    with redirect_stdout(sys.stderr):
        rules, chosen = _rules(ruleset, options, packs)
    seats = seats or rules.usual_seats
    check_range("--seats", seats, rules.seats[0], rules.seats[-1])
    seed = seed or 1 + secrets.randbelow(MAX_SEED)
    plan = Plan(
        read_entrants(entrants, note, rules),
        rules,
        Conditions(seed, ruleset or CLASSIC, chosen, seats, move_time, memory, not no_sandbox),
        deals or (_DEALS_UNTIL_SURE if until_sure else _DEALS),
        until_sure,
        jobs or usable_cpus(),
    )
    to = Destination(database_of(db), key_file, store=not no_store)
    if until_sure and len(plan.entrants) != 2:
        raise BadInput(f"--until-sure is for two entrants, not {len(plan.entrants)}")
    if only_deal:
        status = 0
        for printed, games in show_deal(plan, to, only_deal):
            if printed:
                note(printed.expandtabs().removesuffix("\n"))
            for names, transcript, forfeit in games:
                result(f"Deal {only_deal}: {' against '.join(names)}\n\n{inert(transcript)}")
                result(f"{one_line(forfeit)}\n\n" if forfeit else "\n")
                status |= bool(forfeit)
        raise typer.Exit(status)
    with ProgressBar() as bar:
        results = run_arena(plan, to, bar, note)
    if results.deals or not results.interrupted:
        flags = ["--ruleset", ruleset] if ruleset else []
        flags += [word for option in options or () for word in ("--option", option)]
        flags += ["--seats", str(seats)] * (seats != rules.usual_seats)
        flags += ["--packs", str(packs)] * (packs not in (None, 1)) + ["--no-sandbox"] * no_sandbox
        flags += ["--move-time", f"{move_time:g}"] * (move_time != MOVE_SECONDS)
        flags += ["--memory", str(memory)] * (memory != MEMORY_MIB)
        # So that a replay keeps the same files from the entrants.
        flags += ["--db", db] if db and "://" not in db else []
        flags += ["--key-file", str(key_file)] if key_file else []
        report = Report(plan, to, results, flags)
        result(report.json() if as_json else report.text())
        for line in report.asides(with_forfeits=as_json):
            note(line)
    if results.interrupted:
        who = "every pair" if seats == 2 else "everyone"
        note(f"interrupted: {who} had played {results.deals:,} of {plan.deals:,} deals")
        raise KeyboardInterrupt


def _rules(
    spec: str | None, options: list[str] | None, packs: int | None
) -> tuple[Ruleset, dict[str, OptionValue]]:
    """Return the ruleset, and the value of each of its options."""
    ruleset = load_ruleset(spec or CLASSIC)
    given = ({"packs": packs} if packs else {}) | parse_options(options or ())
    return ruleset, checked_options(ruleset.name, ruleset.options, given)


def _by_seat(bots: str | None, ruleset: Ruleset) -> list[str]:
    if bots is None:
        return [ruleset.clock_strategy] * ruleset.usual_seats
    specs, seats = [spec.strip() for spec in bots.split(",")], ruleset.seats
    if len(specs) not in seats:
        wanted = f"{seats[0]} to {seats[-1]}" if len(seats) > 1 else seats[0]
        raise BadInput(
            f"for {ruleset.title}, --bots takes {wanted} names with commas between them, "
            f"not {len(specs)}"
        )
    return specs
