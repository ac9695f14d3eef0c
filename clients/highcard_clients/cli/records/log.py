"""The work of `log`."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from highcard.errors import BadInput
from highcard.game.folding import folded, folded_query
from highcard.rulesets.highcard.events import TYPE_NAMES
from highcard.rulesets.highcard.narrative import Told, account
from highcard.text.wording import one_line
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.records.places import Place


class Filters(NamedTuple):
    """An event must match one value of each filter that has any."""

    turns: Sequence[int]
    seats: Sequence[str]
    types: Sequence[str]

    def admit(self, told: Told) -> bool:
        return (
            (not self.turns or told.turn in self.turns)
            and (not self.seats or any(_is_about(told, seat) for seat in self.seats))
            and (not self.types or TYPE_NAMES[type(told.event)] in self.types)
        )


def tell(place: Place, game: str, filters: Filters, *, as_json: bool) -> None:
    for name in filters.types:
        if name not in TYPE_NAMES.values():
            known = ", ".join(TYPE_NAMES.values())
            raise BadInput(f"there is no type of event {name!r}; the types are {known}")
    view = asyncio.run(place.view(game))
    view.note_origin()
    everything = list(account(view.events))
    for seat in filters.seats:
        if not view.failure and not any(_is_about(told, seat) for told in everything):
            raise BadInput(
                f"game {view.game_id} has no seat or player {seat!r}; seats count from 0"
            )
        if _is_number(seat):
            _say_whose(int(seat), everything)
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
