import json
import re
import shlex
import sys
from collections import Counter, defaultdict
from itertools import combinations
from statistics import fmean

import pytest

from highcard.game.commands import Settings
from highcard.offline import Bot, play_game
from highcard.rulesets.catalog import BUILT_IN
from highcard.services.arena.views import read_views, view_line
from highcard.services.game_writer import Destination
from highcard.tournaments.schedules import arena_groups, deal_seed, rotations
from tests.support import ROOT
from tests.support.in_process import highcard

HEARTS = ("--ruleset", "hearts", "--option", "hands=1", "--move-time", 20)


def arena(*arguments):
    return json.loads(highcard("arena", "--json", "--seed", 1, *arguments).stdout)


def games_in(export):
    """Return each game's events."""
    games = []
    for event in map(json.loads, export.splitlines()):
        if event["seq"] == 1:
            games.append([])
        games[-1].append(event)
    return [events for events in games if events[0]["type"] == "game_created"]


@pytest.mark.parametrize("seats", [2, 3, 4, 7])
@pytest.mark.parametrize("entrants", [2, 3, 4, 5, 6, 8, 30])
def test_every_entrant_has_every_seat_of_a_deal_equally_often_and_meets_all(entrants, seats):
    met = set()
    for deal in range(1, 101):
        groups = arena_groups(range(entrants), seats, deal)
        assert all(len(set(group)) == seats for group in groups)
        assert seats == 2 or len(groups) <= entrants
        had = Counter(
            one for group in groups for game in rotations(group) for one in enumerate(game)
        )
        assert len({had[seat, one] for seat in range(seats) for one in range(entrants)}) == 1
        met.update(pair for group in groups for pair in combinations(sorted(group), 2))
    assert met >= set(combinations(range(entrants), 2))


def test_the_report_agrees_with_the_stored_games_which_audit(any_db, tmp_path):
    entrants = ("steady", "a=random", "b=random", "c=random", "d=random", "e=random")
    report = arena(*entrants, *HEARTS, "--option", "hands=2", "--deals", 2, "--db", any_db)
    export = highcard("export", report["tournament"], "--db", any_db).stdout
    scores, points, shuffles = defaultdict(list), Counter(), defaultdict(set)
    for events in games_in(export):
        names = [event["name"] for event in events if event["type"] == "player_joined"]
        cards = [tuple(event["cards"]) for event in events if event["type"] == "pile_shuffled"]
        shuffles[events[0]["seed"]].update(cards)
        final = events[-1]["scores"]
        for name, own in zip(names, final, strict=True):
            scores[name].append(own)
            points[name] += sum(own < other for other in final) + (final.count(own) - 1) / 2
    # However the first hand was played, the second is the same at every table too.
    assert [len(cards) for cards in shuffles.values()] == [2, 2]
    assert report["standings"][0]["name"] == "steady"
    assert report["standings"][0]["margin"] > 0
    for one in report["standings"]:
        assert (one["games"], one["points"]) == (16, points[one["name"]])
        assert one["share"] == pytest.approx(one["points"] / 48, abs=1e-4)
        assert one["score"] == pytest.approx(fmean(scores[one["name"]]), abs=1e-4)
        assert one["score_interval"][0] <= one["score"] <= one["score_interval"][1]
    (tmp_path / "arena.jsonl").write_text(export)
    highcard("audit", tmp_path / "arena.jsonl")
    highcard("audit", "--all", "--db", any_db)


def test_the_students_first_bot_beats_random_play_and_house_bots_fill_the_table():
    bot = ROOT / "examples" / "hearts_bot.py"
    text = highcard(
        "arena", bot, "random", *HEARTS, "--deals", 25, "--seed", 1, "--no-store"
    ).stdout
    assert text.splitlines()[:3] == [
        "2 entrants, 25 deals from all 4 seats, 100 games that count, seed 1",
        "Hearts (hands=1); the lowest score wins",
        "steady fills 2 spare seats",
    ]
    assert re.search(r"\n1  hearts_bot .* 0\n2  random .* 0\n\nhearts_bot is ahead on margin", text)


def test_one_entrant_meets_the_rulesets_own_bot():
    report = arena("random", *HEARTS, "--deals", 1)
    assert [one["name"] for one in report["standings"]] == ["steady", "random"]
    highcard("audit", report["tournament"])


@pytest.mark.parametrize("name", ["hearts", "oh-hell", "crazy-eights"])
def test_a_process_gets_the_very_views_that_a_strategy_gets_here(name):
    ruleset, views = BUILT_IN.named(name), []

    def watching(view):
        views.append(view)
        return ruleset.strategies["random"](view)

    seats = ruleset.usual_seats
    options = {"hands": 2} if name != "crazy-eights" else {}
    bots = [Bot("w", "w", watching), *[Bot("r", "random", ruleset.strategies["random"])] * seats]
    for seed in (1, 2):
        settings = Settings(ruleset=name, options=options, seats=seats, bots=seats, seed=seed)
        signer = Destination(store=False).signer()
        play_game(settings, bots[:seats], signer, lambda: 0.3, ruleset=ruleset)
    received, firsts = zip(*read_views(view_line(view, whole=False) for view in views), strict=True)
    assert list(received) == views
    assert sum(firsts) == 2
    assert received[0].hand[0].suit


def test_a_command_is_sent_no_hidden_card_and_no_seed(write, tmp_path):
    source = """
        import json, os, sys
        for line in sys.stdin:
            view = json.loads(line)
            with open(f"sent-{os.getpid()}", "a") as sent:
                sent.write(line)
            print(json.dumps(view["choices"][: view["count"]]), flush=True)
    """
    write("bot.py", source)
    flags = (*HEARTS, "--deals", 1, "--seed", 3141592653, "--no-sandbox")
    report = arena(f"cmd:{sys.executable} bot.py", "steady", *flags)
    assert [one["forfeits"] for one in report["standings"]] == [0, 0]
    games = games_in(highcard("export", report["tournament"]).stdout)
    games = {events[0]["game"]: events for events in games}
    files = list(tmp_path.glob("sent-*"))
    assert len(files) == len(games) == 4
    for file in files:
        lines = file.read_text().splitlines()
        assert len(lines) == 14
        for line in lines:
            view = json.loads(line)
            events, own = games[view["history"][0]["game"]], f"hand:{view['seat']}"
            known = {
                card
                for event in events[: len(view["history"])]
                if event.get("target") in (own, "trick")
                for card in event["cards"]
            }
            # The stock is made of a whole pack, which only a seat that sees the stock is told.
            assert set(re.findall(r"\b(?:10|[2-9JQKA])[CDHS]\b", line)) == known
            for secret in ("seed", 3141592653, deal_seed(3141592653, 1), events[-1]["secret"]):
                assert not re.search(rf"\b{secret}\b", line)


def test_the_rest_rank_as_they_would_without_those_who_are_dropped(write, tmp_path):
    write("raises.py", "def pick(view):\n    return view.hand[99]")
    write("cheats.py", "def pick(view):\n    return ['JK'] * view.count")
    write("peeks.py", "def pick(view):\n    return view.piles['stock']")
    sound = ("steady", "a=random", "b=random", "c=random", "d=random")
    bad = ("raises.py", "cheats.py", "peeks.py", "chatty=cmd:echo 2C")
    alone = arena(*sound, *HEARTS, "--deals", 2, "--no-store", "--jobs", 1)
    mixed = arena(*sound[:2], *bad, *sound[2:], *HEARTS, "--deals", 2, "--jobs", 2)
    assert mixed["standings"][:5] == alone["standings"]
    failures = {one["name"]: one["failure"] for one in mixed["standings"][5:] if one["dropped"]}
    said = {name: failure["message"] for name, failure in failures.items()}
    assert re.fullmatch(
        rf"raised IndexError.* in turn 1 \({tmp_path}/raises.py, line 2\)", said["raises"]
    )
    assert re.search(r"choices( \w+){13}, .* 'JK' was not offered, in turn 1", said["cheats"])
    assert "KeyError('stock')" in said["peeks"]
    assert "returned '2C', which is not a JSON list" in said["chatty"]
    highcard("audit", mixed["tournament"])


def test_a_rare_failure_forfeits_one_game_which_its_command_replays(write):
    source = """
        def pick(view):
            assert view.luck > 0.012, [(event.seat, event.name) for event in view.history[1:5]]
            return view.choices[: view.count]
    """
    write("rare.py", source)
    others = ("a=random", "b=random", "c=random", "d=random")
    report = arena(*others, "rare.py", *HEARTS, "--deals", 4)
    rare = next(one for one in report["standings"] if one["name"] == "rare")
    assert rare["forfeits"] and not rare["dropped"]
    again = highcard(*shlex.split(rare["failure"]["replay"])[1:], status=1)
    assert f"rare {rare['failure']['message']}" in again.stdout
    highcard("audit", report["tournament"])


def test_when_too_few_are_left_the_report_still_says_why(write):
    write("broken.py", "def pick(view:")
    done = highcard("arena", "broken.py", *HEARTS)
    assert "Too few entrants are left" in done.stdout and "SyntaxError" in done.stdout
    highcard(*shlex.split(done.stderr.partition("verify it with: highcard")[2]))


# At a table of three the house bot is steady too, and their equal bids win nothing.
@pytest.mark.parametrize(("seats", "winner"), [(2, "steady"), (3, "random")])
def test_a_ruleset_from_a_file_is_played_at_any_of_its_tables(seats, winner):
    flags = ("--ruleset", ROOT / "examples" / "goofspiel.py", "--seats", seats)
    report = arena("random", "steady", *flags, "--until-sure")
    assert (report["ruleset"], report["seats"], report["winner"]) == ("goofspiel", seats, winner)
    assert report["deals"] < 100
    highcard("audit", report["tournament"])


def test_rules_that_fail_stop_the_arena_and_blame_no_entrant(write):
    write("cut.py", (ROOT / "tests/data/rulesets/cut.py").read_text() + "    1 // 0\n")
    done = highcard("arena", "random", "random", "--ruleset", "cut.py", "--seed", 1, status=1)
    assert "turn 1, the rules failed at cut.py, line 17: ZeroDivisionError" in done.stderr
    assert "That was deal 1 of --seed 1." in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("steady highest", "name one of random, steady"),
        ("steady random --seats 3", "--seats must be 4, not 3"),
        ("steady random --option moon=1", "hearts has no option 'moon'"),
        ("steady house-1=random", "kept for a house bot"),
    ],
)
def test_bad_usage_is_named_and_stores_nothing(words, cause, home):
    assert cause in highcard("arena", *HEARTS, *words.split(), status=2).stderr
    assert not home.exists()
