"""Who won, by how much, and when."""

from collections import Counter
from itertools import accumulate

from msgspec import Struct

from highcard.game.events import GameFinished
from highcard.game.folding import folded
from highcard.game.results import margin_of, result_of
from highcard.game.state import Game


class PlayerResults(Struct):
    name: str
    games: int
    wins: int
    ties: int
    losses: int
    # These two are null over several rulesets, whose points cannot be added up.
    mean_score: float | None
    # Over the best of the other seats, so it is negative in a game that was lost on points.
    mean_margin: float | None
    mean_place: float


class Band(Struct):
    least: int
    most: int
    games: int


class Margins(Struct):
    """The gap between the two best scores, in games that nobody resigned."""

    games: int
    mean: float
    median: int
    largest: int
    bands: list[Band]


class Results:
    def __init__(self) -> None:
        self.finished = self.aborted = 0
        self.days: Counter[str] = Counter()
        self.rulesets: Counter[str] = Counter()
        self._names: dict[str, str] = {}
        self._totals: dict[str, Counter[str]] = {}
        self._margins: Counter[int] = Counter()

    def add(self, game: Game) -> None:
        """Count an ended game of kind `game`."""
        self.days[game.at[:10]] += 1
        self.rulesets[game.created.ruleset] += 1
        if not isinstance(game.ending, GameFinished):
            self.aborted += 1
            return
        self.finished += 1
        scores, places = game.scores, game.places
        for seat, player in enumerate(filter(None, game.entrants)):
            key = folded(player.name)
            self._names.setdefault(key, player.name)
            totals = self._totals.setdefault(key, Counter())
            totals[result_of(game, seat)] += 1
            totals["score"] += scores[seat]
            totals["place"] += places[seat]
            totals["margin"] += margin_of(game, seat)
        if not game.resigned:
            self._margins[max(margin_of(game, seat) for seat in range(len(scores)))] += 1

    def players(self) -> list[PlayerResults]:
        """Those with the most games first."""
        found = []
        for key, totals in self._totals.items():
            wins, ties, losses = totals["win"], totals["tie"], totals["loss"]
            games = wins + ties + losses
            score, margin, place = (
                round(totals[name] / games, 2) for name in ("score", "margin", "place")
            )
            points: tuple[float | None, float | None] = score, margin
            if len(self.rulesets) > 1:
                points = None, None
            found.append(PlayerResults(self._names[key], games, wins, ties, losses, *points, place))
        return sorted(found, key=lambda player: (-player.games, -player.wins, player.name))

    def margins(self) -> Margins | None:
        counts, games = self._margins, self._margins.total()
        if not games or len(self.rulesets) > 1:
            return None
        gaps = sorted(counts)
        so_far = accumulate(counts[gap] for gap in gaps)
        median = next(gap for gap, seen in zip(gaps, so_far, strict=True) if 2 * seen >= games)
        mean = round(sum(gap * count for gap, count in counts.items()) / games, 2)
        width = 10 * (gaps[-1] // 120 + 1)
        by_band: Counter[int] = Counter()
        for gap, count in counts.items():
            by_band[gap // width] += count
        bands = [
            Band(least, least + width - 1, by_band[least // width])
            for least in range(0, gaps[-1] + 1, width)
        ]
        return Margins(games, mean, median, gaps[-1], bands)
