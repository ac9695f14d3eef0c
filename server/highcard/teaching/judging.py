"""From a program's output to its verdict."""

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Final

from highcard.errors import Refusal
from highcard.rulesets.highcard.events import Kind
from highcard.teaching.dealing import check_deal_output, check_deck_output, read_hands
from highcard.teaching.decks import PACK
from highcard.teaching.findings import Faults, Finding
from highcard.teaching.game import EXAMPLE_LINE, check_game
from highcard.teaching.output import Output
from highcard.teaching.reference import dealing_transcript, game_transcript
from highcard.teaching.table_lines import read_table_lines

# A game is under 8 KiB, and four times that as UTF-32.
MAX_OUTPUT_BYTES: Final = 2**20

_FEWEST_CARDS: Final = PACK // 4
_LOOKED_FOR: Final = (
    f"it holds no game: there is no deck of cards like KD[10], no line like {EXAMPLE_LINE!r}, "
    "and no deck or hands of cards like 'K of Spades'"
)


def check_output(printed: str, seed: int | None, names: Sequence[str] | None = None) -> Finding:
    """Without a seed any real shuffle passes, and without names any two are exact."""
    output, faults = Output(printed), Faults()
    cards, long_cards = output.short_cards(), output.long_cards()
    lines = read_table_lines(output, cards)
    if lines and len(lines[0].seats) > 2:
        message = f"it shows {len(lines[0].seats)} players, and only the game for two is checked"
        return Finding("unreadable", message=message)
    if (cards and lines) or len(cards) >= max(_FEWEST_CARDS, len(long_cards)):
        deck = check_game(output, cards, lines, seed, faults)
        return _finding(
            "game", output, faults, lambda: game_transcript(deck, names or _own_names(output))
        )
    if len(long_cards) < _FEWEST_CARDS:
        return Finding("unreadable", message=_LOOKED_FOR if printed.strip() else "it is empty")
    if hands := read_hands(output, long_cards):
        decks = check_deal_output(output, hands, seed, faults)
        return _finding("deal", output, faults, lambda: dealing_transcript(decks, len(hands) // 2))
    decks = check_deck_output(output, long_cards, seed, faults)
    return _finding("deck", output, faults, lambda: dealing_transcript(decks, None))


def _own_names(output: Output) -> Sequence[str]:
    """Where the first turn is not laid out as ours, no names could make the output exact."""
    found = re.search(r"^1\) (\S+)  (?:\S+ ){4}- (\S+)  ", output.printed, re.MULTILINE)
    return found.groups() if found else ("North", "South")


def _finding(kind: Kind, output: Output, faults: Faults, reference: Callable[[], str]) -> Finding:
    if found := faults.in_order():
        return Finding("wrong", found, kind)
    try:
        expected = reference()
    except Refusal as refusal:
        return Finding("layout", (), kind, f"Highcard would print no such {kind}: {refusal}")
    ours, theirs = (text.removesuffix("\n").split("\n") for text in (expected, output.printed))
    for number, (line, printed) in enumerate(zip_longest(ours, theirs), 1):
        if line != printed:
            return Finding("layout", (), kind, f"the layout first differs on line {number}")
    return Finding("exact", (), kind)
