"""Testing the `fair` decks of many games for bias.

An audit shows that a deck follows from its secret. It cannot show that the server did not try
secrets until it liked the deck, and that leaves traces only over many games.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import NormalDist, fmean, pvariance
from typing import Final, Literal

from msgspec import Struct

from highcard.cards.card import BY_CODE, FACES
from highcard.cards.shuffles import mix
from highcard.engine.cards import CARDS
from highcard.game.state import Game
from highcard.rulesets.highcard.state import ClassicGame

FEWEST_DECKS: Final = 100
# How often fair decks may be called biased, over all the tests together.
FALSE_ALARMS: Final = 0.001

_PACK: Final = len(BY_CODE)
_POINTS: Final = {code: card.points for code, card in BY_CODE.items()}
_MEAN_POINTS: Final = fmean(_POINTS.values())
_POINTS_VARIANCE: Final = pvariance(_POINTS.values())
# In a fresh deck, from the top, each card of a suit but the ace lies on the next lower one.
_FRESH_NEIGHBOURS: Final = frozenset(
    (f"{upper}{suit}", f"{lower}{suit}") for lower, upper in pairwise(FACES) for suit in "CDHS"
)
# Below this, a sum is too far from a normal curve for its tail to be trusted.
_FEWEST_TERMS: Final = 30
_SEED_SLOTS: Final = 2**24


class Test(Struct):
    name: str
    # At most this often would fair decks show something as unusual.
    p: float
    finding: str


class Bias(Struct):
    decks: int
    verdict: Literal["fair", "biased", "too_few"]
    tests: list[Test]


class _Excess:
    """A sum of independent terms, each less its mean."""

    def __init__(self) -> None:
        self.terms, self.total, self._variance = 0, 0.0, 0.0

    def add(self, excess: float, variance: float) -> None:
        self.terms += 1
        self.total += excess
        self._variance += variance

    @property
    def p(self) -> float:
        return math.erfc(abs(self.total) / math.sqrt(2 * self._variance))


class ShuffleTally:
    def __init__(self) -> None:
        self._decks = 0
        # By number of packs: how often each card lay at each position.
        self._places: defaultdict[int, Counter[tuple[int, str]]] = defaultdict(Counter)
        self._by_seat: defaultdict[str, _Excess] = defaultdict(_Excess)
        self._by_player: defaultdict[str, _Excess] = defaultdict(_Excess)
        self._neighbours = _Excess()
        # For piles that are not whole packs. By position: how high its card stood in its pile.
        self._ranks: defaultdict[int, _Excess] = defaultdict(_Excess)
        self._seeds_seen = bytearray(_SEED_SLOTS // 8)

    def add(self, game: Game, *decks: Sequence[str]) -> None:
        """Count a game's shuffled decks, each top first, if its shuffle is `fair`."""
        created, decks = game.created, tuple(cards for cards in decks if len(set(cards)) > 1)
        if not decks or created.shuffle != "fair" or self._is_repeat(created.seed):
            return
        for cards in decks:
            self._decks += 1
            if Counter(cards) == dict.fromkeys(BY_CODE, len(cards) // _PACK):
                self._add_packs(cards)
            else:
                self._add_pile(cards)
            # Other rules may look at a card before they say who gets it.
            if isinstance(game, ClassicGame):
                self._add_deal(game, cards)

    def _add_pile(self, cards: Sequence[str]) -> None:
        in_order = sorted(set(cards), key=lambda code: (CARDS[code].rank, code))
        heights = {code: place / len(in_order) for place, code in enumerate(in_order)}
        found = [heights[code] for code in cards]
        mean = fmean(found)
        variance = fmean((height - mean) ** 2 for height in found)
        for position, height in enumerate(found[:_PACK]):
            self._ranks[position].add(height - mean, variance)

    def _add_packs(self, cards: Sequence[str]) -> None:
        self._places[len(cards) // _PACK].update(enumerate(cards))
        if len(cards) == _PACK:
            share = len(_FRESH_NEIGHBOURS) / _PACK
            found = sum(pair in _FRESH_NEIGHBOURS for pair in pairwise(cards))
            # The count is close to Poisson's, with a variance just under its mean.
            self._neighbours.add(found - share, share)

    def _add_deal(self, game: ClassicGame, cards: Sequence[str]) -> None:
        names, size = [player.name for player in game.players], len(cards)
        for seat, name in enumerate(names):
            # Whatever is played, the cards go round the table in order.
            own = cards[seat :: len(names)]
            excess = sum(map(_POINTS.__getitem__, own)) - len(own) * _MEAN_POINTS
            variance = len(own) * _POINTS_VARIANCE * (size - len(own)) / (size - 1)
            self._by_seat[f"seat {seat}"].add(excess, variance)
            if names.count(name) == 1:
                self._by_player[name].add(excess, variance)

    def bias(self) -> Bias:
        if self._decks < FEWEST_DECKS:
            return Bias(self._decks, "too_few", [])
        tests = [
            *self._test_positions(),
            *self._test_spread(),
            *_test_points("seats", self._by_seat),
            *_test_points("players", self._by_player),
            *self._test_neighbours(),
            *self._test_ranks(),
        ]
        biased = any(is_alarming(test, tests) for test in tests)
        return Bias(self._decks, "biased" if biased else "fair" if tests else "too_few", tests)

    def _is_repeat(self, seed: int | None) -> bool:
        """A seed gives the same deck again. Two that share a slot only cost the sample one."""
        if seed is None:
            return False
        index, bit = divmod(int.from_bytes(mix(str(seed))) % _SEED_SLOTS, 8)
        seen = self._seeds_seen[index] >> bit & 1
        self._seeds_seen[index] |= 1 << bit
        return bool(seen)

    def _test_positions(self) -> Iterator[Test]:
        """Does some card, or some face, come too often or too seldom at some position?"""
        if not self._places:
            return
        cards = sum(self._places.values(), Counter[tuple[int, str]]())
        cells = []
        for position in range(_PACK * max(self._places)):
            decks = sum(cards[position, code] for code in BY_CODE)
            groups = [(code, [code]) for code in BY_CODE]
            groups += [(f"face {face}", [face + suit for suit in "CDHS"]) for face in FACES]
            for name, codes in groups:
                found, share = sum(cards[position, code] for code in codes), len(codes) / _PACK
                cells.append(
                    (_binomial_tail(found, decks, share), position, name, found, decks * share)
                )
        p, position, name, found, expected = min(cells)
        finding = (
            f"{name} lay at position {position + 1} in {found:,} decks, against {expected:,.1f}"
        )
        yield Test("positions", min(1.0, p * len(cells)), finding)

    def _test_spread(self) -> Iterator[Test]:
        """Pearson's test of all cards by all positions, which sees a small bias in many places."""
        places = self._places.get(1, Counter())
        expected = places.total() / _PACK**2
        if expected * _PACK < FEWEST_DECKS:
            return
        squares = sum(count**2 for count in places.values()) / expected - places.total()
        # Each deck fills every row and column once, which makes the plain sum too large by this.
        statistic, freedom = squares * (_PACK - 1) / _PACK, (_PACK - 1) ** 2
        # Wilson and Hilferty's approximation.
        variance = 2 / (9 * freedom)
        curve = NormalDist(1 - variance, math.sqrt(variance))
        p = 1 - curve.cdf((statistic / freedom) ** (1 / 3))
        yield Test(
            "spread",
            p,
            f"chi-squared of cards by position is {statistic:,.0f}, against {freedom:,}",
        )

    def _test_neighbours(self) -> Iterator[Test]:
        kept = self._neighbours
        if kept.terms >= FEWEST_DECKS:
            finding = (
                f"a deck kept {kept.total / kept.terms:+.2f} pairs of a fresh one beyond chance"
            )
            yield Test("neighbours", kept.p, finding)

    def _test_ranks(self) -> Iterator[Test]:
        """Do the high cards of other piles, or the low ones, favour some position?"""
        tested = [(one.p, at) for at, one in self._ranks.items() if one.terms >= _FEWEST_TERMS]
        if tested:
            p, position = min(tested)
            excess = self._ranks[position].total / self._ranks[position].terms
            finding = f"the card at position {position + 1} ranked {excess:+.1%} beyond chance"
            yield Test("ranks", min(1.0, p * len(tested)), finding)


def is_alarming(test: Test, tests: Sequence[Test]) -> bool:
    return test.p < FALSE_ALARMS / len(tests)


def _test_points(name: str, sums: dict[str, _Excess]) -> Iterator[Test]:
    """Is anyone dealt more points than their share, or fewer?"""
    tested = [(each.p, who) for who, each in sums.items() if each.terms >= _FEWEST_TERMS]
    if tested:
        p, who = min(tested)
        finding = f"{who} was dealt {sums[who].total / sums[who].terms:+.2f} points a game"
        yield Test(name, min(1.0, p * len(tested)), f"{finding} beyond an even share")


def _binomial_tail(found: int, trials: int, chance: float) -> float:
    """Chernoff's bound on a count this far from its mean, on either side."""
    sides = ((found, trials * chance), (trials - found, trials * (1 - chance)))
    return 2 * math.exp(-sum(count * math.log(count / mean) for count, mean in sides if count))
