import asyncio
import json
import os
import re
import shlex
import signal
import sqlite3
import subprocess
from contextlib import closing
from textwrap import dedent

import pytest

from highcard.players.intervals import wilson_interval
from highcard.rulesets.formats import read_game
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.services.simulation import Simulation, Totals
from highcard_clients.cli.simulation_report import text_report
from tests.support import ROOT, programs
from tests.support.in_process import highcard
from tests.support.stores import everything_in

STRATEGIES = """
    import os, random, sys
    from pathlib import Path

    calls = 0

    def moody(view):
        global calls
        calls += 1
        print("thinking")
        return random.choice(view.playable[calls % len(view.playable) :])[0]

    def fails_in_game_3(view):
        global calls
        calls += 1
        return view.playable[0][0] // (calls != 2 * 26 + 5)

    def first_slot(view):
        return 0

    def stalls_in_game_61(view):
        global calls
        calls += 1
        if calls == 60 * 26 + 5:
            Path(__file__).with_name("stalled").touch()
            sys.stdin.read()
        return view.playable[0][0]
"""


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(dedent(STRATEGIES))
    return tmp_path / "mine.py"


def stored(*flags):
    lines = highcard("games", "--json", "--limit", 1000, *flags).stdout.splitlines()
    return [json.loads(line) for line in lines]


def test_the_json_agrees_with_the_stored_games_and_they_pass_the_audit(any_db):
    flags = ("--bots", "counter,random,lowest", "--packs", 2, "--json", "--db", any_db)
    report = json.loads(highcard("simulate", "--games", 30, *flags).stdout)
    games = stored("--db", any_db)
    assert report["games"] == len(games) == 30
    assert report["wins"] == [sum(game["winners"] == [s] for game in games) for s in range(3)]
    assert report["ties"] == sum(len(game["winners"]) > 1 for game in games)
    margins = sorted(game["scores"][0] - max(game["scores"][1:]) for game in games)
    assert [margin for margin, count in report["margins"] for _ in range(count)] == margins
    highcard("audit", "--all", "--db", any_db)


def test_a_seed_repeats_a_run_with_a_stateful_random_and_talkative_strategy(mine):
    def simulate(seed):
        flags = ("--bots", "mine:moody,random", "--seed", seed, "--json")
        done = programs.highcard("simulate", "--games", 10, *flags, cwd=mine.parent)
        return json.loads(done.stdout)

    assert simulate(1) == simulate(1)
    seeds = {game["seed"] for game in stored()}
    highcard("simulate", "--games", 10, "--seed", 2)
    assert (len(seeds), len({game["seed"] for game in stored()})) == (10, 20)


def test_the_manuals_strategy_beats_highest(mine):
    manual = (ROOT / "docs" / "strategies.md").read_text("utf-8")
    mine.write_text(re.search("```python\n(.*?)```", manual, re.DOTALL)[1])
    flags = ("--bots", f"{mine}:middling,highest", "--seed", 1, "--json")
    wins = json.loads(highcard("simulate", "--games", 300, *flags).stdout)["wins"]
    assert wins[0] > wins[1]


def test_a_failing_strategy_is_blamed_and_its_game_can_be_replayed(mine):
    bots = f"highest,{mine}:fails_in_game_3"
    done = programs.highcard("simulate", "--games", 9, "--bots", bots, status=1)
    aborted, *others = stored()
    assert [game["status"] for game in others] == ["finished"] * 2
    assert "strategy mine.py:fails_in_game_3 raised ZeroDivisionError" in done.stderr
    assert f"in game {aborted['id']}, turn 5 ({mine}, line 16)" in done.stderr
    assert "game 3 of 9" in done.stderr
    last_line = highcard("replay", aborted["id"]).stdout.splitlines()[-1]
    assert last_line == "Aborted: strategy mine.py:fails_in_game_3 failed in turn 5"
    highcard("audit", "--all")


def test_the_command_that_shows_a_failed_game_names_its_database(mine, db):
    flags = ["--games", 1, "--bots", f"{mine}:first_slot,lowest", "--db", db]
    suggested = highcard("simulate", *flags, status=1).stderr.partition("run: highcard")[2]
    assert "Aborted: strategy" in highcard(*shlex.split(suggested)).stdout


def test_picking_an_empty_slot_is_blamed_too(mine):
    done = highcard("simulate", "--games", 1, "--bots", f"{mine}:first_slot,lowest", status=1)
    assert re.search(r"first_slot picked the empty slot 0 in game \w{16}, turn 25", done.stderr)


def test_a_stalled_strategy_holds_no_lock_and_ctrl_c_leaves_only_whole_games(mine, db):
    flags = ["--games", "1000", "--bots", f"{mine}:stalls_in_game_61,highest", "--json", "--db", db]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*programs.PROGRAM, "simulate", *flags]
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as process:
        programs.wait_until(mine.with_name("stalled").exists, "the strategy to stall")
        highcard("deal", "--hands", 2, "--db", db)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(timeout=60) == 130
        assert json.loads(process.stdout.read())["games"] == 60
        assert process.stderr.read() == "interrupted: 60 of 1,000 games were played and stored\n"
    assert [game["status"] for game in stored("--db", db)] == ["finished"] * 61
    highcard("audit", "--all", "--db", db)


def test_a_database_that_fails_stops_the_run_with_its_cause(db):
    highcard("deck", "--db", db)
    with closing(sqlite3.connect(db)) as connection:
        connection.execute("CREATE TRIGGER broken BEFORE INSERT ON games BEGIN SELECT gone(); END")
    done = highcard("simulate", "--games", 10**6, "--db", db, status=1)
    assert "the database failed: no such function: gone" in done.stderr
    assert len(stored("--db", db)) == 1


def test_a_file_that_is_not_a_database_is_bad_input_and_stays_untouched(db):
    db.write_text("my notes")
    assert "not a Highcard" in highcard("simulate", "--games", 1, "--db", db, status=2).stderr
    assert db.read_text() == "my notes"


@pytest.mark.parametrize(
    ("bots", "source", "cause"),
    [
        ("highest", "", "2 to 10 names"),
        ("highest,best", "", "there is no strategy 'best': name one of highest, lowest"),
        ("highest,absent.py:f", "", "there is no file absent.py"),
        ("highest,no_such_module:f", "", "there is no module 'no_such_module'"),
        ("highest,bot.py:f", "f = 1", "bot.py has no function 'f'"),
        ("highest,bot.py:f", "def f(", "loading bot.py raised SyntaxError"),
        ("highest,bot.py:f", "async def f(view): return 0", "is async"),
    ],
)
def test_a_strategy_that_cannot_be_loaded_is_bad_input(bots, source, cause, db, monkeypatch):
    monkeypatch.chdir(db.parent)
    db.with_name("bot.py").write_text(source)
    done = highcard("simulate", "--games", 1, "--bots", bots, "--db", db, status=2)
    assert cause in done.stderr
    assert not db.exists()


HELPED = """
import os, sys
sys.path.append(os.path.join(os.path.dirname(__file__), "lib"))
import helper

def pick(view):
    import late.order
    assert helper.NAME == late.order.NAME == os.path.basename(os.path.dirname(__file__))
    return helper.choose(view.playable, key=lambda choice: choice[1])[0]
"""


def test_two_versions_with_the_same_file_names_each_run_their_own_code(tmp_path):
    for version, choose in (("v1", "max"), ("v2", "min"), (".", "None")):
        (tmp_path / version / "lib" / "late").mkdir(parents=True)
        (tmp_path / version / "bot.py").write_text(HELPED)
        (tmp_path / version / "helper.py").write_text(f"NAME, choose = {version!r}, {choose}")
        (tmp_path / version / "lib" / "late" / "order.py").write_text(f"NAME = {version!r}")
    flags = ("simulate", "--games", 5, "--seed", 1, "--json", "--bots")
    done = programs.highcard(*flags, "v1/bot.py:pick,v2/bot.py:pick", cwd=tmp_path)
    assert [player["name"] for player in stored()[0]["players"]] == ["v1", "v2"]
    built_in = json.loads(highcard(*flags, "highest,lowest", "--no-store").stdout)
    assert json.loads(done.stdout) == {**built_in, "bots": ["v1/bot.py:pick", "v2/bot.py:pick"]}


def test_a_helper_that_a_library_hides_is_pointed_out(tmp_path):
    (tmp_path / "heapq.py").write_text("")
    (tmp_path / "bot.py").write_text("import heapq\ndef pick(view): return view.playable[0][0]")
    bots = f"{tmp_path}/bot.py:pick,highest"
    done = highcard("simulate", "--games", 1, "--bots", bots, "--no-store")
    assert f"imports the library's heapq, not {tmp_path}/heapq.py" in done.stderr


def test_whatever_else_a_strategy_makes_print_goes_to_standard_error(tmp_path):
    (tmp_path / "loud.py").write_text(
        dedent("""
        import atexit, ctypes, os, sys
        atexit.register(print, "at exit")
        os.system("echo a child")
        ctypes.CDLL(None).puts(b"from C")
        print("the first stream", file=sys.__stdout__)
        def pick(view): return view.playable[0][0]
        """)
    )
    flags = ("--bots", "loud.py:pick,lowest", "--json", "--no-store")
    done = programs.highcard("simulate", "--games", 1, *flags, cwd=tmp_path)
    assert json.loads(done.stdout)["games"] == 1
    assert set(done.stderr.splitlines()) == {"at exit", "a child", "from C", "the first stream"}


def test_no_store_gives_the_same_report_and_keeps_nothing(home):
    flags = ("simulate", "--games", 20, "--seed", 3, "--bots", "random,counter")
    report = highcard(*flags, "--no-store").stdout
    assert not home.exists()
    assert report == highcard(*flags).stdout


def test_a_seed_gives_what_it_gave_in_the_release(release, mine):
    flags = ("simulate", "--games", 9, "--seed", 5, "--bots", "mine.py:moody,random", "--json")
    before = programs.highcard(*flags, program=release.program, cwd=mine.parent)
    assert programs.highcard(*flags, "--no-store", cwd=mine.parent).stdout == before.stdout


def test_the_interval_is_wilsons():
    assert wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_the_report_gives_rates_and_bars_that_never_mix_wins_with_losses():
    totals = Totals(["a", "b"])
    for scores in [(0, 11), (0, 10), (0, 1), (7, 7), (1, 0), (30, 0), (21, 0), (25, 0)]:
        totals.add(scores, events=1)
    report = text_report(totals, Simulation(8, ["a", "b"], HIGHCARD, {"packs": 1}))
    assert [" ".join(line.split()) for line in report.splitlines()] == [
        "8 games",
        "",
        "Seat Strategy Wins Rate 95% interval Mean score",
        "0 a 4 50.0% 21.5% to 78.5% 10.5",
        "1 b 3 37.5% 13.7% to 69.4% 3.6",
        "ties 1 12.5% 2.2% to 47.1%",
        "",
        "Margin: seat 0's score less seat 1's",
        f"-15 to -11 1 {'█' * 24}",
        f"-10 to -6 1 {'█' * 24}",
        f"-5 to -1 1 {'█' * 24}",
        f"0 1 {'█' * 24}",
        f"+1 to +5 1 {'█' * 24}",
        "+6 to +10 0",
        "+11 to +15 0",
        "+16 to +20 0",
        f"+21 to +25 2 {'█' * 48}",
        f"+26 to +30 1 {'█' * 24}",
    ]


def states(db):
    return [read_game(game.raw).state for game in asyncio.run(everything_in(db))]


def test_where_the_lowest_score_wins_the_report_agrees_with_the_stored_games(any_db):
    flags = ["simulate", "--games", 12, "--ruleset", "hearts", "--option", "hands=1", "--seed", 1]
    flags += ["--bots", "steady,random,random,random"]
    report = json.loads(highcard(*flags, "--json", "--db", any_db).stdout)
    scores = [game.scores for game in states(any_db)]
    assert (report["ruleset"], report["options"]["hands"], len(scores)) == ("hearts", 1, 12)
    assert report["wins"][0] == sum(own < min(others) for own, *others in scores) > 0
    assert report["places"][0] == [
        sum(sorted(game).index(game[0]) == place for game in scores) for place in range(4)
    ]
    margins = sorted(min(others) - own for own, *others in scores)
    assert [margin for margin, count in report["margins"] for _ in range(count)] == margins
    highcard("audit", "--all", "--db", any_db)
    text = highcard(*flags, "--no-store").stdout
    assert text.startswith("12 games of Hearts (hands=1); the lowest score wins\n")
    assert re.search("Seat +1st +2nd +3rd +4th +Mean place", text)


RULES = """\
'''Say a number.'''
from highcard.rules import Ask, ruleset

@ruleset("say", title="Say", seats=range(2, 6), usual_seats=3)
def say(table):
    for seat in table.seats:
        number = yield Ask(seat, "say", [0, 1, 2])
        table.score({seat: 10**9 // number})

@say.strategy
def one(view):
    return 1

@say.strategy
def stuck(view):
    while True: pass

def zero(view):
    return 0

def nine(view):
    return 9

def thinker(view):
    return 1 + (sum(1 for _ in range(300_000)) > 0) * (view.luck < 0.5)
"""


@pytest.fixture
def say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "say.py").write_text(RULES)
    return "simulate", "--ruleset", "say.py", "--games", 6, "--seed", 1


def test_a_file_is_played_at_its_usual_table_and_a_users_strategy_may_think_for_long(say):
    assert json.loads(highcard(*say, "--json").stdout)["bots"] == ["one"] * 3
    highcard("audit", "--all")
    text = highcard(*say, "--bots", "say.py:thinker,one", "--no-store").stdout
    assert "-500000000 to" in text and len(text.splitlines()) < 30


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("say.py:zero", r"in game ID, turn 2, the rules failed at say.py, line 8: ZeroDivision"),
        ("say.py:nine", r"'9' was not offered, in game ID, turn 2 \(.*say.py, line 21\)"),
        ("stuck", r"1,000,000 steps.* in game ID, turn 2 \(.*say.py, line 16\)"),
    ],
)
def test_a_failure_names_the_game_the_turn_and_the_line(say, bot, words, db):
    said = highcard(*say, "--bots", f"one,{bot}", "--db", db, status=1).stderr
    (game,) = states(db)
    assert re.search(words.replace("ID", game.id), said)
    assert game.status == "aborted"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--ruleset hearts --bots steady,random", "for Hearts, --bots takes 4 names"),
        ("--ruleset hearts --bots steady,random,random,highest", "name one of random, steady"),
        ("--ruleset hearts --packs 2", "hearts has no option 'packs'"),
        ("--ruleset hearts --option target=0", "target must be from 1 to 300"),
        ("--ruleset whist", "there is no ruleset 'whist'"),
    ],
)
def test_what_a_ruleset_does_not_take_is_named_and_nothing_is_stored(flags, cause, home):
    assert cause in highcard("simulate", "--games", 1, *flags.split(), status=2).stderr
    assert not home.exists()
