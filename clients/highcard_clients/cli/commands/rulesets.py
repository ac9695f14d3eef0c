"""`ruleset`."""

import asyncio
import textwrap
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Annotated

import msgspec
import typer

from highcard.engine.ruleset import RULESET_NAME
from highcard.errors import BadInput, HighcardError
from highcard.game.commands import ANY
from highcard.game.options import parse_options
from highcard.protocol.rulesets import RulesetSummary, summarize_ruleset
from highcard.rulesets.formats import transcript
from highcard.services.ruleset_testing import Trial, try_ruleset
from highcard.system.ruleset_files import is_ruleset_file, load_catalog, load_ruleset
from highcard.system.shell import command_line
from highcard.text.wording import counted, inert, one_line
from highcard_clients.cli.columns import columns
from highcard_clients.cli.options import Json, Options, Server, server_of
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.progress import ProgressBar
from highcard_clients.sdk import Client

app = typer.Typer()

ruleset_app = typer.Typer(help="List the games, and write one of your own.", no_args_is_help=True)
app.add_typer(ruleset_app, name="ruleset")

NameOrFile = Annotated[str, typer.Argument(metavar="NAME|FILE.py")]


@ruleset_app.command("list")
def list_(server: Server = None, as_json: Json = False) -> None:
    """Print what can be played here, or on a server."""
    rulesets = _summaries(server)
    if as_json:
        print_json_lines(map(msgspec.json.encode, rulesets))
        return
    rows = [(one.name, one.title, _seats(one), ", ".join(one.strategies)) for one in rulesets]
    lines = columns([("NAME", "TITLE", "SEATS", "BOTS"), *rows], "<<<<")
    result("".join(f"{one_line(line)}\n" for line in lines))


@ruleset_app.command()
def show(name: NameOrFile, server: Server = None, as_json: Json = False) -> None:
    """Print a game's rules and options."""
    if is_ruleset_file(name):
        ruleset = summarize_ruleset(load_ruleset(name))
    else:
        known = {one.name: one for one in _summaries(server)}
        if name not in known:
            raise BadInput(f"there is no ruleset {name!r}; the rulesets are {', '.join(known)}")
        ruleset = known[name]
    if as_json:
        print_json_lines([msgspec.json.encode(ruleset)])
    else:
        result(inert("\n\n".join(_described(ruleset))) + "\n")


@ruleset_app.command()
def new(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Write NAME.py, a small game that works, for you to change."""
    name = name.removesuffix(".py")
    if not RULESET_NAME.fullmatch(name):
        raise BadInput(f"a name is one lower-case word, such as go-fish, and not {name!r}")
    if name in (ANY, *(ruleset.name for ruleset in load_catalog())):
        raise BadInput(f"the name {name} is taken")
    template = Template(files(__package__).joinpath("new_ruleset.txt").read_text("utf-8"))
    title = name.replace("-", " ").replace("_", " ").title()
    try:
        with Path(f"{name}.py").open("x", encoding="utf-8") as file:
            file.write(template.substitute(name=name, title=title))
    except FileExistsError:
        raise BadInput(f"{name}.py exists, and is left as it is") from None
    note(f"Wrote {name}.py. Change it, and then:")
    note(f"  highcard ruleset test {name}.py       # finds mistakes")
    note(f"  highcard play --ruleset {name}.py     # plays it against bots")
    note(f"  highcard serve --ruleset {name}.py    # lets anyone play it")


@ruleset_app.command()
def test(
    name: NameOrFile,
    games: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="[default: 20 for each table size]")
    ] = None,
    seed: Annotated[int, typer.Option(min=1, metavar="N", help="The first game's seed.")] = 1,
    options: Options = None,
    show_games: Annotated[
        bool, typer.Option("--transcript", help="Print each game, with nothing hidden.")
    ] = False,
) -> None:
    """Play random games at every table size, and report the first mistake in the rules."""
    ruleset, catalog = load_ruleset(name), load_catalog([name] if is_ruleset_file(name) else [])
    games, moves = games or 20 * len(ruleset.seats), list[int]()
    with ProgressBar() as bar:
        seeds = range(seed, seed + games)
        for trial in try_ruleset(ruleset, catalog, parse_options(options or ()), seeds):
            moves.append(trial.moves)
            bar("Playing", len(moves), games)
            if show_games:
                result(inert(transcript(trial.events)))
            if trial.fault:
                raise HighcardError(_failure(trial, name, options or []))
    sizes = sorted({ruleset.seats[(seed - 1) % len(ruleset.seats)] for seed in seeds})
    seats = sizes[0] if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]}"
    lengths = f"{min(moves):,} to {max(moves):,}" if min(moves) < max(moves) else f"{moves[0]:,}"
    result(f"No mistake in {counted(games, 'game')} of {lengths} moves, with {seats} seats.\n")


def _failure(trial: Trial, name: str, options: list[str]) -> str:
    chosen = "".join(f", {key}={str(value).lower()}" for key, value in trial.options.items())
    again = ["--seed", str(trial.seed), "--games", "1", "--transcript"]
    again += [word for option in options for word in ("--option", option)]
    return (
        f"{one_line(trial.fault or '')}\n"
        f"That was in the game with seed {trial.seed} ({trial.seats} seats{chosen}). To see it:\n"
        f"  {command_line('highcard', 'ruleset', 'test', name, *again)}"
    )


def _summaries(server: str | None) -> list[RulesetSummary]:
    async def ask(address: str) -> list[RulesetSummary]:
        async with Client(address) as client:
            return await client.rulesets()

    if address := server_of(server):
        return asyncio.run(ask(address))
    return [summarize_ruleset(ruleset) for ruleset in load_catalog()]


def _seats(ruleset: RulesetSummary) -> str:
    least, most = ruleset.min_seats, ruleset.max_seats
    return str(least) if least == most else f"{least} to {most}"


def _described(ruleset: RulesetSummary) -> Iterator[str]:
    yield f"{ruleset.title} ({ruleset.name}), for {_seats(ruleset)} players"
    yield from (textwrap.fill(paragraph, 80) for paragraph in ruleset.text.split("\n\n"))
    if ruleset.options:
        yield "Options, with their defaults (--option KEY=VALUE):" + "".join(
            f"\n  {name}={str(option.default).lower()}  ({option.as_option().values})"
            f"\n      {option.help}"
            for name, option in ruleset.options.items()
        )
    yield f"Bots: {', '.join(ruleset.strategies)}"
