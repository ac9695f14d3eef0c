from contextlib import contextmanager

import pytest

from highcard.errors import Refusal
from highcard.game.commands import Abort, Move
from highcard.rulesets.highcard.ruleset import HIGHCARD
from tests.support.stacked import AT, SECRET, shuffled_table, table


@contextmanager
def refused(game, code):
    before = game.seq
    with pytest.raises(Refusal) as caught:
        yield
    assert (caught.value.code, game.seq) == (code, before)


def kinds(events):
    return " ".join(event.type for event in events)


def classic():
    return table(north="KC 2H 3H", south="10D 4S AS", then="7C 8C")


def three_seats():
    return table(north="AC AH AS", east="2C 2H 2S", south="3C 3H 3S")


def test_the_seats_draw_one_card_at_a_time_in_seat_order():
    dealt = [(event.seat, event.slot) for event in three_seats().whole_log[-9:]]
    assert dealt == [(seat, slot) for slot in range(3) for seat in range(3)]


def test_the_most_points_win_the_points_of_every_card_played():
    game = table(north="9C 2H 3H", east="AD 4S 5S", south="QD 6S 7S")
    game.play(north="9C", east="AD", south="QD")
    assert game.last_turn.winner == game.seat("east")
    assert game.scores == (0, 9 + 15 + 10, 0)


def test_a_king_and_a_ten_tie():
    game = classic()
    events = game.play(north="KC", south="10D")
    assert game.last_turn.winner is None
    assert game.scores == (0, 0)
    assert "score_changed" not in kinds(events)


def test_a_tie_for_the_most_points_gives_nothing_to_the_third_card():
    game = table(north="8C 2H 3H", east="8D 4S 5S", south="7D 6S 7S")
    game.play(north="8C", east="8D", south="7D")
    assert game.scores == (0, 0, 0)


def test_a_tie_below_the_most_points_does_not_matter():
    game = table(north="8C 2H 3H", east="8D 4S 5S", south="9D 6S 7S")
    game.play(north="8C", east="8D", south="9D")
    assert game.scores == (0, 0, 25)


def test_a_turn_resolves_only_when_every_seat_has_played():
    game = classic()
    assert kinds(game.play(south="AS")) == "card_played"
    assert kinds(game.play(north="2H")) == (
        "card_played turn_resolved score_changed card_dealt card_dealt"
    )


def test_the_seats_draw_in_seat_order_into_the_slots_they_emptied():
    game = classic()
    game.play(south="AS", north="2H")
    assert (game.hand("north"), game.hand("south")) == ("KC 7C 3H", "10D 4S 8C")


@pytest.mark.parametrize(
    ("seats", "packs", "turns", "left"),
    [(2, 1, 26, [0, 0]), (3, 1, 17, [1, 0, 0]), (3, 2, 34, [1, 1, 0]), (5, 6, 62, [1, 1, 0, 0, 0])],
)
def test_the_game_ends_when_any_seat_has_no_card_left(seats, packs, turns, left):
    game = shuffled_table(1, seats, packs).play_out()
    assert len(game.history) == turns
    assert [3 - player.slots.count(None) for player in game.players] == left


def test_the_highest_score_wins_and_the_secret_is_revealed():
    game = shuffled_table(1).play_out()
    assert game.ending.winners == (game.scores.index(max(game.scores)),)
    assert (game.status, game.ending.secret) == ("finished", game.dealer.secret)


def test_a_shared_highest_score_is_a_tie():
    faces = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
    pairs = [f"{face}{suit}" for suits in ("CD", "HS") for face in faces for suit in suits]
    game = table(north="2C 3C 4C", south="2D 3D 4D", then=" ".join(pairs[6:])).play_out()
    assert (game.scores, game.ending.winners) == ((0, 0), (0, 1))


@pytest.mark.parametrize(
    ("play", "code"),
    [
        (Move(seat=0, prompt=1, choice=1, by="player"), "already_played"),
        (Move(seat=1, prompt=2, choice=0, by="player"), "wrong_turn"),
        (Move(seat=1, prompt=1, choice=3, by="player"), "empty_slot"),
        (Move(seat=1, prompt=1, choice=-1, by="player"), "empty_slot"),
        (Move(seat=2, prompt=1, choice=0, by="player"), "not_seated"),
        (Move(seat=-1, prompt=1, choice=0, by="player"), "not_seated"),
        (Move(seat=1, prompt=1, choice=0, by="bot"), "not_seated"),
    ],
)
def test_an_illegal_play_is_refused(play, code):
    game = classic()
    game.play(north="KC")
    with refused(game, code):
        game.run(play)


def test_a_slot_stays_empty_once_the_deck_is_out():
    game = shuffled_table(1, seats=10)
    while game.turn < 4:
        game.run(Move(game.chosen.count(None) - 1, game.turn, 0, "player"))
    with refused(game, "empty_slot"):
        game.run(Move(9, 4, 0, "player"))


def test_the_clock_can_play_only_the_highest_card():
    game = classic()
    with refused(game, "bad_request"):
        game.play(by="clock", south="10D")
    assert game.play(by="clock", south="AS")[0].by == "clock"


def test_a_players_own_play_ends_a_run_of_plays_by_the_clock():
    game = classic()
    game.play(by="clock", north="KC", south="AS")
    game.play(by="clock", north="7C")
    game.play(south="4S")
    assert [len(run) for run in game.timeouts] == [2, 0]


def test_when_one_seat_is_left_it_wins_at_once_whatever_the_score():
    game = classic()
    game.play(north="KC", south="4S")
    game.resign("north")
    assert (game.scores, game.ending.winners) == ((14, 0), (1,))


def test_a_seat_that_resigned_is_played_by_the_clock_and_cannot_win():
    game = table(north="AC AH AS", east="2C 2H 2S", south="3C 3H 3S", then="AD")
    game.resign("north")
    with refused(game, "already_resigned"):
        game.play(north="AC")
    game.play_out()
    assert game.scores[0] == max(game.scores)
    assert 0 not in game.ending.winners


def test_a_seat_resigns_only_once():
    game = three_seats()
    game.resign("east")
    with refused(game, "already_resigned"):
        game.resign("east")


def test_nothing_follows_an_abort_which_reveals_the_secret():
    game = classic()
    game.run(Abort("nobody played"))
    assert (game.status, game.ending.secret) == ("aborted", SECRET)
    with refused(game, "wrong_turn"):
        game.play(north="KC")
    with refused(game, "game_over"):
        game.resign("north")
    with refused(game, "game_over"):
        game.run(Abort("again"))


def test_deciding_changes_nothing():
    game = classic()
    game.play(north="KC")
    play = Move(1, 1, 1, "player")
    assert HIGHCARD.referee(game.dealer).decide(game.recorder.state, play, AT) == game.run(play)
