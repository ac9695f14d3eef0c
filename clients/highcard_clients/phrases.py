"""Words that the plain commands and the full-screen app share. None of them steers a terminal."""

import time
from math import ceil
from typing import Final

from highcard.game.commands import CLASSIC
from highcard.game.events import GameAborted
from highcard.game.state import Game
from highcard.protocol.summary import Summary
from highcard.system.clock import epoch_seconds_of
from highcard.text.wording import counted, inert
from highcard.tournaments.view import TournamentSummary
from highcard_clients.sdk import Entry, Seat

NO_WINNER: Final = "nobody wins, since all have left or never played"
RULES_UNCHECKED: Final = "The rules were not checked: that takes --ruleset with the game's file"


def sentence(message: str) -> str:
    return inert(message[:1].upper() + message[1:])


def name_of(game: Game, seat: int) -> str:
    entrant = game.entrants[seat]
    return inert(entrant.name) if entrant else ""


def waiting_for(game: Game) -> str:
    return f"Waiting for {counted(game.entrants.count(None), 'more player')}"


def may_fill(seat: Seat[Game]) -> bool:
    """Whether this player is the host of a waiting table, whose free seats bots may take."""
    game, presence = seat.game, seat.presence
    people = [entrant for entrant in game.entrants if entrant and not entrant.bot]
    host = min(people, key=lambda entrant: entrant.seq, default=None)
    is_open = game.status == "waiting" and not (presence and presence.reserved)
    return game.CAN_BE_FILLED and is_open and host is not None and host.seat == seat.number


def waits_alone(seat: Seat[Game]) -> bool:
    """Whether nobody else would miss this player, if they left to play a bot instead."""
    game, presence = seat.game, seat.presence
    is_open = game.status == "waiting" and not (presence and presence.reserved)
    return is_open and sum(bool(one and not one.bot) for one in game.entrants) == 1


def outcome(game: Game, viewer: int | None = None) -> str:
    ending = game.ending
    assert ending is not None
    if isinstance(ending, GameAborted):
        return f"Aborted: {inert(ending.reason)}"
    if not ending.winners:
        return "Dealt"
    first, score = ending.winners[0], ending.scores[ending.winners[0]]
    if len(ending.winners) > 1:
        return f"A tie at {score}: {', '.join(name_of(game, seat) for seat in ending.winners)}"
    wins = "You win" if first == viewer else f"{name_of(game, first)} wins"
    if len(game.resigned) == game.created.seats - 1:
        return f"{wins} by resignation"
    return f"{wins} with {counted(score, 'point')}"


def players_of(summary: Summary) -> str:
    if summary.kind != "game":
        return f"(a recorded {summary.kind})"
    names = (player.name + " ✓" * player.verified for player in summary.players)
    return inert(", ".join(names)) or "nobody yet"


def is_deserted(summary: Summary) -> bool:
    """Whether people have sat down at a waiting table, and none of them is connected now."""
    return summary.connected == [] and any(not player.bot for player in summary.players)


def progress_of(summary: Summary) -> str:
    if summary.status == "waiting":
        free = f"{counted(summary.seats - len(summary.players), 'seat')} free"
        return f"{free}, host away" if is_deserted(summary) else free
    if summary.status == "playing" and summary.turns_played is not None:
        return f"turn {summary.turns_played + 1}" + f" of {summary.turns}" * bool(summary.turns)
    return summary.status


def result_of(summary: Summary) -> tuple[str, str]:
    """Return who won an ended game, which may have to be cut short, and how."""
    scores, winners = summary.scores or (), summary.winners
    if not (winners and scores):
        return "", "aborted" if summary.status == "aborted" else "dealt"
    if len(winners) > 1:
        return "", f"a tie at {scores[winners[0]]}"
    winner = inert(next(one.name for one in summary.players if one.seat == winners[0]))
    if sum(player.resigned for player in summary.players) == summary.seats - 1:
        return winner, " won by resignation"
    if summary.seats == 2:
        return winner, f" won {scores[winners[0]]} : {scores[1 - winners[0]]}"
    return winner, f" won with {scores[winners[0]]}"


def tournament_progress(summary: TournamentSummary) -> str:
    if summary.status == "waiting":
        return f"open, {counted(summary.entrants, 'entrant')}"
    if summary.status == "playing":
        return f"round {summary.round} of {summary.planned_rounds}"
    return "cancelled" if summary.status == "aborted" else summary.status


def tournament_outcome(summary: TournamentSummary) -> str:
    if not summary.winners:
        return inert(f"The tournament is over: {summary.reason or NO_WINNER}")
    wins = "share" if len(summary.winners) > 1 else "wins"
    return inert(f"{', '.join(summary.winners)} {wins} the tournament{won_on(summary)}")


def tie_break(summary: TournamentSummary) -> str:
    return "play" if summary.ruleset == CLASSIC else "margin"


def won_on(summary: TournamentSummary) -> str:
    """Return the words to add if points alone did not decide it."""
    is_tie_break = summary.won_on == "play"
    return f", level on points but ahead on {tie_break(summary)}" if is_tie_break else ""


def is_still_in(entry: Entry) -> bool:
    return bool(entry.standing and not entry.standing.withdrawn and not entry.view.ended_at)


def halves(points: float) -> str:
    return f"{int(points) or ''}½" if points % 1 else str(int(points))


def ago(at: str) -> str:
    minutes = int(time.time() - epoch_seconds_of(at)) // 60
    if minutes < 60:
        return f"{minutes} min ago" if minutes > 0 else "just now"
    return f"{minutes // 60} h ago" if minutes < 24 * 60 else at[:10]


def countdown(seconds: float) -> str:
    minutes, rest = divmod(ceil(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60} h {minutes % 60:02} min"


def provenance(signer: str) -> str:
    # With the key, this fits a line of 80 columns.
    return f"Imported, key {inert(signer)}"
