"""The lobby's lists, as rows."""

from collections.abc import Collection, Iterable, Sequence
from typing import Final

from rich.text import Text

from highcard.protocol.players import PlayedGame, Profile, RatedPlayer, Results
from highcard.protocol.rulesets import RulesetSummary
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

_OUTCOMES: Final = {"win": "won", "tie": "tied", "loss": "lost"}


def rulesets(offered: Iterable[RulesetSummary], games: Sequence[Summary]) -> Listing:
    def row(ruleset: RulesetSummary) -> list[Text]:
        least, most = ruleset.min_seats, ruleset.max_seats
        tables = [game for game in games if game.ruleset == ruleset.name]
        waiting = sum(len(game.connected or ()) for game in tables if game.status == "waiting")
        playing = sum(game.status == "playing" for game in tables)
        return [
            Text(inert(ruleset.title), "bold"),
            Text(str(least) if least == most else f"{least} to {most}"),
            Text(str(waiting or ""), ink.GOLD),
            Text(str(playing or ""), ink.FAINT),
        ]

    columns = [("Game", 0), ("Players", 10), ("People waiting", 15), ("Being played", 13)]
    return Listing(columns, {ruleset.name: row(ruleset) for ruleset in offered})


def players(best: Sequence[RatedPlayer]) -> Listing:
    def row(rank: int, player: RatedPlayer) -> list[Text]:
        return [
            Text(str(rank), ink.GOLD),
            Text(inert(player.name), "bold"),
            Text(rating_of(player)),
            Text("{} to {}".format(*player.rating_interval), ink.FAINT),
            Text(record_of(player)),
        ]

    columns = [("#", 3), ("Player", 0), ("Rating", 7), ("Likely", 14), ("Won-tied-lost", 14)]
    return Listing(columns, {one.name: row(rank, one) for rank, one in enumerate(best, 1)})


def recent_games(profile: Profile) -> Listing:
    def row(game: PlayedGame) -> list[Text]:
        against = ", ".join(f"{other.name} {other.score}" for other in game.opponents)
        return [
            Text("resigned" if game.resigned else f"{_OUTCOMES[game.outcome]} with {game.score}"),
            Text(inert(against)),
            Text(str(game.rating or "")),
            Text(ago(game.ended_at), ink.FAINT),
        ]

    columns = [("Result", 14), ("Against", 0), ("Rating", 7), ("Ended", 10)]
    return Listing(columns, {game.id: row(game) for game in profile.recent})


def rating_of(player: RatedPlayer) -> str:
    return f"{player.rating}{'?' * player.provisional}"


def record_of(results: Results) -> str:
    return f"{results.wins}-{results.ties}-{results.games - results.wins - results.ties}"


def live_games(games: Sequence[Summary], ours: Collection[str]) -> Listing:
    def row(game: Summary) -> list[Text]:
        is_ours, scores = game.id in ours, game.scores or ()
        best = min if game.lowest_wins else max
        is_inviting = game.status == "waiting" and not is_deserted(game)
        return [
            Text(inert(game.title), ink.FAINT),
            Text("▸ " * is_ours + players_of(game), "bold" if is_ours else ""),
            Text(progress_of(game), ink.GOLD if is_inviting else ""),
            Text(f"best {best(scores)}" if len(scores) > 2 else " : ".join(map(str, scores))),
        ]

    columns = [("Game", 12), ("Players", 0), ("State", 23), ("Score", 9)]
    return Listing(columns, {game.id: row(game) for game in games})


def ended_games(games: Sequence[Summary]) -> Listing:
    result_width = 26

    def row(game: Summary) -> list[Text]:
        winner, how = result_of(game)
        return [
            Text(inert(game.title), ink.FAINT),
            Text.assemble(("imported: " * game.imported, ink.FAINT), players_of(game)),
            Text(shortened(winner, result_width - len(how)) + how),
            Text(ago(game.ended_at or game.created_at), ink.FAINT),
        ]

    columns = [("Game", 12), ("Players", 0), ("Result", result_width), ("Ended", 10)]
    return Listing(columns, {game.id: row(game) for game in games})


def tournaments(listed: Sequence[TournamentSummary]) -> Listing:
    def row(one: TournamentSummary) -> list[Text]:
        state = f"won by {', '.join(one.winners)}" if one.winners else tournament_progress(one)
        return [
            Text(inert(one.ruleset_title), ink.FAINT),
            Text(inert(one.title)),
            Text(one.format, ink.FAINT),
            Text(inert(state), ink.GOLD if one.status == "waiting" else ""),
        ]

    columns = [("Game", 12), ("Title", 0), ("Format", 11), ("State", 23)]
    return Listing(columns, {one.id: row(one) for one in listed})
