"""The built-in games, rule by rule. test_open_spiel.py holds them to an outside reference."""

import random
import re

import pytest

from highcard.game.dealer import Dealer
from highcard.rules import FACES
from highcard.rulesets.catalog import BUILT_IN
from tests.support import ROOT
from tests.support.rulesets import Played, Stacked


def suit(letter, *without):
    return " ".join(face + letter for face in FACES if face + letter not in without)


def hearts(*hands, **options):
    return Played("hearts", dealer=Stacked(" ".join(hands)), **{"passing": False, **options})


def a_suit_each(**options):
    return hearts(*map(suit, "CDSH"), **options)


def test_the_two_of_clubs_leads_and_others_follow_suit():
    game = hearts(f"{suit('D', '2D')} 3C", f"{suit('C', '3C')} 2D")
    assert (game.to_move(), game.choices()) == ([1], "2C")
    game.play("2C").play_out(moves=2)
    assert (game.to_move(), game.choices()) == ([0], "3C")


def test_no_points_fall_on_the_first_trick_unless_there_is_nothing_else():
    game = a_suit_each().play("2C 2D")
    assert game.choices() == suit("S", "QS")
    assert game.play("2S").choices() == suit("H")
    assert "QS" in a_suit_each(safe_first_trick=False).play("2C 2D").choices()


@pytest.mark.parametrize(
    ("thrown", "options", "may_lead"),
    [
        ("3S", {}, False),
        ("QS", {}, True),
        ("QS", {"queen_breaks_hearts": False}, False),
        ("3S", {"break_hearts": False}, True),
    ],
)
def test_hearts_are_not_led_until_they_are_broken(thrown, options, may_lead):
    leader, last = f"{suit('C', 'AC')} AH", f"{suit('H', 'AH', 'KH')} 2D 3D"
    game = hearts(leader, f"{suit('D', '2D', '3D')} KH AC", suit("S"), last, **options)
    game.play(f"2C AC 2S 2D 4D {thrown} 3D 3C")
    assert game.to_move() == [1] and ("KH" in game.choices()) == may_lead


def test_cards_are_passed_left_right_across_and_then_held():
    game = Played("hearts", target=300, hands=5).play_out()
    moved = [e for e in game.events if e.type == "cards_moved" and e.source == "hand:0"]
    passed = [event.target for event in moved if event.count == 3]
    assert passed == ["hand:1", "hand:3", "hand:2", "hand:1"]


def test_shooting_the_moon_gives_the_others_26_and_the_lowest_score_wins():
    game = a_suit_each(hands=1).play_out()
    assert (game.scores, game.ending.places) == ((0, 26, 26, 26), (1, 2, 2, 2))
    assert a_suit_each(hands=1, jack_of_diamonds=True).play_out().scores == (-10, 26, 26, 26)


def test_hearts_ends_with_the_hand_that_reaches_the_target():
    game = Played("hearts", target=40).play_out()
    totals = [max(event.totals) for event in game.events if event.type == "scores_changed"]
    assert totals[-1] >= 40 > max(totals[:-1], default=0)


def oh_hell(**options):
    return Played("oh-hell", 3, Stacked("AC KC 2H 3H"), **{"cards": 1, **options})


def test_the_dealer_may_not_make_the_bids_add_up():
    assert oh_hell().play("1 0").choices() == "1"
    assert oh_hell(hook=False).play("1 0").choices() == "0 1"


def test_a_trump_wins_and_an_exact_bid_is_worth_ten_more():
    assert oh_hell().play("1 0 1 AC KC 2H").scores == (0, 10, 11)
    assert oh_hell().play("0 0 0 AC KC 2H").scores == (10, 10, 1)
    assert oh_hell(tricks_always_score=False).play("0 0 0 AC KC 2H").scores == (10, 10, 0)


@pytest.mark.parametrize(
    ("seats", "options", "sizes"),
    [(3, {"cards": 3}, [3, 2, 1]), (3, {"cards": 3, "hands": 6}, [3, 2, 1, 2, 3, 2]),
     (7, {"cards": 17, "hands": 2}, [7, 6]), (3, {"cards": 1, "hands": 2}, [1, 1])],
)  # fmt: skip
def test_oh_hell_goes_down_to_one_card_and_up_again(seats, options, sizes):
    events = Played("oh-hell", seats, **options).play_out().events
    assert [e.count for e in events if e.type == "cards_moved" and e.target == "hand:0"] == sizes


def eights(**options):
    hands = "2C QC AC 8D 5H", "3C 4C 9D 10D JD", "5C 6C 9S 10S JS"
    return Played("crazy-eights", 3, Stacked(f"{' '.join(hands)} 8S 7C"), hands=1, **options)


def test_a_card_matches_by_suit_or_face_and_an_eight_names_a_suit():
    game = eights()
    assert game.choices() == "2C QC AC 8D draw"
    assert game.play("8D").choices() == "Clubs Diamonds Spades Hearts"
    assert game.play("Diamonds").choices() == "9D 10D JD draw"
    assert game.play("9D").choices() == "9S draw"


def test_a_seat_may_pass_only_after_its_draws():
    game = eights(draws=2).play("draw")
    assert game.choices().endswith("draw")
    assert game.play("draw").choices().endswith("pass")
    assert game.play("pass").to_move() == [1]


@pytest.mark.parametrize(
    ("card", "option", "cards"), [("2C", "twos", 7), ("QC", "queens", 5), ("AC", "aces", 5)]
)
def test_special_cards_are_options(card, option, cards):
    assert eights().play(card).to_move() == [1]
    game = eights(**{option: True}).play(card)
    assert (game.to_move(), len(game.cards["hand:1"])) == ([2], cards)


def test_the_discards_are_shuffled_once_and_a_blocked_hand_is_scored():
    for reshuffle in (False, True):
        game = eights(draws=52, reshuffle=reshuffle)
        while not game.ending:
            game.move(game.choices().split()[-1])
        assert [event.type for event in game.events].count("pile_shuffled") == 1 + reshuffle
        # All but the discards: the seven of clubs, and the eight under it unless that came back.
        assert sum(game.scores) == 4 * (1 + 46 + 50 + 30) - 7 - (0 if reshuffle else 50)


def steady_beside_random(name, games, **options):
    """Return steady's mean score, and that of the others."""
    ours = theirs = 0
    for number in range(games):
        game = Played(name, dealer=Dealer(f"{number:064x}"), **options)
        seat = number % len(game.entrants)
        game.play_out(random.Random(number).random, {seat: "steady"})
        ours += game.scores[seat]
        theirs += (sum(game.scores) - game.scores[seat]) / (len(game.scores) - 1)
    return ours / games, theirs / games


def test_steady_takes_at_most_a_fifth_of_a_random_players_points_in_hearts():
    ours, theirs = steady_beside_random("hearts", 160, hands=4, target=300)
    assert ours <= theirs / 5


def test_steady_beats_random_in_the_other_games():
    ours, theirs = steady_beside_random("oh-hell", 20)
    assert ours > 1.5 * theirs
    ours, theirs = steady_beside_random("crazy-eights", 20, hands=1)
    assert ours < theirs / 2


def test_nothing_outside_a_games_file_knows_its_name():
    names = [ruleset.name for ruleset in BUILT_IN if ruleset.name != "highcard"]
    quoted = re.compile("|".join(f"[\"'`]{name}[\"'`]" for name in names))
    source = [*ROOT.glob("server/**/*.py"), *ROOT.glob("clients/highcard_clients/**/*.[pj][ys]")]
    knowing = [path for path in source if quoted.search(path.read_text("utf-8"))]
    # The demo chooses what to show, and hearts is also a suit.
    others = [
        path for path in knowing if {path.stem, path.parent.name}.isdisjoint({"demo", "cards"})
    ]
    assert {path.parent.name for path in others} == {"games"}
