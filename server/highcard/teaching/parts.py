"""Telling apart the runs that were pasted into one file, and the hands of a deal."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from operator import attrgetter
from typing import Final

from highcard.teaching.decks import DEALER, PACK, codes_of, cut, gathered, is_sorted, packs_in
from highcard.teaching.output import Output, Shown, squeezed
from highcard.teaching.table_lines import TableLine

# Fewer cards than this are no deck.
FEWEST_CARDS: Final = PACK // 4

_CAPTION: Final = re.compile(r"[\w()=:]")
_NAMES_A_HAND: Final = re.compile(r"(?:hand|player)(?:[#\[]?\d+\]?|[=:(])\W{0,4}$", re.IGNORECASE)
_NAMES_A_ROW: Final = re.compile(
    r"(?:(?:row|line|deck|pack|clubs|diamonds|hearts|spades)#?\d*|cards?\d[\W\d]*)\W*$",
    re.IGNORECASE,
)
# Under any other caption, it is their number that makes cards a hand.
_HAND_SIZES: Final = range(4, PACK * 3 // 4)

Hands = list[list[Shown]]


def game_starts(cards: Sequence[Shown], lines: Sequence[TableLine]) -> list[int]:
    """Return the offset of each later game, which is where a whole deck interrupts the turns."""
    starts = []
    for line, following in pairwise(lines):
        first, stop = (
            bisect_left(cards, offset, key=attrgetter("start"))
            for offset in (line.end, following.start)
        )
        if stop - first >= PACK:
            starts.append(cards[first].start)
    return starts


def dealing_starts(output: Output, cards: list[Shown]) -> list[int]:
    """Return the offset of each later run of `deck` or `deal`, with its captions."""
    runs: list[list[Shown]] = []
    for is_deal, groups in _sections(output, cards):
        runs += _deal_runs(groups) if is_deal else _deck_runs(_joined(groups))
    return [run[-1].end for run in runs[:-1] if len(run) >= FEWEST_CARDS]


def read_hands(output: Output, cards: list[Shown]) -> Hands | None:
    """Return the hands of one run, or None if its cards are not laid out as hands."""
    deals = (groups for is_deal, groups in _sections(output, cards) if is_deal)
    return next((hands for hands in deals if len(hands) > 1), None)


def _sections(output: Output, cards: list[Shown]) -> Iterator[tuple[bool, Hands]]:
    """Yield each stretch of hands, or of other cards, and whether it is of hands."""
    ends = [0, *(card.end for card in cards)]
    gaps = [squeezed(output.text[end : card.start]) for end, card in zip(ends, cards, strict=False)]
    places = [at for at, gap in enumerate(gaps) if at and _CAPTION.search(gap)]
    groups: list[tuple[bool, list[Shown]]] = []
    for at, group in zip([0, *places], cut(cards, places), strict=True):
        caption = gaps[at][-40:]
        is_sized = len(group) in _HAND_SIZES and not _NAMES_A_ROW.search(caption)
        is_hand = bool(_NAMES_A_HAND.search(caption)) or is_sized
        if groups and not is_hand and len(group) < _HAND_SIZES.start:
            groups[-1][1].extend(group)
        else:
            groups.append((is_hand, group))
    # One such group by itself is a deck that was cut short.
    flags = [False, *(is_hand for is_hand, _ in groups), False]
    in_deal = iter(
        [flags[at] and (flags[at - 1] or flags[at + 1]) for at in range(1, len(flags) - 1)]
    )
    for is_deal, section in groupby(groups, lambda _: next(in_deal)):
        yield is_deal, [group for _, group in section]


def _deal_runs(hands: Hands) -> list[list[Shown]]:
    """A run deals one pack twice, unless its deck has more packs."""
    deals: list[Hands] = [[]]
    dealt = 0
    for hand in hands:
        if dealt + len(hand) / 2 > PACK and deals[-1]:
            deals.append([])
            dealt = 0
        deals[-1].append(hand)
        dealt += len(hand)
    half = codes_of(gathered(hands[: len(hands) // 2]))
    repeats_cards = len(set(codes_of(_joined(deals[0])))) < PACK * 7 // 8
    if repeats_cards or half == DEALER.fresh(packs_in(half)):
        return [_joined(hands)]
    return cut(_joined(hands), [*accumulate(len(_joined(deal)) for deal in deals[:-1])][1::2])


def _deck_runs(cards: list[Shown]) -> list[list[Shown]]:
    """A fresh deck after a shuffled one starts a run, unless it is one pack after two."""
    codes, width = codes_of(cards), FEWEST_CARDS
    openings = codes[:width], DEALER.fresh()[:width]
    places = [
        at
        for at in range(PACK, len(codes))
        if codes[at : at + width] in openings and not is_sorted(codes[at - width : at])
    ]
    runs: list[list[Shown]] = []
    for pair in cut(cards, places):
        if runs and packs_in(runs[-1]) == 4 and packs_in(pair) <= 2:
            runs[-1] += pair
        else:
            runs.append(pair)
    return runs


def _joined(groups: Hands) -> list[Shown]:
    return [card for group in groups for card in group]
