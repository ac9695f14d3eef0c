import json
import re
import shutil
from collections import Counter

import pytest

from highcard.errors import BadInput
from highcard.services.arena.entrants import read_entrants
from tests.support import ROOT
from tests.support.in_process import highcard


def arena(*arguments):
    return json.loads(highcard("arena", "--json", "--seed", 1, *arguments).stdout)


def test_the_report_agrees_with_the_stored_games_and_a_student_can_verify_it(any_db, tmp_path):
    report = arena("highest", "lowest", "random", "--deals", 4, "--db", any_db)
    listed = highcard("games", "--json", "--db", any_db).stdout.splitlines()
    points, margins, seatings = Counter(), Counter(), Counter()
    for game in map(json.loads, listed):
        names = tuple(player["name"] for player in game["players"])
        seatings[game["seed"], names] += 1
        margins[names] += game["scores"][0] - game["scores"][1]
        for seat in game["winners"]:
            points[names[seat]] += 1 / len(game["winners"])
    assert (len(seatings), len({seed for seed, _ in seatings})) == (24, 4)
    assert [(one["name"], one["points"]) for one in report["standings"]] == points.most_common()
    for pair in report["pairs"]:
        a, b = pair["names"]
        assert pair["margin"] == (margins[a, b] - margins[b, a]) / 8
        assert pair["interval"][0] < pair["margin"] < pair["interval"][1]

    shown = highcard("tournament", "show", report["tournament"], "--json", "--db", any_db).stdout
    assert {one["name"]: one["points"] for one in json.loads(shown)["standings"]} == points
    (tmp_path / "arena.jsonl").write_text(
        highcard("export", report["tournament"], "--db", any_db).stdout
    )
    highcard("audit", tmp_path / "arena.jsonl")
    highcard("audit", "--all", "--db", any_db)


def test_namesakes_run_their_own_code_and_no_process_sees_a_deal_twice(write, tmp_path, home):
    source = """
        import os, sys, helper
        def pick(view):
            if view.turn == 1:
                with open("../seen", "a") as seen:
                    print(os.getpid(), view.seat, *view.hand, file=seen)
            assert "--seed" not in sys.argv and "HIGHCARD_HOME" not in os.environ
            assert [turn.cards[view.seat] for turn in view.history] == played[: view.turn - 1]
            slot, card = helper.choose(view.playable, key=lambda choice: choice[1])
            played[view.turn - 1 :] = [card]
            return slot
        played = []
    """
    for version, choose in (("v1", "max"), ("v2", "min")):
        write(f"{version}/bot.py", source)
        write(f"{version}/helper.py", f"choose = {choose}")
    # The arena's own processes must not import it either.
    write("select.py", "raise SystemExit('not the library')")
    flags = ("random", "--deals", 3, "--no-store")
    report = arena("v1/bot.py:pick", "v2/bot.py:pick", *flags, "--no-sandbox")
    assert report == arena("v1=highest", "v2=lowest", *flags)
    assert not home.exists()
    seen = (tmp_path / "seen").read_text().splitlines()
    assert len(set(seen)) == len(seen) == 24
    assert len({line.split()[0] for line in seen}) == len({tuple(s.split()[:2]) for s in seen})


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_the_javascript_example_plays_as_the_manuals_python_does(write):
    manual = (ROOT / "docs" / "strategies.md").read_text("utf-8")
    write("mine.py", re.search("```python\n(.*?)```", manual, re.DOTALL)[1])
    example = f"cmd:node '{ROOT}/examples/my_bot.mjs'"
    report = arena(example, "mine.py:middling", "--deals", 2, "--no-store", "--move-time", 20)
    assert {one["name"]: one["points"] for one in report["standings"]} == {
        "my_bot": 2,
        "middling": 2,
    }
    assert report["pairs"][0]["interval"] == [0, 0]


def test_until_sure_stops_at_the_same_deal_for_any_jobs_and_tells_the_turns():
    flags = ("arena", "highest", "counter", "--seed", 1, "--until-sure", "--no-store")
    text = highcard(*flags, "--jobs", 1).stdout
    report = json.loads(highcard(*flags, "--jobs", 2, "--json").stdout)
    (pair,) = report["pairs"]
    assert (report["winner"], pair["interval"][1] < 0) == ("counter", True)
    assert 5 < pair["deals"] < 60
    assert sum(turn["margin"] for turn in report["turns"]) == pytest.approx(
        pair["margin"], abs=0.01
    )
    assert f"{pair['deals']} deals from both seats" in text
    assert f"counter is ahead on margin, by {-pair['margin']:.1f} a game." in text
    assert re.search(r"\n +26 +-\d", text)


def test_a_difference_that_is_too_small_is_not_called():
    done = highcard("arena", "random", "random", "--seed", 1, "--deals", 5, "--no-store")
    assert "The difference in margin is too small to call." in done.stdout
    assert "The difference in points is too small to call." in done.stdout
    assert re.search(r"Time a move.*\nrandom", done.stderr)


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("highest mine.py:middling", "highest middling"),
        ("a.py:pick b.py:pick counter", "a b counter"),
        ("x/v1/bot.py:pick x/v2/bot.py:pick", "v1 v2"),
        ("a.py:f a.py:g b.py:f", "a:f g b"),
        ("pkg.one:pick pkg.two:pick", "one two"),
        ("mine.py:highest highest", "mine highest"),
        ("random random random=lowest", "random-2 random-3 random"),
        ("old=a.py:pick a.py:pick", "old pick"),
    ],
)
def test_names_tell_the_entrants_apart(words, names):
    assert [entrant.name for entrant in read_entrants(words.split(), print)] == names.split()


def test_a_folder_stands_for_its_strategy_files(write):
    write("class/ada.py", "def other(card): ...\ndef strategy(view): ...")
    write("class/Bea Lee.py", "import common\ndef worth(card): ...\ndef pick(view): worth(1)")
    write("class/broken.py", "def pick(")
    write("class/common.py", "def points(card): ...")
    write("class/notes.py", "print('no function')")
    write("class/test_ada.py", "def test(view): ...")
    write("class/cy/bot.py", "strategy = min")
    write("class/.venv/lib.py", "def strategy(view): ...")
    notes = []
    assert [(one.name, one.spec) for one in read_entrants(["class"], notes.append)] == [
        ("Bea_Lee", "class/Bea Lee.py:pick"),
        ("ada", "class/ada.py:strategy"),
        ("broken", "class/broken.py:strategy"),
        ("bot", "class/cy/bot.py:strategy"),
    ]
    assert "class/common.py is not entered: another file imports it" in notes
    with pytest.raises(BadInput, match="holds 4 strategies"):
        read_entrants(["all=class", "highest"], print)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("highest", "2 to 256 entrants, not 1"),
        ("highest best", "there is no strategy or folder 'best'"),
        ("a=highest a=lowest", "two entrants are named a"),
        ("highest cmd:", "a command must follow"),
        ("highest cmd:'x", "cannot read the command"),
        ("highest lowest random --until-sure", "for two entrants, not 3"),
        ("highest lowest --only-deal 3", "needs --seed"),
        ("highest lowest --move-time nan", "--move-time"),
        ("highest lowest --deals 999999", "give --deals 150000 or fewer"),
    ],
)
def test_bad_usage_is_named_and_stores_nothing(words, cause, home):
    assert cause in highcard("arena", *words.split(), status=2).stderr
    assert not home.exists()
