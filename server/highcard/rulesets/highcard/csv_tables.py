"""Ended games as rows of a table: one for each seat, or one for each play."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from highcard.cards.card import BY_CODE
from highcard.game.events import GameFinished
from highcard.game.seat_proofs import proven_key
from highcard.game.state import GameLog
from highcard.rulesets.highcard.events import CardPlayed
from highcard.rulesets.highcard.state import classic
from highcard.rulesets.highcard.statistics.results import margin_of, result_of
from highcard.text.spreadsheet import Cell

Row = tuple[Cell, ...]


class Table(NamedTuple):
    headings: Row
    rows: Callable[[GameLog], Iterator[Row]]


def _seat_rows(log: GameLog) -> Iterator[Row]:
    game, created = classic(log.state), log.state.created
    for joined in filter(None, game.entrants):
        seat, finished = joined.seat, isinstance(game.ending, GameFinished)
        yield (
            _moment(game.at),
            game.id,
            seat,
            joined.name,
            joined.bot,
            _flag(not log.imported and proven_key(created, joined) is not None),
            result_of(game, seat),
            game.scores[seat] if game.players else None,
            margin_of(game, seat) if finished else None,
            _flag(seat in game.resigned),
            len(game.history),
            created.seats,
            created.packs,
            created.shuffle,
            created.seed,
            _flag(log.imported),
            _moment(created.at),
        )


def _play_rows(log: GameLog) -> Iterator[Row]:
    game, ended_at = classic(log.state), _moment(log.state.at)
    for play in (entry.event for entry in log.entries):
        if not isinstance(play, CardPlayed):
            continue
        # A game can end after some seats have played in a turn.
        turn = game.history[play.turn - 1] if play.turn <= len(game.history) else None
        won = turn and turn.winner == play.seat
        yield (
            ended_at,
            game.id,
            play.turn,
            play.seat,
            game.players[play.seat].name,
            play.by,
            play.slot,
            play.card,
            BY_CODE[play.card or ""].points,
            ("win" if won else "tie" if turn.winner is None else "loss") if turn else None,
            sum(card.points for card in turn.cards) if turn and won else 0,
            _moment(play.at),
        )


def _moment(at: str) -> str:
    """The one spelling that spreadsheets and databases alike read as a time."""
    return f"{at[:10]} {at[11:19]}"


def _flag(value: bool) -> str:
    return "true" if value else "false"


_SEAT_HEADINGS: Final = (
    "ended_at game seat name bot verified result score margin resigned turns seats packs shuffle "
    "seed imported created_at"
)
_PLAY_HEADINGS: Final = (
    "ended_at game turn seat name played_by slot card points result scored played_at"
)

TABLES: Final = {
    "games.csv": Table(tuple(_SEAT_HEADINGS.split()), _seat_rows),
    "plays.csv": Table(tuple(_PLAY_HEADINGS.split()), _play_rows),
}
