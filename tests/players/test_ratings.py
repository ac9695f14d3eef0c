"""Which games count, and that the ratings follow from the ledger alone."""

import asyncio
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from highcard.game.commands import Join
from highcard.players.ratings import Rating, rate
from highcard.rulesets.highcard.review import split
from highcard.store.opening import open_store
from highcard.store.players import names
from tests.support import ROOT
from tests.support.holders import Holder, game_between, won_by_resignation
from tests.support.in_process import highcard
from tests.support.stores import execute


@pytest.fixture(autouse=True)
def seeded():
    random.seed(1)


def players(*arguments):
    return json.loads(highcard("players", *arguments, "--json").stdout)


def ratings_in(db):
    return {one["name"]: one["rating"] for one in players("--db", db)["players"]}


def rated_by_hand(logs):
    ratings = {}
    for log in logs:
        seated = [player.name for player in log.state.players]
        after = rate([ratings.get(name, Rating()) for name in seated], log.state.places)
        ratings |= dict(zip(seated, after, strict=True))
    return {name: round(rating.mean) for name, rating in ratings.items()}


@pytest.fixture
async def club(db):
    """Three holders, and the 24 games that they have played, in the ledger's order."""
    async with open_store(db, write=True) as store:
        holders = [await Holder(name).claims_in(store) for name in ("Ada", "Bea", "Cy")]
        logs = [game_between(*random.sample(holders, random.choice((2, 3)))) for _ in range(24)]
        for log in logs:
            await store.add([log])
    return holders, logs


def test_a_win_moves_both_ratings_and_thirty_games_settle_them():
    winner, loser = rate([Rating(), Rating()], [1, 2])
    assert (round(winner.mean), round(loser.mean), round(winner.deviation)) == (1541, 1459, 147)
    pair, settled = [Rating(), Rating()], []
    for number in range(40):
        pair = rate(pair, [1, 2] if number % 2 else [2, 1])
        settled.append(not pair[0].is_provisional)
    assert 25 <= settled.index(True) <= 30


@pytest.mark.parametrize("seats", range(2, 11))
def test_a_better_place_never_earns_less(seats):
    after = [rating.mean for rating in rate([Rating()] * seats, range(1, seats + 1))]
    assert after == sorted(after, reverse=True)
    assert after[0] > 1500 > after[-1]


RATINGS = st.builds(Rating, st.floats(800, 2200), st.floats(20, 160))
PLACES = st.lists(st.integers(1, 10), min_size=2, max_size=10)


@settings(derandomize=True, deadline=None)
@given(RATINGS, PLACES)
def test_among_equals_a_better_place_gains_more_and_a_shared_place_the_same(rating, placed):
    after = rate([rating] * len(placed), placed)
    assert sum(one.mean - rating.mean for one in after) == pytest.approx(0, abs=1e-4)
    for place, own in zip(placed, after, strict=True):
        for other_place, other in zip(placed, after, strict=True):
            if place < other_place:
                assert own.mean > other.mean
            elif place == other_place:
                assert own.mean == pytest.approx(other.mean, abs=2e-6)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(RATINGS, st.integers(2, 10)), min_size=2, max_size=10))
def test_doing_better_never_costs_a_player_whoever_else_plays(seats):
    before, (own, *others) = zip(*seats, strict=True)
    assert rate(before, [own - 1, *others])[0].mean >= rate(before, [own, *others])[0].mean


def test_the_manuals_example_has_joint_winners_gain_the_most():
    after = rate([Rating()] * 5, [1, 1, 3, 4, 5])
    assert [round(one.mean - 1500, 1) for one in after] == [49.2, 49.2, 0, -32.8, -65.6]


async def test_one_win_under_a_new_name_does_not_top_the_provisional_players(db):
    async with open_store(db, write=True) as store:
        ada, bea, new, cy = [await Holder(n).claims_in(store) for n in ("Ada", "Bea", "New", "Cy")]
        await store.add([game_between(new, cy, resigning=[1])])
        for number in range(20):
            await store.add([game_between(ada, bea, resigning=[number % 2])])
    board = (await asyncio.to_thread(players, "--db", db))["players"]
    assert [one["name"] for one in board] == ["Ada", "Bea", "New", "Cy"]
    assert all(one["provisional"] for one in board)
    assert max(board, key=lambda one: one["rating"])["name"] == "New"


async def test_a_proof_counts_in_the_last_of_ten_seats(db):
    async with open_store(db, write=True) as store:
        ada = await Holder("Ada").claims_in(store)
        await store.add([game_between(*map(Join, "BCDEFGHJK"), ada)])
    assert len((await asyncio.to_thread(players, "Ada", "--db", db))["recent"]) == 1


def test_ratings_that_an_older_formula_stored_are_worked_out_again(club, db):
    before = players("--db", db)
    asyncio.run(execute(db, "UPDATE ratings SET standing = '{}'"))
    asyncio.run(execute(db, "UPDATE projections SET version = 1 WHERE name = 'ratings'"))
    highcard("db", "upgrade", "--db", db)
    assert players("--db", db) == before


def test_whoever_resigns_is_last_whatever_their_score():
    for _ in range(5):
        game = game_between(Join("A"), Join("B"), Join("C"), resigning=[1]).state
        assert game.places[1] == 3
        assert [seat for seat, place in enumerate(game.places) if place == 1] == [
            *game.ending.winners
        ]


async def test_only_fair_games_between_the_holders_of_their_names_are_rated(any_db):
    async with open_store(any_db, write=True) as store:
        ada, bea = [await Holder(name).claims_in(store) for name in ("Ada", "Bea")]
        counted, late = game_between(ada, bea), Holder("Cy")
        copied = counted.state.entrants[1].entropy
        await store.add(
            [
                counted,
                game_between(ada, Join("Bea")),
                game_between(ada, Join("Bea", entropy=copied)),
                game_between(ada, Holder("Bea")),
                game_between(ada, Join("Bea", "random")),
                game_between(ada, Join("Bea", "random"), seed=7),
                game_between(ada, late),
                game_between(ada, bea, unlisted=True),
                game_between(ada, bea, imported=True),
                game_between(ada, bea, aborted=True),
            ]
        )
        await late.claims_in(store)
    board = await asyncio.to_thread(players, "--db", any_db)
    assert {one["name"]: (one["games"], one["rating"]) for one in board["players"]} == {
        name: (1, rating) for name, rating in rated_by_hand([counted]).items()
    }
    ada, bea, cy = [
        await asyncio.to_thread(players, name, "--db", any_db) for name in ("ada", "Bea", "Cy")
    ]
    assert [len(profile["recent"]) for profile in (ada, bea, cy)] == [7, 1, 0]
    assert [(one["name"], one["games"]) for one in ada["against_bots"]] == [("random", 1)]


def test_a_profile_adds_up_to_its_games(club, db):
    _, logs = club
    assert ratings_in(db) == rated_by_hand(logs)
    seated = [(log.state, [player.name for player in log.state.players]) for log in logs]
    hers = [(game, at.index("Ada"), at) for game, at in seated if "Ada" in at]
    ada = players("Ada", "--db", db)

    assert (ada["games"], len(ada["history"])) == (len(hers), len(hers))
    assert ada["wins"] == sum(game.ending.winners == (seat,) for game, seat, _ in hers)
    mean = sum(split(game).play[seat] for game, seat, _ in hers) / len(hers)
    assert ada["play_interval"][0] < ada["play"] == round(mean, 2) < ada["play_interval"][1]
    assert (ada["history"][-1]["rating"], ada["provisional"]) == (ada["rating"], True)
    assert [one["id"] for one in ada["recent"]] == [game.id for game, _, _ in hers][::-1][:20]
    (bea,) = [one for one in ada["head_to_head"] if one["name"] == "Bea"]
    leads = [g.scores[seat] - g.scores[at.index("Bea")] for g, seat, at in hers if "Bea" in at]
    assert (bea["games"], bea["wins"]) == (len(leads), sum(lead > 0 for lead in leads))
    assert f"Ada is rated {ada['rating']}?" in highcard("players", "ADA", "--db", db).stdout
    assert "a few wins show little" in highcard("players", "--db", db).stdout


def test_a_hidden_game_stops_counting_and_counts_again_in_its_place(club, db):
    _, logs = club
    before = players("Ada", "--db", db)
    highcard("admin", "hide", logs[3].state.id, "--db", db)
    assert ratings_in(db) == rated_by_hand(logs[:3] + logs[4:]) != rated_by_hand(logs)
    highcard("admin", "unhide", logs[3].state.id, "--db", db)
    assert players("Ada", "--db", db) == before
    highcard("admin", "hide", "--player", "Cy", "--db", db)
    assert ratings_in(db).keys() == {"Ada", "Bea"}


def test_a_rebuild_a_copy_and_a_prune_leave_the_ratings_as_they_are(club, db, tmp_path):
    before = players("--db", db), players("Bea", "--db", db)
    highcard("run", "--players", "Ada,Bea", "--db", db)
    highcard("db", "prune", "--before", "2999-01-01", "--to", tmp_path / "old.jsonl", "--db", db)
    assert (tmp_path / "old.jsonl").read_text().count("game_created") == 1
    asyncio.run(execute(db, "UPDATE ratings SET standing = '{}'"))
    assert players("--db", db) != before[0]
    highcard("db", "rebuild", "--db", db)
    highcard("db", "copy", db, tmp_path / "copy.db")
    for each in (db, tmp_path / "copy.db"):
        assert (players("--db", each), players("Bea", "--db", each)) == before
    highcard("admin", "release", "Cy", "--db", tmp_path / "copy.db")


async def test_each_ruleset_has_its_own_ratings_from_games_with_its_usual_options(club, db):
    (ada, bea, cy), logs = club
    goofspiel = ROOT / "examples" / "goofspiel.py"
    counted = [won_by_resignation("oh-hell", cy, ada, bea), won_by_resignation(goofspiel, bea, cy)]
    short = won_by_resignation("oh-hell", ada, bea, cy, cards=1)
    async with open_store(db, write=True) as store:
        for log in (short, *counted):
            await store.add([log])

    def check():
        assert ratings_in(db) == rated_by_hand(logs)
        every = players("--ruleset", "any", "--db", db)
        assert (every["total"], every["rulesets"]) == (8, ["highcard", "goofspiel", "oh-hell"])
        best = players("--ruleset", "oh-hell", "--db", db)["players"]
        assert [(one["name"], one["games"], one["play"]) for one in best] == [
            (name, 1, None) for name in ("Cy", "Ada", "Bea")
        ]
        profile = players("Cy", "--ruleset", "oh-hell", "--db", db)
        assert [point["game"] for point in profile["history"]] == [counted[0].state.id]
        assert [game["rating"] for game in profile["recent"]] == [best[0]["rating"], None]
        assert [one["ruleset"] for one in profile["ratings"]] == [
            "goofspiel",
            "oh-hell",
            "highcard",
        ]
        assert players("Cy", "--db", db)["ruleset"] == "highcard"
        assert "goofspiel" in highcard("players", "Cy", "--db", db).stdout
        highcard("admin", "hide", counted[1].state.id, "--db", db)
        assert players("--ruleset", goofspiel, "--db", db)["players"] == []

    await asyncio.to_thread(check)


def test_a_mirrors_leaderboard_is_the_servers(club, db, serve, tmp_path):
    ids, mirror = [log.state.id for log in club[1]], tmp_path / "mirror.db"
    highcard("admin", "hide", ids[2], "--db", db)
    server, seen = serve(), []
    for change in ((), ("hide", ids[9]), ("unhide", ids[2]), ("release", "Cy")):
        if change:
            highcard("admin", *change, "--db", db)
        highcard("mirror", server.url, "--db", mirror)
        seen.append(players("--server", server.url))
        assert players("--db", mirror) == seen[-1] not in seen[:-1]
        assert players("Ada", "--db", mirror) == json.loads(server.get("/api/players/Ada"))


async def test_a_released_name_starts_afresh_under_its_next_key(club, db):
    (old, bea, _), _ = club
    async with open_store(db, write=True) as store:
        assert await names.release(store, "ada") == "Ada"
        new = await Holder("Ada").claims_in(store)
        await store.add([game_between(old, bea), game_between(new, bea)])
    ada = await asyncio.to_thread(players, "Ada", "--db", db)
    assert (ada["key"], ada["games"], len(ada["recent"])) == (new.key, 1, 1)
    assert (await asyncio.to_thread(players, "--db", db))["total"] == 3
