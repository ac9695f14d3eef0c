"""`log`."""

from collections.abc import (
    Sequence,
)
from typing import Annotated, NamedTuple

import typer

from highcard.errors import BadInput
from highcard.game.folding import folded, folded_query
from highcard.game.ruleset import Told
from highcard.rulesets.formats import EVENT_TYPES, account
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard.text.wording import one_line
from highcard_clients.cli.opening import Place, note_origin
from highcard_clients.cli.options import (
    Db,
    GameOrFile,
    Json,
    MaxBytes,
    Server,
)
from highcard_clients.cli.output import note, print_json_lines, result

app = typer.Typer()


class Filters(NamedTuple):
    """An event must match one value of each filter that has any."""

    turns: Sequence[int]
    seats: Sequence[str]
    types: Sequence[str]

    def admit(self, told: Told) -> bool:
        return (
            (not self.turns or told.turn in self.turns)
            and (not self.seats or any(_is_about(told, seat) for seat in self.seats))
            and (not self.types or told.event.type in self.types)
        )


@app.command()
def log(
    game: GameOrFile,
    turn: Annotated[
        list[int] | None,
        typer.Option(
            min=0, metavar="N", help="Only this turn's events; 0 is all before the first."
        ),
    ] = None,
    seat: Annotated[
        list[str] | None,
        typer.Option(metavar="N|NAME", help="Only this seat's events. Seats count from 0."),
    ] = None,
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="TYPE", help="Only events of a type, such as card_played."),
    ] = None,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Tell a game event by event. Each filter may be repeated."""
    filters = Filters(turn or [], seat or [], types or [])
    for name in filters.types:
        if name not in EVENT_TYPES:
            known = ", ".join(EVENT_TYPES)
            raise BadInput(f"there is no type of event {name!r}; the types are {known}")
    view = Place(db, server, max_bytes).view(game)
    note_origin(view)
    everything = list(account(view.events))
    for one in filters.seats:
        if not view.failure and not any(_is_about(told, one) for told in everything):
            raise BadInput(f"game {view.game_id} has no seat or player {one!r}; seats count from 0")
        if _is_number(one):
            _say_whose(int(one), everything)
    chosen = [pair for pair in zip(everything, view.lines, strict=False) if filters.admit(pair[0])]
    if as_json:
        print_json_lines(line for _, line in chosen)
    elif chosen:
        rows = [" SEQ  TIME (UTC)    TURN  EVENT", *(_row(told) for told, _ in chosen)]
        result("".join(f"{row}\n" for row in rows))
    view.raise_failure()
    if not chosen:
        note("No event matches.")
    if not view.has_ended:
        note(f"game {view.game_id} has not ended; this is what a spectator has seen so far")


def _is_about(told: Told, seat: str) -> bool:
    if told.seat is None:
        return False
    if _is_number(seat):
        return int(seat) == told.seat
    return folded_query(seat) == folded(told.name or "")


def _is_number(seat: str) -> bool:
    return seat.isascii() and seat.isdigit() and len(seat) <= 2


def _say_whose(seat: int, everything: Sequence[Told]) -> None:
    """A table shows its seats from 1, so someone may have meant the player before."""
    if names := dict.fromkeys(told.name for told in everything if told.seat == seat and told.name):
        whose = " and then ".join(f"{name}'s" for name in names)
        note(f"Seat {seat} is {whose}: a log counts seats from 0. --seat also takes a name.")


def _row(told: Told) -> str:
    time = one_line(told.event.at[11:23])
    return f"{told.event.seq:>4}  {time:<12}  {told.turn or '':>4}  {told.sentence}"
