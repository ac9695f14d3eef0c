"""Checking the output of `deck` and of `deal`: whole decks, fresh and then shuffled."""

from collections.abc import Sequence
from itertools import accumulate, zip_longest
from typing import Final

from highcard.teaching import decks
from highcard.teaching.decks import DEALER, PACK, codes_of, gathered, is_sorted, packs_in
from highcard.teaching.findings import Faults
from highcard.teaching.output import Output, Shown
from highcard.teaching.parts import Hands
from highcard.text.wording import counted

_ONE_AT_A_TIME: Final = "Cards are dealt one at a time, to each hand in turn, until none is left."


def check_deck_output(
    output: Output, cards: list[Shown], seed: int | None, faults: Faults
) -> list[list[str]]:
    """Return the shuffled decks, top first."""
    # Without --packs, `deck` shows two packs and then one: as many cards as three packs twice.
    third = codes_of(cards[2 * PACK : 3 * PACK])
    is_repeated = round(len(cards) / PACK) in (5, 6) and not is_sorted(third)
    half = PACK * packs_in(cards[::2])
    printed = decks.split_decks(
        output, cards, [2 * PACK, 2 * PACK, PACK, PACK] if is_repeated else [half, half]
    )
    for number, (fresh, shuffled) in enumerate(zip_longest(printed[::2], printed[1::2])):
        decks.check_fresh(fresh, packs_in(fresh), DEALER, faults)
        if shuffled:
            own_seed = None if seed is None else (seed + number) % 2**32
            decks.check_shuffled(shuffled, codes_of(fresh), own_seed, DEALER, faults)
        else:
            decks.report_missing("shuffle", output, None, faults)
    return [codes_of(deck) for deck in printed[1::2]]


def check_deal_output(
    output: Output, hands: Hands, seed: int | None, faults: Faults
) -> list[list[str]]:
    """Return the shuffled deck, top first, as the only item."""
    first, second = _two_deals(hands)
    fresh = gathered(first)
    due = DEALER.fresh(packs_in(fresh))
    _check_sizes(first, faults)
    if codes_of(fresh) != due and _is_misdealt(first, due):
        _report_misdeal(first, due, faults)
    if "deal" not in faults:
        decks.check_fresh(fresh, packs_in(fresh), DEALER, faults)
    if not second:
        decks.report_missing("shuffle", output, None, faults)
        return []
    _check_sizes(second, faults)
    if len(second) != len(first):
        wanted, found = counted(len(first), "hand"), counted(len(second), "hand")
        message = f"The shuffled deck should go to {wanted}, as the fresh one did, not to {found}."
        faults.add("deal", None, second[0][0].line, wanted, found, message)
    shuffled = gathered(second)
    # Hands that were dealt in another way do not tell the order of the deck.
    if "deal" not in faults:
        decks.check_shuffled(shuffled, codes_of(fresh), seed, DEALER, faults)
    elif len(shuffled) == len(due):
        decks.check_shuffled(shuffled, codes_of(fresh), None, DEALER, faults)
    return [codes_of(shuffled)]


def _two_deals(hands: Hands) -> tuple[Hands, Hands]:
    so_far = list(accumulate(map(len, hands)))
    if so_far[-1] < 1.25 * PACK:
        return hands, []
    middle = min(range(len(hands)), key=lambda at: abs(2 * so_far[at] - so_far[-1])) + 1
    return hands[:middle], hands[middle:]


def _check_sizes(hands: Hands, faults: Faults) -> None:
    cards = sum(map(len, hands))
    for seat, hand in enumerate(hands):
        if len(hand) != (due := len(range(seat, cards, len(hands)))):
            wanted, found = counted(due, "card"), counted(len(hand), "card")
            message = f"Hand {seat + 1} should hold {wanted}, not {found}. {_ONE_AT_A_TIME}"
            faults.add("deal", None, hand[0].line, wanted, found, message)


def _is_misdealt(hands: Hands, due: list[str]) -> bool:
    """Whether the right deck, dealt in another way, explains the hands better than another deck."""
    if len(hands) == 1:
        return False
    deck = codes_of(gathered(hands))
    in_blocks = codes_of([card for hand in hands for card in hand]) == due
    backwards = codes_of(gathered([hand[::-1] for hand in hands])) == due
    if in_blocks or backwards or deck == due[: len(due) // len(hands) * len(hands)]:
        return True
    if sorted(deck) != sorted(due) or is_sorted(deck):
        return False
    return all(_runs_through(codes_of(hand), due) for hand in hands)


def _runs_through(hand: Sequence[str], deck: Sequence[str]) -> bool:
    rest = iter(deck)
    return all(code in rest for code in hand)


def _report_misdeal(hands: Hands, due: list[str], faults: Faults) -> None:
    for seat, hand in enumerate(hands):
        for at, (code, card) in enumerate(zip_longest(due[seat :: len(hands)], hand)):
            if code != (card and card.code):
                wanted = DEALER.spell(code or "nothing")
                found = DEALER.spell(card.code) if card else "nothing"
                message = (
                    f"Card {at + 1} of hand {seat + 1} should be {wanted}, not {found}. "
                    + _ONE_AT_A_TIME
                )
                faults.add("deal", None, (card or hand[-1]).line, wanted, found, message)
