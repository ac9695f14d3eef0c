"""What a live table says beneath its board."""

from rich.text import Text

from highcard_clients.phrases import name_of, outcome, waiting_for
from highcard_clients.sdk import Seat, Table
from highcard_clients.tui import palette as ink


def status_of(table: Table, link: str, *, is_checked: bool) -> tuple[Text, Text]:
    game = table.game
    viewer = table.number if isinstance(table, Seat) else None
    if game.ending:
        if table.presence and table.presence.rematch:
            hint = "A rematch is open: press r"
        else:
            hint = "✓ Passes its audit · " * is_checked + "← steps back with every hand face up"
        return Text(outcome(game, viewer), f"bold {ink.GOLD}"), Text(hint, ink.FAINT)
    if not table.online:
        return Text("The connection is lost; reconnecting...", f"bold {ink.ALARM}"), Text()
    if game.status == "waiting":
        return Text(f"{waiting_for(game)}. Share this link:"), Text(link, ink.GOLD)
    if not isinstance(table, Seat):
        return Text(), Text(link, ink.FAINT)
    return _prompt(table), _timeouts(table)


def _prompt(seat: Seat) -> Text:
    game = seat.game
    if seat.number in game.resigned:
        return Text("You have resigned", ink.FAINT)
    if seat.my_turn:
        return Text("Your move", f"bold {ink.GOLD}")
    late = [name_of(game, other) for other, play in enumerate(game.chosen) if play is None]
    return Text(f"Waiting for {', '.join(late)}", ink.FAINT)


def _timeouts(seat: Seat) -> Text:
    missed = 0 if seat.number in seat.game.resigned else len(seat.game.timeouts[seat.number])
    if missed > 1:
        return Text(f"The clock played your last {missed} cards. Play one to come back", ink.ALARM)
    return Text("The clock played your last card" if missed else "", ink.ALARM)
