import re

from hypothesis import given
from hypothesis import strategies as st

from highcard.game.commands import Abort, Join, Leave, Move, Settings
from highcard.rulesets.formats import rebuild
from highcard.streams.chain import canonical
from tests.support.stacked import Table, shuffled_table, table


def cards_in(events):
    return set(re.findall(r'"((?:10|[2-9AJQK])[CDHS])"', canonical(events).decode()))


def classic():
    return table(north="KC 2H 3H", south="10D 4S 5S", then="7C 8C")


def test_a_seat_sees_its_own_cards_and_a_spectator_none():
    game = classic()
    assert cards_in(game.events("north")) == {"KC", "2H", "3H"}
    assert cards_in(game.events()) == set()


def test_nobody_sees_anothers_choice_before_all_have_chosen():
    game = classic()
    game.play(north="2H")
    shown = [game.events(viewer)[-1] for viewer in ("north", "south", None)]
    assert [(play.slot, play.card) for play in shown] == [(1, "2H"), (None, None), (None, None)]


def test_a_resolved_turn_shows_its_cards_to_all_but_not_the_new_ones():
    game = classic()
    game.play(north="2H", south="4S")
    assert cards_in(game.events()) == {"2H", "4S"}


def test_an_open_table_shows_spectators_everything_and_its_seat_no_more():
    game = Table(Settings(bots=1, seed=682, shuffle="gcc"))
    game.run(Join("north"))
    game.run(Join("south", "highest"))
    assert game.events() == game.whole_log
    assert cards_in(game.events("north")) == {"3S", "5C", "4S"}
    assert game.events("north")[0].seed is None


def test_entropy_is_shown_only_to_the_player_who_sent_it():
    game = Table(Settings(seats=3))
    game.run(Join("gone", entropy="first"))
    game.run(Leave(0))
    game.run(Join("north", entropy="second"))
    game.run(Join("east", entropy="third"))
    shown = {getattr(event, "entropy", None) for event in game.events("north")}
    assert shown == {None, "second"}


def test_once_a_game_has_ended_anyone_sees_all_of_it():
    game = classic()
    game.run(Abort("nobody played"))
    assert game.events() == game.events("south") == game.whole_log


@given(st.integers(0, 2**256 - 1), st.integers(2, 10), st.data())
def test_a_seat_knows_just_its_hand_and_the_resolved_turns(number, seats, data):
    game = shuffled_table(number, seats)
    for _ in range(data.draw(st.integers(0, game.turns * seats - 1))):
        seat = game.chosen.index(None)
        game.run(Move(seat, game.turn, game.seat_view(seat, 0).playable[0][0], "player"))
    seat = data.draw(st.integers(0, seats - 1))
    view, seen = game.seat_view(seat, 0), game.events(f"p{seat}")
    known = [card for _, card in view.playable] + [c for turn in view.history for c in turn.cards]
    assert cards_in(seen) == {card.code for card in known}
    assert len(seen) == game.seq
    assert f"{number:064x}" not in canonical(seen).decode()
    # So a strategy, which is given this view, can learn nothing that a remote player could not.
    assert rebuild(seen).seat_view(seat, 0) == view
