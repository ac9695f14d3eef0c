"""The lobby's lists, as rows."""

from collections.abc import Collection, Sequence

from rich.text import Text

from highcard.protocol.summary import Summary
from highcard.text.wording import inert
from highcard.tournaments.view import TournamentSummary
from highcard_clients.phrases import (
    ago,
    is_deserted,
    players_of,
    progress_of,
    result_of,
    tournament_progress,
)
from highcard_clients.tui import palette as ink
from highcard_clients.tui.drawing import shortened
from highcard_clients.tui.list_view import Listing


def live_games(games: Sequence[Summary], ours: Collection[str]) -> Listing:
    def row(game: Summary) -> list[Text]:
        is_ours, scores = game.id in ours, game.scores or ()
        is_inviting = game.status == "waiting" and not is_deserted(game)
        return [
            Text(game.id[:8], ink.FAINT),
            Text("▸ " * is_ours + players_of(game), "bold" if is_ours else ""),
            Text(progress_of(game), ink.GOLD if is_inviting else ""),
            Text(f"best {max(scores)}" if len(scores) > 2 else " : ".join(map(str, scores))),
        ]

    columns = [("Game", 8), ("Players", 0), ("State", 23), ("Score", 11)]
    return Listing(columns, {game.id: row(game) for game in games})


def ended_games(games: Sequence[Summary]) -> Listing:
    result_width = 28

    def row(game: Summary) -> list[Text]:
        winner, how = result_of(game)
        return [
            Text(game.id[:8], ink.FAINT),
            Text.assemble(("imported: " * game.imported, ink.FAINT), players_of(game)),
            Text(shortened(winner, result_width - len(how)) + how),
            Text(ago(game.ended_at or game.created_at), ink.FAINT),
        ]

    columns = [("Game", 8), ("Players", 0), ("Result", result_width), ("Ended", 10)]
    return Listing(columns, {game.id: row(game) for game in games})


def tournaments(listed: Sequence[TournamentSummary]) -> Listing:
    def row(one: TournamentSummary) -> list[Text]:
        state = f"won by {', '.join(one.winners)}" if one.winners else tournament_progress(one)
        return [
            Text(one.id[:8], ink.FAINT),
            Text(inert(one.title)),
            Text(one.format, ink.FAINT),
            Text(inert(state), ink.GOLD if one.status == "waiting" else ""),
        ]

    columns = [("Id", 8), ("Title", 0), ("Format", 11), ("State", 23)]
    return Listing(columns, {one.id: row(one) for one in listed})
