"""The commands that play by themselves: run, deck and deal."""

from pathlib import Path
from typing import Annotated, Final

import typer

from highcard.cards.shuffles import ShuffleName
from highcard.errors import BadInput
from highcard.game.commands import Settings
from highcard.game.limits import MAX_PACE_SECONDS, MAX_PACKS, MAX_SEATS, MIN_SEATS
from highcard.rulesets.highcard.events import Dealing
from highcard.rulesets.highcard.game_file import MAX_GAME_FILE_BYTES, parse_seed
from highcard_clients.cli import running
from highcard_clients.cli.options import (
    Db,
    KeyFile,
    Server,
    database_of,
    server_instead_of_database,
)

app = typer.Typer()

_PACKS: Final = "How many packs of 52 cards."
Packs = Annotated[int, typer.Option(min=1, max=MAX_PACKS, metavar="P", help=_PACKS)]
Seed = Annotated[
    int | None,
    typer.Option(parser=parse_seed, metavar="N", help="1 to 4294967295. Makes the run repeatable."),
]
GameShuffle = Annotated[
    ShuffleName | None, typer.Option(help="[default: gcc with a seed, otherwise fair]")
]
DealerShuffle = Annotated[
    ShuffleName | None, typer.Option(help="[default: msvc with a seed, otherwise fair]")
]


@app.command()
def run(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="Two names and a seed. [default: cardgame.txt]"),
    ] = None,
    players: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="2 to 10 names, instead of a file.")
    ] = None,
    seed: Seed = None,
    packs: Packs = 1,
    shuffle: GameShuffle = None,
    db: Db = None,
    server: Server = None,
    pace: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=MAX_PACE_SECONDS,
            metavar="SECONDS",
            help="The time a turn takes on a server. [default: 1 on a terminal, otherwise 0]",
        ),
    ] = None,
    key_file: KeyFile = None,
    max_file_bytes: Annotated[
        int, typer.Option(min=1, max=2**30, metavar="N", help="The largest FILE to read.")
    ] = MAX_GAME_FILE_BYTES,
) -> None:
    """Play cardgame.txt, store the game and print its transcript."""
    if players is None:
        names, file_seed = running.read_game_file(file or Path("cardgame.txt"), max_file_bytes)
        seed = seed or file_seed
    elif file is None:
        names = by_seat(players, "--players")
    else:
        raise BadInput("give a file or --players, not both")
    settings = Settings(
        seats=len(names),
        bots=len(names),
        options={"packs": packs},
        seed=seed,
        shuffle=_shuffle(shuffle, seed, "gcc"),
    )
    if address := server_instead_of_database(db, server):
        from highcard_clients.cli.running_remotely import run_on_server

        run_on_server(address, settings, names, pace)
    elif pace is None:
        running.run_here(settings, names, database_of(db), key_file)
    else:
        raise BadInput("--pace is for a game on a server; give --server too")


@app.command()
def deck(
    packs: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_PACKS, metavar="P", help=f"{_PACKS} [default: 2, and then 1]"),
    ] = None,
    seed: Seed = None,
    shuffle: DealerShuffle = None,
    db: Db = None,
    key_file: KeyFile = None,
) -> None:
    """Deal a deck out, unshuffled and then shuffled."""
    settings = Dealing(
        kind="deck",
        seats=1,
        options={"packs": packs or 2},
        repeat_packs=None if packs else 1,
        seed=seed,
        shuffle=_shuffle(shuffle, seed, "msvc"),
    )
    running.deal_here(settings, database_of(db), key_file)


@app.command()
def deal(
    hands: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_SEATS, metavar="H", help="How many hands. [default: ask]"),
    ] = None,
    packs: Packs = 1,
    seed: Seed = None,
    shuffle: DealerShuffle = None,
    db: Db = None,
    key_file: KeyFile = None,
) -> None:
    """Deal a deck to 1 to 10 hands, unshuffled and then shuffled."""
    method = _shuffle(shuffle, seed, "msvc")
    seats = hands or running.ask_for_hands()
    settings = Dealing(
        kind="deal", seats=seats, options={"packs": packs}, seed=seed, shuffle=method
    )
    running.deal_here(settings, database_of(db), key_file)


def by_seat(text: str, flag: str) -> list[str]:
    values = [value.strip() for value in text.split(",")]
    if not MIN_SEATS <= len(values) <= MAX_SEATS:
        raise BadInput(
            f"{flag} takes {MIN_SEATS} to {MAX_SEATS} names with commas between them, "
            f"not {len(values)}"
        )
    return values


def _shuffle(chosen: ShuffleName | None, seed: int | None, seeded: ShuffleName) -> ShuffleName:
    if seed:
        return chosen or seeded
    if chosen not in (None, "fair"):
        raise BadInput(f"the {chosen} shuffle needs a seed; give --seed too")
    return "fair"
