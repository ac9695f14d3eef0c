"""The record commands, on games of other rulesets than the classic one."""

import csv
import io
import json
import random
import shutil

import pytest

from highcard.rulesets.highcard.review import review
from highcard.services.statistics.shuffle_bias import ShuffleTally
from highcard.system.ruleset_files import load_catalog
from highcard_clients.sdk import Client
from tests.ledger.support import game_of, hearts, hosted, ids, store
from tests.support.in_process import highcard
from tests.support.rulesets import CUT, Played, written
from tests.support.stores import command, finished_game

UNCHECKED = "not checked, since the ruleset is not at hand"


@pytest.fixture
def logs(home):
    return [finished_game("Ada", "Bo"), game_of(CUT, "Ada", "Cy"), hearts()]


def archives(logs):
    return "".join(log.archive().decode() for log in logs)


def objects(*arguments, **expected):
    return [json.loads(line) for line in highcard(*arguments, **expected).stdout.splitlines()]


def rows(*flags):
    text = highcard("export", "--all", *flags).stdout.removeprefix("\ufeff")
    return list(csv.DictReader(io.StringIO(text)))


def test_lists_give_the_classic_game_unless_asked_and_say_what_they_left_out(any_db, logs):
    classic, cut, last = store(any_db, logs)
    with hosted(any_db) as url:
        for at in (["--db", any_db], ["--server", url]):
            for listing in (["games"], ["export", "--all"], ["stats"]):
                assert "Left out: games of cut, hearts." in highcard(*listing, *at).stderr
                assert not highcard(*listing, "--ruleset", "hearts", *at).stderr
                assert (
                    "cut, hearts, highcard" in highcard(*listing, "--ruleset", "heart", *at).stderr
                )
            for flags, wanted in [
                ([], [classic]),
                (["--ruleset", "Hearts"], [last]),
                (["--ruleset", CUT], [cut]),
                (["--ruleset", "any"], logs),
                (["--ruleset", "any", "--player", "cy", "--player", "ADA"], [cut, last]),
                (["--player", "Bo", "--player", "Ada"], [classic]),
                (["--player", "Cy", "--player", "Ada"], []),
            ]:
                listed = objects("games", "--json", *flags, *at)
                assert [one["id"] for one in listed] == ids(wanted)[::-1]
                assert highcard("export", "--all", *flags, *at).stdout == archives(wanted)
                assert objects("stats", "--json", *flags, *at)[0]["games"] == len(wanted)
            assert "Hearts: Ada" in highcard("games", "--ruleset", "any", *at).stdout
            assert "not a ruleset's name" in highcard("games", "--ruleset", "a b", status=2).stderr
            assert "twice" in highcard("games", *["--player", "x"] * 3, *at, status=2).stderr


def test_one_game_is_reached_from_a_database_a_server_and_a_file(any_db, logs, tmp_path):
    log, file, proof = store(any_db, logs)[-1], tmp_path / "game.jsonl", tmp_path / "proof"
    file.write_bytes(log.archive())
    with hosted(any_db) as url:
        for named in (["last", "--db", any_db], [log.state.id[:8], "--server", url], [file]):
            assert highcard("export", *named).stdout == archives([log])
            assert (
                len(objects("log", *named, "--json", "--type", "move_made", "--seat", "bo")) == 14
            )
            assert "(play): 2C." in highcard("log", *named, "--turn", 2).stdout
            (report,) = objects("audit", *named, "--json")
            assert report["ok"] and report["rules_checked"]
            assert "only the classic game" in highcard("review", *named, status=2).stderr
        for at in (["--db", any_db], ["--server", url]):
            proof.write_text(highcard("proof", "last", *at).stdout)
            assert "entry 2 of 3" in highcard("audit", file, "--proof", proof).stdout
            assert "3 games" in highcard("audit", "--all", *at).stdout.splitlines()[-1]


def test_the_verdict_says_when_a_ruleset_is_not_at_hand(db, logs, tmp_path):
    game = store(db, logs)[1].state.id
    assert UNCHECKED in highcard("audit", game, "--db", db).stdout.splitlines()[-1]
    assert f"1 record were {UNCHECKED}" in highcard("audit", "--all", "--db", db).stdout
    for flags, unchecked in [([], [game]), (["--ruleset", CUT, "--jobs", 2], [])]:
        reports = objects("audit", "--all", "--json", "--db", db, *flags)
        assert [one["game"] for one in reports if not one["rules_checked"]] == unchecked
    assert highcard("audit", game, "--ruleset", CUT, "--db", db).stdout.endswith("passed.\n")
    missing = highcard("audit", game, "--ruleset", tmp_path / "no.py", "--db", db, status=2)
    assert "cannot read the ruleset" in missing.stderr


def test_an_installed_ruleset_counts_without_a_flag(db, logs, tmp_path, monkeypatch):
    info = tmp_path / "site" / "cutting-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: cutting\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[highcard.rulesets]\ncut = installed_cut\n")
    shutil.copy(CUT, info.parent / "installed_cut.py")
    monkeypatch.syspath_prepend(info.parent)
    assert UNCHECKED not in highcard("import", "-", "--db", db, stdin=logs[1].archive()).stderr
    assert objects("audit", "last", "--json", "--db", db)[0]["rules_checked"]


def test_the_ruleset_that_an_archive_names_is_never_looked_for(db, tmp_path, monkeypatch):
    path = written(tmp_path, "yield Ask(0, 'say', ['yes'])")
    archive = game_of(path).archive()
    path.write_text("open('ran', 'w').close()")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert UNCHECKED in highcard("import", "-", "--db", db, stdin=archive).stderr
    for name in ("audit", "log", "replay", "export"):
        highcard(name, "last", "--db", db)
    assert not (tmp_path / "ran").exists()


def test_every_ruleset_is_imported_mirrored_copied_hidden_and_pruned(any_db, logs, tmp_path):
    def held(db):
        highcard("audit", "--all", "--db", db)
        return highcard("export", "--all", "--ruleset", "any", "--db", db).stdout

    everything, game = archives(logs), logs[2].state.id
    mirror, copy, pruned = (tmp_path / name for name in ("mirror.db", "copy.db", "pruned.jsonl"))
    highcard("import", "-", "--db", any_db, stdin=everything.encode())
    with hosted(any_db) as url:
        assert UNCHECKED in highcard("mirror", url, "--db", mirror).stderr
        assert not highcard("mirror", url, "--db", tmp_path / "2.db", "--ruleset", CUT).stderr
        highcard("admin", "hide", game, "--db", any_db)
        assert held(any_db) == archives(logs[:2])
        assert "1 hidden" in highcard("mirror", url, "--db", mirror).stdout
        assert "hidden on its" in highcard("games", "--ruleset", "hearts", "--db", mirror).stdout
        highcard("admin", "unhide", game, "--db", any_db)
    highcard("db", "copy", any_db, copy)
    highcard("db", "backup", tmp_path / "backup.db", "--db", copy)
    highcard("db", "rebuild", "--db", any_db)
    for db in (any_db, mirror, copy, tmp_path / "backup.db"):
        assert held(db) == everything
    highcard("db", "prune", "--before", "2999-01-01", "--to", pruned, "--db", any_db)
    assert held(any_db) == ""
    highcard("import", pruned, "--db", any_db)
    assert held(any_db) == everything


async def test_receipts_hold_and_an_operator_ends_a_table_without_its_file(any_db, host, home):
    server = await host(any_db, options={"rulesets": load_catalog([CUT])})
    async with Client(server.url) as client:
        played, left = [
            await client.create(ruleset="cut", bots=["random"], pace=0, clock=0) for _ in range(2)
        ]
        await (await client.join(played, "Ada")).play_with(lambda view: view.choices[0])
        await client.join(left, "Ada")
        await command("admin", "abort", left, "--db", any_db)
    for at in (["--db", any_db], ["--server", server.url]):
        done = await command(
            "audit", "--all", "--ruleset", CUT, "--receipts", home / "receipts", *at
        )
        assert ["ok", "receipts", "2", "passed"] in map(str.split, done.stdout.splitlines())


def test_the_tables_have_places_hands_and_the_deal(db, logs):
    classic, _, last = store(db, logs)
    seats = rows("--ruleset", "any", "--format", "games.csv", "--db", db)
    assert list(seats[0])[-5:] == ["created_at", "deal", "play", "ruleset", "place"]
    reviewed = review(classic.events())
    assert [(float(row["deal"]), float(row["play"])) for row in seats[:2]] == list(
        zip(reviewed.deal, reviewed.play, strict=True)
    )
    assert tuple(int(row["place"]) for row in seats[4:]) == last.state.ending.places
    for row in seats[4:]:
        assert (row["ruleset"], row["deal"]) == ("hearts", "")
        assert (int(row["margin"]) >= 0) == (row["place"] == "1")

    moves = rows("--ruleset", "any", "--format", "plays.csv", "--db", db)
    for row in moves:
        assert set(row["choice"].split()) <= set(row["hand"].split())
        assert row["card"] == ("" if row["kind"] == "pass" else row["choice"])
    held = [(row["ruleset"], len(row["hand"].split())) for row in moves if row["seat"] == "0"]
    assert [size for name, size in held if name == "highcard"] == [3] * 24 + [2, 1]
    assert [size for name, size in held if name == "hearts"] == [13, *range(13, 0, -1)]


def test_stats_give_places_and_never_add_up_the_points_of_two_rulesets(db, logs):
    game = store(db, logs)[2].state
    (found,) = objects("stats", "--json", "--ruleset", "hearts", "--db", db)
    assert (found["moves"], found["shuffles"]["decks"]) == (56, 1)
    assert {one["name"]: (one["mean_place"], one["mean_score"]) for one in found["players"]} == {
        joined.name: (game.places[joined.seat], game.scores[joined.seat])
        for joined in game.entrants
    }
    assert found["margins"]["largest"] == sorted(game.scores)[1] - min(game.scores)
    (mixed,) = objects("stats", "--json", "--ruleset", "any", "--db", db)
    assert mixed["rulesets"] == {"highcard": 1, "cut": 1, "hearts": 1}
    assert (mixed["margins"], mixed["players"][0]["mean_score"]) == (None, None)
    assert "1 of hearts" in highcard("stats", "--ruleset", "any", "--db", db).stdout


@pytest.mark.parametrize(("rigged", "verdict"), [(0, "fair"), (0.1, "biased")])
def test_the_shuffles_of_a_short_pack_are_tested_too(rigged, verdict):
    luck, tally, game = random.Random(1), ShuffleTally(), Played("hearts").recorder.state
    pack = [face + suit for face in ("9", "10", "J", "Q", "K", "A") for suit in "CDHS"]
    for _ in range(2000):
        luck.shuffle(pack)
        if luck.random() < rigged:
            pack.sort(key=lambda code: code != "AS")
        tally.add(game, pack)
    assert (tally.bias().verdict, [test.name for test in tally.bias().tests]) == (
        verdict,
        ["ranks"],
    )
