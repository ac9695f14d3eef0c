from collections import Counter

import pytest

from highcard import Card, Deck
from tests.support import golden


def codes(deck):
    return [card.code for card in deck]


def test_the_limits_are_six_packs_of_52():
    assert (Deck.MAX_PACKS, Deck.NUM_CARDS_PER_PACK, Deck.MAX_CARDS_PER_DECK) == (6, 52, 312)


def test_from_the_bottom_a_pack_runs_suit_by_suit_from_ace_to_king():
    deck = Deck(2)
    found = [deck.inspect_card(k).code for k in (0, 1, 12, 13, 26, 39, 51, 52, 103)]
    assert found == ["AC", "2C", "KC", "AD", "AH", "AS", "KS", "AC", "KS"]


def test_the_games_suit_order_prints_as_a_transcript_opens():
    assert str(Deck(suits=Deck.GAME_SUITS)) == golden("game-682").split("\n\n")[0]


def test_a_suit_order_names_each_suit_once():
    with pytest.raises(ValueError, match="each of the four suits"):
        Deck(suits=("Clubs",) * 4)


@pytest.mark.parametrize("packs", [0, 7, -1, 1.0, "2", True, None])
def test_a_deck_has_one_to_six_packs(packs):
    with pytest.raises(ValueError, match="1 to 6 packs"):
        Deck(packs)
    deck = Deck()
    deck.deal_card()
    assert deck.init(packs) is False
    assert codes(deck) == codes(Deck())[1:]


def test_init_restocks_the_same_deck_in_its_own_suit_order():
    deck = Deck(suits=Deck.GAME_SUITS)
    deck.shuffle()
    assert deck.init(3) is True
    assert codes(deck) == codes(Deck(suits=Deck.GAME_SUITS)) * 3


def test_cards_leave_from_the_top_until_only_the_error_card_is_left():
    deck = Deck()
    assert deck.deal_card() == Card("K", "Spades")
    assert (deck.top_card, deck.is_empty()) == (51, False)
    assert [deck.deal_card() for _ in range(51)] == list(Deck())[1:]
    assert deck.deal_card().error_flag
    assert (deck.top_card, deck.is_empty(), str(deck)) == (0, True, "")


@pytest.mark.parametrize("k", [-1, 51, 52, 1.0, "0", None])
def test_inspecting_outside_the_deck_gives_the_error_card(k):
    deck = Deck()
    deck.deal_card()
    assert deck.inspect_card(k).error_flag


def test_top_card_is_read_only():
    with pytest.raises(AttributeError):
        Deck().top_card = 3


@pytest.mark.parametrize("how", [(), (5,), (5, "gcc"), (5, "msvc"), (5, "fair")])
def test_a_shuffle_reorders_just_the_cards_that_remain(how):
    deck = Deck(2)
    for _ in range(10):
        deck.deal_card()
    before = codes(deck)
    deck.shuffle(*how)
    assert codes(deck) != before
    assert Counter(codes(deck)) == Counter(before)


def test_a_seed_alone_gives_the_gcc_shuffle_of_a_game():
    deck = Deck(suits=Deck.GAME_SUITS)
    deck.shuffle(682)
    assert str(deck) == golden("game-682").split("\n\n")[1]


def test_shuffles_without_a_seed_differ():
    first, second = Deck(), Deck()
    first.shuffle()
    second.shuffle()
    assert codes(first) != codes(second)


@pytest.mark.parametrize("how", [(0,), (2**32,), ("7",), (True,), (None, "gcc"), (7, "riffle")])
def test_a_bad_seed_or_method_is_refused_and_changes_nothing(how):
    deck = Deck()
    with pytest.raises(ValueError, match=r"seed|shuffle"):
        deck.shuffle(*how)
    assert codes(deck) == codes(Deck())
