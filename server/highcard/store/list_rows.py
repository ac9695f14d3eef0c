"""The rows that lists and searches read, as they follow from a game or a tournament."""

from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple

from highcard.game.folding import folded
from highcard.game.state import GameLog
from highcard.protocol.summary import summarize
from highcard.streams.chain import canonical
from highcard.tournaments import view
from highcard.tournaments.state import Tournament

NAME: Final = "lists"
# Raise it whenever these rows change, a summary's fields too, and every database rebuilds them.
VERSION: Final = 2

# One stream's rows, by the name of their table.
Derived = Mapping[str, Sequence[tuple[Any, ...]]]


class GameRow(NamedTuple):
    game: str
    ruleset: str
    status: str
    unlisted: bool
    created_at: str
    ended_at: str | None
    summary: str

    def of_player(self, folded_name: str) -> tuple[Any, ...]:
        return self.game, folded_name, *self[1:-1]


def derive(log: GameLog) -> Derived:
    """Return the rows that a game should have."""
    summary = summarize(log)
    times, text = (summary.created_at, summary.ended_at), canonical(summary).decode()
    row = GameRow(summary.id, summary.ruleset, summary.status, summary.unlisted, *times, text)
    names = sorted({folded(seat.name) for seat in summary.players})
    return {"games": [row], "player_games": [row.of_player(name) for name in names]}


def derive_tournament(tournament: Tournament) -> Derived:
    summary = view.summarize(tournament)
    row = summary.id, tournament.seq, summary.ruleset, summary.status, summary.unlisted
    games = sorted(games_of(tournament)) if tournament.ending else []
    return {
        "tournaments": [(*row, summary.created_at, canonical(summary).decode())],
        "tournament_games": [(tournament.id, game_id) for game_id in games],
    }


def games_of(tournament: Tournament) -> set[str]:
    paired = {one.game for played in tournament.rounds for one in played.pairings if one.game}
    return paired | tournament.replaced.keys()
