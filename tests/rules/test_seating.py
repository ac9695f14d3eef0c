import pytest

from highcard.errors import Refusal
from highcard.game.commands import Join, Leave, Move, Resign
from highcard.game.names import checked_name
from tests.support.settings import classic_settings
from tests.support.stacked import Table


def seated(*joins, **settings):
    game = Table(classic_settings(**settings))
    for join in joins:
        game.run(Join(join) if isinstance(join, str) else join)
    return game


def test_the_game_starts_when_the_last_seat_is_taken():
    assert seated("north", "east", seats=3).status == "waiting"
    assert seated("north", "east", "south", seats=3).status == "playing"


def test_a_newcomer_takes_the_lowest_free_seat():
    game = seated("north", "east", seats=3)
    game.run(Leave(0))
    game.run(Join("west"))
    assert game.seat("west") == 0


def test_bots_take_the_last_seats():
    game = seated(Join("bot", "lowest"), "north", bots=1)
    assert (game.seat("north"), game.seat("bot")) == (0, 1)


@pytest.mark.parametrize(
    ("names", "command", "code"),
    [
        (["north", "south"], Join("west"), "table_full"),
        (["north", "south"], Leave(0), "already_started"),
        (["north"], Leave(1), "not_seated"),
        (["north"], Resign(0), "not_started"),
        (["north"], Move(0, 1, 0, "player"), "wrong_turn"),
    ],
)
def test_a_command_at_the_wrong_stage_is_refused(names, command, code):
    with pytest.raises(Refusal) as caught:
        seated(*names).run(command)
    assert caught.value.code == code


def test_each_players_entropy_changes_the_deck():
    def deck(north, south):
        return tuple(seated(Join("n", entropy=north), Join("s", entropy=south)).deck)

    assert deck("a", "b") == deck("a", "b")
    assert len({deck("a", "b"), deck("x", "b"), deck("a", "x"), deck("ab", None)}) == 4


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"seats": 1}, "seats must be from 2 to 10"),
        ({"seats": 11}, "seats must be from 2 to 10"),
        ({"packs": 7}, "packs must be from 1 to 6"),
        ({"bots": 3}, "bots must be from 0 to 2"),
        ({"shuffle": "gcc"}, "needs a seed"),
        ({"seed": 0, "bots": 2}, "seed must be from 1"),
        ({"seed": 5}, "at most one remote seat"),
    ],
)
def test_impossible_settings_are_refused(settings, cause):
    with pytest.raises(Refusal, match=cause):
        seated(**settings)


@pytest.mark.parametrize("name", ["A", "x" * 32, "C#", "李", "محمد", "<b>x</b>", "*a", "682", "🂡"])
def test_a_name_is_one_word_in_any_script(name):
    assert checked_name(name) == name


def test_a_name_is_stored_and_measured_as_nfc():
    assert checked_name("e\u0301" * 32) == "\u00e9" * 32


@pytest.mark.parametrize(
    "name", ["", "x" * 33, "a b", "a\u00a0b", "a\x1bb", "a\u202eb", "a*", "\u200d", "a\ud800"]
)
def test_other_names_are_refused(name):
    with pytest.raises(Refusal, match="name"):
        checked_name(name)
