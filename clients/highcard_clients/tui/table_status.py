"""What a live table says above and beneath its board."""

from typing import Final

from rich.text import Text

from highcard.game.state import Game
from highcard_clients.phrases import countdown, may_fill, name_of, outcome, waiting_for, waits_alone
from highcard_clients.sdk import Seat, Table
from highcard_clients.tui import palette as ink

_HURRY_SECONDS: Final = 5


def clocks_of(table: Table[Game]) -> Text:
    parts = []
    if not table.online:
        parts.append(Text("offline", f"bold {ink.ALARM}"))
    elif table.presence and table.presence.watching:
        parts.append(Text(f"{table.presence.watching} watching", ink.FAINT))
    if (seconds := table.expires_in) is not None:
        parts.append(Text(f"closes in {countdown(seconds)}", ink.CHALK))
    if (seconds := table.seconds_left) is not None:
        colour = ink.ALARM if seconds <= _HURRY_SECONDS else ink.CHALK
        parts.append(Text(f" {countdown(seconds)} ", f"bold {ink.RAIL} on {colour}"))
    return Text("  ").join(parts)


def status_of(table: Table[Game], link: str, unsent: str | None) -> list[Text]:
    """`unsent` names what the player has done and the server has not confirmed."""
    game, presence = table.game, table.presence
    seat = table if isinstance(table, Seat) else None
    if game.ending:
        verdict = Text(outcome(game, seat.number if seat else None), f"bold {ink.GOLD}")
        if presence and presence.rematch:
            verdict.append(f" · A rematch is open: r {'accepts' if seat else 'watches it'}")
        return [verdict]
    if not table.online:
        hint = "Make your move now, and it is sent on return" if seat and seat.can_play else ""
        return [
            Text("The connection is lost; reconnecting...", f"bold {ink.ALARM}"),
            Text(f"Sending your {unsent} as soon as it is back" if unsent else hint, ink.GOLD),
        ]
    if game.status == "waiting":
        if presence and presence.reserved:
            return [Text(waiting_for(game)), Text("The seats are reserved", ink.FAINT)]
        lines = [Text(f"{waiting_for(game)}. Share this link:"), Text(link, ink.GOLD)]
        if seat and may_fill(seat):
            lines.append(Text("If nobody comes, b gives the free seats to bots", ink.FAINT))
        elif seat and waits_alone(seat):
            lines.append(Text("If nobody comes, b plays a bot instead", ink.FAINT))
        return lines
    if not seat:
        return [Text(), Text(link, ink.FAINT)]
    return [prompt_of(seat, unsent), timeouts_of(seat)]


def prompt_of(seat: Seat[Game], unsent: str | None) -> Text:
    game = seat.game
    if seat.number in game.resigned:
        return Text("You have resigned", ink.FAINT)
    if seat.my_turn and unsent:
        return Text(f"Sending your {unsent}...", ink.FAINT)
    if seat.my_turn:
        return Text("Your move", f"bold {ink.GOLD}")
    late = [name_of(game, other) for other in game.to_move()]
    return Text(f"Waiting for {', '.join(late)}", ink.FAINT)


def timeouts_of(seat: Seat[Game]) -> Text:
    missed = 0 if seat.number in seat.game.resigned else len(seat.game.timeouts[seat.number])
    if missed > 1:
        return Text(f"The clock made your last {missed} moves. Make one to come back", ink.ALARM)
    return Text("The clock made your last move" if missed else "", ink.ALARM)
