import pytest

from highcard import Card, SeatView
from highcard.game.strategies import StrategyFailed, choose
from highcard.rulesets.highcard.strategies import highest, lowest, random


def view(hand, luck=0.0):
    cards = tuple(None if code == "_" else Card.parse(code) for code in hand.split())
    return SeatView(0, 25, 26, 1, cards, (0, 0), 0, (), luck)


def test_highest_and_lowest_follow_the_card_order_and_prefer_the_lower_slot():
    assert (highest(view("QC KD 10C")), lowest(view("QC KD 10C"))) == (1, 2)
    assert (highest(view("_ 5C 5C")), lowest(view("_ 5C 5C"))) == (1, 1)


def test_random_spreads_its_luck_evenly_over_the_cards_held():
    assert [random(view("2C _ 3C", luck)) for luck in (0, 0.49, 0.5, 0.999)] == [0, 0, 2, 2]


@pytest.mark.parametrize(
    ("answer", "blame"),
    [
        (1, "picked the empty slot 1"),
        (3, "returned 3, which is not slot 0, 1 or 2,"),
        (-1, "returned -1, which is not slot 0, 1 or 2,"),
        (None, "returned None, which is not slot 0, 1 or 2,"),
        (False, "returned False, which is not slot 0, 1 or 2,"),
        (0.0, "returned 0.0, which is not slot 0, 1 or 2,"),
        (Card("2", "C"), "returned Card('2', 'Clubs'), which is not slot 0, 1 or 2,"),
    ],
)
def test_a_bad_answer_is_blamed_on_the_strategy_with_the_game_and_the_turn(answer, blame):
    with pytest.raises(StrategyFailed) as caught:
        choose("mine", lambda _: answer, view("2C _ 3C"), "abc")
    assert str(caught.value) == f"strategy mine {blame} in game abc, turn 25"


def test_an_exception_is_placed_in_the_strategys_own_file():
    def mine(_):
        return Card.parse("joker")

    with pytest.raises(StrategyFailed, match="mine raised ValueError") as caught:
        choose("mine", mine, view("2C _ 3C"), "abc")
    line = mine.__code__.co_firstlineno + 1
    assert str(caught.value).endswith(f"turn 25 ({__file__}, line {line})")


def test_another_librarys_integer_is_a_slot():
    class Two:
        def __index__(self):
            return 2

    assert choose("mine", lambda _: Two(), view("2C _ 3C"), "abc") == 2
