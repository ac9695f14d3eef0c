from itertools import permutations
from random import Random

import pytest
from msgspec.structs import replace

from highcard.game.commands import Move
from highcard.rulesets.highcard.counter import counter
from highcard.rulesets.highcard.counter.forecast import forecast
from highcard.rulesets.highcard.counter.reading import POINTS, read_table
from highcard.rulesets.highcard.strategies import highest, lowest
from tests.support.stacked import shuffled_table, table


def play_until(game, turn, *strategies):
    while game.turn < turn:
        seat = game.chosen.index(None)
        game.run(Move(seat, game.turn, strategies[seat](game.seat_view(seat, 0)), "player"))
    return game


def erratic(seed):
    chance = Random(seed)
    return lambda view: chance.choice(view.playable)[0]


def expected_now(game):
    view = game.seat_view(0, 0)
    _, (rival,) = forecast(view, read_table(view))
    return rival.now


def test_a_card_played_from_an_old_slot_shows_that_the_new_one_is_lower():
    game = table(north="9C 9H 9S", south="9D 8D 2C", then="KC 2D KH 2H")
    game.play(north="9C", south="9D")
    game.play(north="9H", south="8D")
    (rival,) = read_table(game.seat_view(0, 0))
    # Two cards are below 8D, where 24 are unseen. The third is new, and could be any.
    assert rival.reaches == [24, 24, 45]


def test_the_forecast_is_the_share_of_the_hands_that_fit_the_rivals_plays():
    game = play_until(shuffled_table(3), 18, lowest, highest)
    unseen = [*game.deck, *game.players[1].slots]
    plays = [(turn.slots[1], turn.cards[1]) for turn in game.history]

    def fits(slot, card):
        drawn = max((i + 1 for i, (used, _) in enumerate(plays) if used == slot), default=0)
        return all(card < played for _, played in plays[drawn:])

    tops = [max(hand).points for hand in permutations(unseen, 3) if all(map(fits, range(3), hand))]
    assert expected_now(game) == pytest.approx({p: tops.count(p) / len(tops) for p in POINTS})


def test_it_keeps_middle_cards_for_the_last_two_of_highest():
    games = [shuffled_table(number).play_out(counter, highest) for number in range(20)]
    last_two = [turn.cards[0].points for game in games for turn in game.history[-2:]]
    # By chance it would be 15 of these 40.
    assert sum(4 <= points <= 8 for points in last_two) >= 24


@pytest.mark.parametrize("rival", [highest, lowest])
def test_no_order_of_the_last_three_cards_does_better(rival):
    def margin(number, last_three):
        game = play_until(shuffled_table(number), 24, highest, rival).play_out(last_three, rival)
        return game.scores[0] - game.scores[1]

    for number in range(15):
        orders = [lambda view, o=order: o[view.turn - 24] for order in permutations(range(3))]
        assert margin(number, counter) == max(margin(number, order) for order in orders)


def test_the_score_decides_whether_it_takes_risks():
    def choices(number):
        view = play_until(shuffled_table(number), 20, highest, highest).seat_view(0, 0)
        return {counter(replace(view, scores=scores)) for scores in ((150, 90), (60, 180))}

    assert any(len(choices(number)) == 2 for number in range(20))


@pytest.mark.parametrize("seats", range(2, 11))
def test_it_plays_legally_at_any_table_against_any_rivals(seats):
    for packs in (1, 2 + seats % 5):
        rivals = [erratic(seats), highest, lowest, counter] * 3
        strategies = rivals[:seats]
        strategies[packs % seats] = counter
        assert shuffled_table(packs, seats, packs).play_out(*strategies).status == "finished"


def test_it_wins_at_least_60_percent_of_classic_games_against_highest():
    games = [shuffled_table(number).play_out(counter, highest) for number in range(1000)]
    assert sum(game.ending.winners == (0,) for game in games) >= 600


def test_it_wins_far_more_than_its_share_at_a_full_table():
    games = [shuffled_table(n, seats=10).play_out(*[highest] * 9, counter) for n in range(100)]
    assert sum(game.ending.winners == (9,) for game in games) >= 25
