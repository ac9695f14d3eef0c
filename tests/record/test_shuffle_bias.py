"""The test of the shuffles passes fair decks, and catches a tenth of 2,000 being stacked."""

import random
from functools import cache

import pytest
from msgspec.structs import replace

from highcard import Deck, Player
from highcard.game.dealer import Dealer
from highcard.services.statistics.shuffle_bias import ShuffleTally, is_alarming
from tests.support.forging import Table

GAME = Table().start().game
FRESH = [card.code for card in Deck()]


@cache
def fair_deck(number, packs=1):
    return Dealer(f"{number:064x}").shuffled(GAME.created, [card.code for card in Deck(packs)])


def moved(cards, face, positions):
    for position, suit in zip(positions, random.Random(str(cards)).sample("CDHS", 4), strict=False):
        origin = cards.index(face + suit)
        cards[position], cards[origin] = cards[origin], cards[position]
    return cards


def aces_for(seat, cards):
    return moved(cards, "A", random.Random(cards[0] + cards[1]).sample(range(seat, 52, 2), 4))


def cut(cards):
    place = FRESH.index(cards[0])
    return FRESH[place:] + FRESH[:place]


def alarms(tally):
    bias = tally.bias()
    found = {test.name for test in bias.tests if is_alarming(test, bias.tests)}
    assert bias.verdict == ("biased" if found else "fair")
    return found


@pytest.mark.parametrize(("decks", "packs"), [(100, 1), (2000, 1), (300, 6)])
def test_fair_decks_pass(decks, packs):
    tally, game = ShuffleTally(), Table(packs=packs).start().game
    for number in range(decks):
        tally.add(game, fair_deck(number, packs))
    assert not alarms(tally)


@pytest.mark.parametrize(
    ("stack", "test"),
    [
        (lambda cards: moved(cards, "A", [0]), "positions"),
        (lambda cards: list(fair_deck(0)), "spread"),
        (lambda cards: aces_for(0, cards), "seats"),
        (cut, "neighbours"),
    ],
    ids=["an ace on top", "one deck again", "the aces to one seat", "cut and not shuffled"],
)
def test_a_deck_that_is_stacked_in_a_tenth_of_the_games_is_caught(stack, test):
    tally = ShuffleTally()
    for number in range(2000):
        cards = list(fair_deck(number))
        tally.add(GAME, cards if number % 10 else stack(cards))
    assert test in alarms(tally)


def test_a_player_who_is_favoured_in_either_seat_is_named():
    tally = ShuffleTally()
    for number in range(2000):
        cards, seat = list(fair_deck(number)), number // 10 % 2
        names = ["Eve", f"guest{number % 7}"][:: -1 if seat else 1]
        game = replace(GAME, players=list(map(Player, names)))
        tally.add(game, cards if number % 10 else aces_for(seat, cards))
    assert alarms(tally) == {"players"}
    assert any(test.finding.startswith("Eve was dealt +") for test in tally.bias().tests)


def test_a_seed_that_is_played_again_and_the_other_shuffles_are_left_out():
    tally = ShuffleTally()
    for shuffle, seed in [("fair", 1), ("fair", 1), ("fair", 2), ("gcc", 3)]:
        tally.add(replace(GAME, created=replace(GAME.created, shuffle=shuffle, seed=seed)), FRESH)
    assert (tally.bias().decks, tally.bias().verdict) == (2, "too_few")
