"""What a live table says above and beneath its board."""

from typing import Final

from rich.text import Text

from highcard.text.wording import counted
from highcard_clients.phrases import countdown, name_of, outcome, waiting_for
from highcard_clients.sdk import Seat, Table
from highcard_clients.tui import palette as ink

_HURRY_SECONDS: Final = 5


def progress_of(table: Table) -> str:
    game = table.game
    if not game.players:
        return f"{counted(game.created.seats, 'seat')} · {counted(game.created.packs, 'pack')}"
    if game.ending:
        return f"Ended after {counted(len(game.history), 'turn')}"
    return f"Turn {game.turn} of {game.turns} · {counted(game.deck.top_card, 'card')} left"


def clocks_of(table: Table) -> Text:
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


def status_of(table: Table, link: str, unsent: str | None) -> list[Text]:
    """`unsent` names what the player has done and the server has not confirmed."""
    game, presence = table.game, table.presence
    seat = table if isinstance(table, Seat) else None
    if game.ending:
        verdict = Text(outcome(game, seat.number if seat else None), f"bold {ink.GOLD}")
        if presence and presence.rematch:
            verdict.append(f" · A rematch is open: r {'accepts' if seat else 'watches it'}")
        return [verdict]
    if not table.online:
        hint = "Play a card now, and it is sent on return" if seat and seat.can_play else ""
        return [
            Text("The connection is lost; reconnecting...", f"bold {ink.ALARM}"),
            Text(f"Sending your {unsent} as soon as it is back" if unsent else hint, ink.GOLD),
        ]
    if game.status == "waiting":
        if presence and presence.reserved:
            return [Text(waiting_for(game)), Text("The seats are reserved", ink.FAINT)]
        return [Text(f"{waiting_for(game)}. Share this link:"), Text(link, ink.GOLD)]
    if not seat:
        return [Text(), Text(link, ink.FAINT)]
    return [_prompt(seat, unsent), _timeouts(seat)]


def _prompt(seat: Seat, unsent: str | None) -> Text:
    game = seat.game
    if seat.number in game.resigned:
        return Text("You have resigned", ink.FAINT)
    if seat.my_turn and unsent:
        return Text(f"Sending your {unsent}...", ink.FAINT)
    if seat.my_turn:
        return Text("Your move", f"bold {ink.GOLD}")
    late = [name_of(game, other) for other, play in enumerate(game.chosen) if play is None]
    return Text(f"Waiting for {', '.join(late)}", ink.FAINT)


def _timeouts(seat: Seat) -> Text:
    missed = 0 if seat.number in seat.game.resigned else len(seat.game.timeouts[seat.number])
    if missed > 1:
        return Text(f"The clock played your last {missed} cards. Play one to come back", ink.ALARM)
    return Text("The clock played your last card" if missed else "", ink.ALARM)
