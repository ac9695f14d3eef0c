"""From a program's output to its verdict."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from typing import Final

from highcard.errors import Refusal
from highcard.game.events import GameKind
from highcard.teaching.dealing import check_deal_output, check_deck_output
from highcard.teaching.findings import Faults, Finding
from highcard.teaching.game import EXAMPLE_LINE, check_game
from highcard.teaching.output import Output
from highcard.teaching.parts import FEWEST_CARDS, dealing_starts, game_starts, read_hands
from highcard.teaching.reference import dealing_transcript, game_transcript
from highcard.teaching.table_lines import read_table_lines

# Only this much is judged. A game is under 8 KiB, and four times that as UTF-32.
MAX_OUTPUT_BYTES: Final = 2**20

# Gives what Highcard prints for the same decks.
Reference = Callable[[], str]

_LOOKED_FOR: Final = (
    f"it holds no game: there is no deck of cards like KD[10], no line like {EXAMPLE_LINE!r}, "
    "and no deck or hands of cards like 'K of Spades'"
)


def check_output(
    printed: str, seed: int | None, names: Sequence[str] | None = None, *, is_cut: bool = False
) -> Finding:
    """Without a seed any real shuffle passes, and without names any two are exact.

    A seed that comes with names is a game's, and says nothing of `deck` or `deal`.
    `is_cut` says that the output goes on, so that its last part cannot be whole.
    """
    output = Output(printed)
    cards, long_cards = output.short_cards(), output.long_cards()
    lines = read_table_lines(output, cards)
    if lines and len(lines[0].seats) > 2:
        message = f"it shows {len(lines[0].seats)} players, and only the game for two is checked"
        return Finding("unreadable", message=message)
    if (cards and lines) or len(cards) >= max(FEWEST_CARDS, len(long_cards)):
        starts, check = game_starts(cards, lines), partial(_check_game, names=names)
    elif len(long_cards) >= FEWEST_CARDS:
        starts, check = dealing_starts(output, long_cards), partial(_check_dealing)
        seed = None if names else seed
    else:
        return Finding("unreadable", message=_LOOKED_FOR if printed.strip() else "it is empty")
    faults = Faults()
    parts = output.split(starts)[: -1 if is_cut else None] if starts else [output]
    (kind, reference), *_ = [check(part, seed, faults) for part in parts]
    if found := faults.in_order():
        return Finding("wrong", found, kind)
    if starts:
        return Finding("layout", (), kind, f"it holds {len(starts) + 1} runs, and each is right")
    return _compared(kind, output, reference)


def _check_game(
    output: Output, seed: int | None, faults: Faults, names: Sequence[str] | None
) -> tuple[GameKind, Reference]:
    cards = output.short_cards()
    deck = check_game(output, cards, read_table_lines(output, cards), seed, names, faults)
    return "game", lambda: game_transcript(deck, names or _own_names(output))


def _check_dealing(output: Output, seed: int | None, faults: Faults) -> tuple[GameKind, Reference]:
    cards = output.long_cards()
    if hands := read_hands(output, cards):
        decks = check_deal_output(output, hands, seed, faults)
        return "deal", lambda: dealing_transcript(decks, len(hands) // 2)
    decks = check_deck_output(output, cards, seed, faults)
    return "deck", lambda: dealing_transcript(decks, None)


def _own_names(output: Output) -> Sequence[str]:
    """Where the first turn is not laid out as ours, no names could make the output exact."""
    found = re.search(r"^1\) (\S+)  (?:\S+ ){4}- (\S+)  ", output.printed, re.MULTILINE)
    return found.groups() if found else ("North", "South")


def _compared(kind: GameKind, output: Output, reference: Reference) -> Finding:
    try:
        expected = reference()
    except Refusal as refusal:
        return Finding("layout", (), kind, f"Highcard would print no such {kind}: {refusal}")
    ours, theirs = (text.removesuffix("\n").split("\n") for text in (expected, output.printed))
    for number, (line, printed) in enumerate(zip_longest(ours, theirs), 1):
        if line != printed:
            return Finding("layout", (), kind, f"the layout first differs on line {number}")
    return Finding("exact", (), kind)
