import copy
import pickle
import subprocess
import sys
from itertools import pairwise

import pytest

from highcard import Card, Deck

PACK = list(Deck())


def cards(codes):
    return [Card.parse(code) for code in codes.split()]


def test_an_ace_is_worth_15_a_picture_10_and_any_other_card_its_number():
    hearts = cards("AH 2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH")
    assert [card.points for card in hearts] == [15, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]


def test_cards_order_by_points_then_face_then_suit():
    ascending = cards("2D 2C 9C 10D 10C JD QD KD KS KH KC AD AC")
    assert all(lower < higher for lower, higher in pairwise(ascending))
    assert Card("A", "D") > Card("K", "C") >= Card("K", "C")


def test_a_card_has_three_spellings():
    ten = Card("10", "Diamonds")
    assert (ten.face, ten.suit, ten.error_flag) == ("10", "Diamonds", False)
    assert (ten.code, ten.short, ten.long) == ("10D", "10D[10]", "T of Diamonds")
    assert str(ten) == "10D[10]"


def test_every_spelling_of_every_card_parses_back():
    for card in PACK:
        assert {Card.parse(text) for text in (card.code, card.short, card.long)} == {card}


def test_a_face_may_be_a_number_or_t_and_a_suit_its_initial():
    assert Card(10, "D") == Card("T", "Diamonds") == Card("10", "D")


@pytest.mark.parametrize(
    ("face", "suit"), [("1", "C"), (11, "C"), ("K", "X"), ("", ""), (None, "C"), (True, "C")]
)
def test_no_other_card_can_be_made(face, suit):
    with pytest.raises(ValueError, match="no card has face"):
        Card(face, suit)


@pytest.mark.parametrize("text", ["", "K", "kd", " KD", "KD[9]", "1D", "** illegal **", None, []])
def test_nothing_else_parses(text):
    with pytest.raises(ValueError, match="is not a card"):
        Card.parse(text)


def test_cards_are_immutable():
    card = Card("2", "Clubs")
    with pytest.raises(AttributeError):
        card.points = 15
    with pytest.raises(AttributeError):
        del card.suit


def test_equal_cards_hash_alike():
    assert len(set(Deck(6))) == 52


def test_a_card_does_not_order_against_other_things():
    with pytest.raises(TypeError):
        sorted([Card("2", "Clubs"), 2])


def test_a_card_survives_copying_and_pickling():
    for card in (Card("Q", "Hearts"), Deck().inspect_card(-1)):
        assert copy.deepcopy(card) == card == pickle.loads(pickle.dumps(card))


def test_the_error_card_says_what_it_is():
    error = Deck().inspect_card(52)
    assert error.error_flag
    assert str(error) == "** illegal **"
    assert error not in PACK


def test_importing_the_cards_loads_no_database_or_network_library():
    program = "import sys; from highcard import Card, Deck, Hand, Player; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "highcard.cards.deck" in loaded
    unwanted = {"sqlalchemy", "sqlite3", "aiosqlite", "asyncpg", "websockets", "socket", "asyncio"}
    assert not unwanted.intersection(loaded)
