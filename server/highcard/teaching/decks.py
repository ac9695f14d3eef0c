"""Telling the printed decks apart, and checking a fresh one and a shuffled one."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise, zip_longest
from typing import Final, NamedTuple

from highcard.cards.card import BY_CODE, FACES
from highcard.cards.deck import Deck
from highcard.cards.shuffles import ShuffleName, seeded_shuffle
from highcard.teaching.findings import Faults, Rule
from highcard.teaching.output import Output, Shown
from highcard.text.wording import counted

PACK: Final = Deck.NUM_CARDS_PER_PACK
# Fewer cards than this, standing apart, are an example in a caption or a line of debugging.
FEWEST_IN_A_DECK: Final = 7

_OTHER_LIBRARY: Final = (
    "This is common, and need not be a bug: std::random_shuffle and rand() differ between C++ "
    "libraries. The rest is checked against the program's own deck."
)


class Style(NamedTuple):
    """How the decks of one kind of output are made, and how it spells a card."""

    suits: tuple[str, ...]
    shuffle: ShuffleName
    spelling: str

    def fresh(self, packs: int = 1) -> list[str]:
        return [card.code for card in Deck(packs, suits=self.suits)]

    def shuffled(self, codes: Sequence[str], seed: int) -> list[str]:
        bottom_first = list(codes)[::-1]
        seeded_shuffle(bottom_first, self.shuffle, seed)
        return bottom_first[::-1]

    def spell(self, code: str) -> str:
        return str(getattr(BY_CODE.get(code), self.spelling, code))


GAME: Final = Style(Deck.GAME_SUITS, "gcc", "code")
DEALER: Final = Style(Deck.DEALER_SUITS, "msvc", "long")


def codes_of(cards: Sequence[Shown]) -> list[str]:
    return [card.code for card in cards]


def packs_in(cards: Sequence[object]) -> int:
    return min(max(1, round(len(cards) / PACK)), Deck.MAX_PACKS)


def is_whole(cards: Sequence[Shown]) -> bool:
    return sorted(codes_of(cards)) == sorted(GAME.fresh(packs_in(cards)))


def is_sorted(codes: Sequence[str]) -> bool:
    """Whether a deck runs through the faces of one suit after another, or the other way round."""
    steps = [
        one[:-1] == other[:-1]
        or (one[-1] == other[-1] and _distance(one[:-1], other[:-1]) in (1, len(FACES) - 1))
        for one, other in pairwise(codes)
    ]
    return sum(steps) >= 0.7 * len(steps)


def _distance(face: str, other: str) -> int:
    return abs(FACES.index(face) - FACES.index(other)) if {face, other} <= set(FACES) else 0


def gathered(hands: Sequence[Sequence[Shown]]) -> list[Shown]:
    """Return the deck that gives these hands when it is dealt one card at a time."""
    return [card for card in chain.from_iterable(zip_longest(*hands)) if card]


def split_decks(output: Output, cards: list[Shown], sizes: Sequence[int]) -> list[list[Shown]]:
    """Divide cards into decks, of these sizes if that makes sense, or else as they are laid out."""
    by_count = cut(cards, list(accumulate(sizes[:-1])))
    if len(cards) == sum(sizes) and all(map(is_whole, by_count)):
        return by_count
    breaks = [_strength(output.text[one.end : other.start]) for one, other in pairwise(cards)]
    for least in (2, 3, 1):
        parts = cut(cards, [at for at, strength in enumerate(breaks, 1) if strength >= least])
        decks = [part for part in parts if len(part) >= FEWEST_IN_A_DECK]
        if len(decks) > 1 and len(decks[0]) > PACK / 2 and len(decks[1]) > PACK / 2:
            return decks
    return [deck for deck in by_count if deck]


def cut(cards: list[Shown], places: Sequence[int]) -> list[list[Shown]]:
    return [cards[start:end] for start, end in pairwise([0, *places, len(cards)])]


def _strength(gap: str) -> int:
    """How firmly the text between two cards parts them: a caption, a blank line, a new line."""
    return 3 if any(map(str.isalpha, gap)) else min(gap.count("\n"), 2)


def check_fresh(cards: Sequence[Shown], packs: int, style: Style, faults: Faults) -> None:
    order = ", ".join(style.suits[::-1])
    rule = f"From the top, a pack runs from the king down to the ace of each suit: {order}."
    lost = _lost_or_doubled(codes_of(cards), style.fresh(packs), style)
    _compare("deck_order", "fresh", cards, style.fresh(packs), style, f"{lost}{rule}", faults)


def check_shuffled(
    cards: Sequence[Shown], fresh: Sequence[str], seed: int | None, style: Style, faults: Faults
) -> None:
    """`fresh` is the program's own fresh deck, so that a fault in that is not counted twice."""
    found, true_fresh = codes_of(cards), style.fresh(packs_in(fresh))
    sources = [deck for deck in (true_fresh, fresh) if sorted(deck) == sorted(found)]
    if not sources:
        spare = Counter(found) - Counter(fresh)
        culprit = next((card for card in reversed(cards) if card.code in spare), cards[-1])
        lost = _lost_or_doubled(found, fresh, style)
        message = f"A shuffle only changes the order, but this deck has other cards. {lost}"
        wanted = f"the {counted(len(fresh), 'card')} of the fresh deck"
        faults.add("shuffle", None, culprit.line, wanted, lost.rstrip(". "), message.rstrip())
    elif found in (list(fresh), true_fresh):
        message = "The deck was not shuffled: it is in the same order as the fresh one."
        faults.add("shuffle", None, cards[0].line, "another order", "the fresh order", message)
    elif seed is not None and all(found != style.shuffled(deck, seed) for deck in sources):
        cause = _cause(found, sources[-1], seed, style)
        advice = f"That is not the {style.shuffle} shuffle of seed {seed}. {cause}"
        due = style.shuffled(sources[-1], seed)
        _compare("shuffle", "shuffled", cards, due, style, advice, faults)


def _cause(found: list[str], fresh: Sequence[str], seed: int, style: Style) -> str:
    """Name the slip that gives exactly this order, before blaming the C++ library."""
    reversed_first = style.shuffled(fresh[::-1], seed)
    slips = {
        "The deck was reversed before the shuffle.": reversed_first,
        "The deck was reversed after the shuffle.": style.shuffled(fresh, seed)[::-1],
        "The deck was reversed before the shuffle, and again after it.": reversed_first[::-1],
    }
    slip = next((slip for slip, order in slips.items() if order == found), None)
    return f"{slip} Shuffle it as it lies, with its top card last." if slip else _OTHER_LIBRARY


def report_missing(rule: Rule, output: Output, line: int | None, faults: Faults) -> None:
    """`line` is where the deck was due, or None if the output stops before it."""
    which = "fresh" if rule == "deck_order" else "shuffled"
    message = f"The {which} deck is missing. The fresh one is printed first, then the shuffled one."
    if line is None:
        message += f" The output stops before it. {output.quote_ending()}"
    faults.add(rule, None, line or output.last_line, f"the {which} deck", "nothing", message)


def _compare(
    rule: Rule,
    which: str,
    cards: Sequence[Shown],
    expected: Sequence[str],
    style: Style,
    advice: str,
    faults: Faults,
) -> None:
    found = codes_of(cards)
    if found == list(expected):
        return
    pairs = enumerate(zip([*expected, ""], [*found, ""], strict=False))
    at, codes = next((at, pair) for at, pair in pairs if pair[0] != pair[1])
    wanted, shown = (style.spell(code) or "nothing" for code in codes)
    message = f"Card {at + 1} of the {which} deck should be {wanted}, not {shown}. {advice}"
    faults.add(rule, None, cards[min(at, len(cards) - 1)].line, wanted, shown, message)


def _lost_or_doubled(found: Sequence[str], expected: Sequence[str], style: Style) -> str:
    have, want = Counter(found), Counter(expected)
    sentences = ""
    for what, codes in (("Missing", [*want - have]), ("Too many", [*have - want])):
        if codes:
            more = f" and {len(codes) - 4} more" if len(codes) > 4 else ""
            sentences += f"{what}: {', '.join(map(style.spell, codes[:4]))}{more}. "
    return sentences
