"""Words that the plain commands and the full-screen app share. None of them steers a terminal."""

from highcard.protocol.summary import Summary
from highcard.record.wording import counted, inert
from highcard.rules.events import GameAborted
from highcard.rules.state import Game


def name_of(game: Game, seat: int) -> str:
    entrant = game.entrants[seat]
    return inert(entrant.name) if entrant else ""


def waiting_for(game: Game) -> str:
    return f"Waiting for {counted(game.entrants.count(None), 'more player')}"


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
    return inert(", ".join(player.name for player in summary.players)) or "nobody yet"


def progress_of(summary: Summary) -> str:
    if summary.status == "waiting":
        return f"{counted(summary.seats - len(summary.players), 'seat')} free"
    if summary.status == "playing" and summary.turns_played is not None:
        return f"turn {summary.turns_played + 1} of {summary.turns}"
    return "imported" if summary.imported else summary.status


def provenance(signer: str) -> str:
    # With the key, this fits a line of 80 columns.
    return f"Imported, key {inert(signer)}"
