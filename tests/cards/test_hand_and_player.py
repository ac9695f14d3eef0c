import pytest

from highcard import Card, Deck, Hand, Player

KING, SEVEN = Card("K", "Spades"), Card("7", "Spades")


def hand_of(*cards):
    hand = Hand()
    assert all(hand.take_card(card) for card in cards)
    return hand


def deck_of(codes):
    deck = Deck()
    deck.arrange(map(Card.parse, codes.split()))
    return deck


def holding(codes):
    player, deck = Player("Ada"), deck_of(codes)
    while not deck.is_empty():
        player.draw_card(deck)
    return player


def test_a_hand_prints_its_cards_in_the_order_taken():
    assert str(hand_of(KING, SEVEN)) == "Hand = ( K of Spades, 7 of Spades )"
    assert str(Hand()) == "Hand = ( )"


def test_a_hand_plays_the_card_taken_last():
    hand = hand_of(KING, SEVEN)
    assert [hand.play_card(), hand.play_card()] == [SEVEN, KING]
    assert hand.play_card().error_flag


def test_inspecting_a_hand_removes_nothing():
    hand = hand_of(KING, SEVEN)
    assert [hand.inspect_card(0), hand.inspect_card(1)] == list(hand) == [KING, SEVEN]
    assert hand.inspect_card(2).error_flag
    assert hand.inspect_card(-1).error_flag


def test_a_hand_holds_six_packs_and_no_more_until_it_is_reset():
    hand = hand_of(*Deck(6))
    assert (hand.take_card(KING), hand.num_cards) == (False, 312)
    hand.reset_hand()
    assert (hand.take_card(KING), hand.num_cards) == (True, 1)


@pytest.mark.parametrize("thing", [Deck().inspect_card(-1), "KS", None])
def test_only_a_real_card_enters_a_hand(thing):
    hand = Hand()
    assert (hand.take_card(thing), hand.num_cards) == (False, 0)


def test_a_drawn_card_goes_into_the_first_empty_slot_and_no_other_moves():
    player = holding("2C 3C 4C")
    player.play_card(2)
    player.play_card(0)
    assert player.draw_card(deck_of("KS")) == KING
    assert player.slots == [KING, Card("3", "C"), None]


def test_a_full_hand_or_an_empty_deck_draws_nothing():
    deck = deck_of("KS")
    assert holding("2C 3C 4C").draw_card(deck).error_flag
    assert deck.top_card == 1
    player = Player("Ada")
    assert player.draw_card(deck_of("")).error_flag
    assert player.empty_hand()


def test_a_player_plays_the_highest_card_until_the_hand_is_empty():
    player = holding("KD 10C KC")
    assert not player.empty_hand()
    assert [player.play_card().code for _ in range(3)] == ["KC", "KD", "10C"]
    assert player.empty_hand()
    assert player.play_card().error_flag


def test_of_two_identical_cards_the_lower_slot_is_played():
    player = holding("7S KS KS")
    player.play_card()
    assert player.slots == [SEVEN, None, KING]


@pytest.mark.parametrize("slot", [2, 3, -1])
def test_an_empty_or_unknown_slot_gives_the_error_card(slot):
    player = holding("7S KS")
    assert player.play_card(slot).error_flag
    assert player.slots == [SEVEN, KING, None]


def test_a_player_prints_as_in_a_transcript():
    player = holding("3S 10D")
    player.add_score(KING)
    player.add_score(SEVEN)
    assert str(player) == "Ada  3S[3] 10D[10] _____ (17)"
