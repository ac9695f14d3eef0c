import json

import pytest

from tests.support import golden
from tests.support.in_process import highcard

QUESTION = "How many hands? (1 - 10, please): "


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (("deck", "--seed", 1378954493), "deck-1378954493"),
        (("deal", "--hands", 6, "--seed", 1378956303), "deal-6-hands-1378956303"),
    ],
)
def test_it_matches_its_golden_file_and_is_recorded_like_any_game(command, name):
    done = highcard(*command)
    assert done.stdout == golden(name)
    listed = json.loads(highcard("games", "--json").stdout)
    assert (listed["kind"], listed["status"]) == (command[0], "finished")
    assert done.stderr == f"game {listed['id']}\n"
    assert highcard("replay", "last").stdout == done.stdout
    highcard("audit", "last")


def test_deck_with_packs_is_dealt_for_just_that_many():
    rounds = highcard("deck", "--packs", 6).stdout.split("\n\n")
    assert [text.count(" /") for text in rounds] == [312, 312]


@pytest.mark.parametrize("command", [("deck",), ("deal", "--hands", 10)])
def test_every_shuffle_gives_its_own_order_and_passes_the_audit(command):
    choices = [("--seed", 5, "--shuffle", name) for name in ("gcc", "msvc", "fair")] + [(), ()]
    assert len({highcard(*command, *flags).stdout for flags in choices}) == 5
    highcard("audit", "--all")


def test_deal_asks_again_until_the_answer_is_legal():
    wrong = [b"six", b"0", b"11", b"", b"2.5", b"-3", b"\xff", "٦".encode()]
    done = highcard("deal", "--seed", 1378956303, stdin=b"\n".join([*wrong, b" 6 \r\n"]))
    assert done.stdout == golden("deal-6-hands-1378956303")
    assert done.stderr.count(QUESTION) == len(wrong) + 1


@pytest.mark.parametrize("answers", [b"", b"11\n"])
def test_the_end_of_the_input_exits_with_2_and_stores_nothing(answers, db):
    done = highcard("deal", "--db", db, stdin=answers, status=2)
    assert (done.stdout, db.exists()) == ("", False)
    assert "the input ended" in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        ("deal", "--hands", 0),
        ("deal", "--hands", 11),
        ("deal", "--shuffle", "msvc"),
        ("deck", "--packs", 0),
        ("deck", "--seed", 2**32),
    ],
)
def test_a_bad_flag_exits_with_2_before_any_question(command, db):
    done = highcard(*command, "--db", db, stdin=b"2\n", status=2)
    assert QUESTION not in done.stderr
    assert not db.exists()
