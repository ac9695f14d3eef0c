"""The commands, against a server in this process and against its database."""

import asyncio
import json

import pytest

from highcard.rulesets.highcard.strategies import highest
from highcard.system.keyfile import load_signer
from highcard.tournaments.log import parse_tournament
from tests.support import programs
from tests.support.in_process import highcard
from tests.support.wire import eventually, http
from tests.tournaments.holding import events_of, sealed_anew

QUICK = ("--pace", 0, "--pause", 0)


async def run(*arguments, **options):
    return await asyncio.to_thread(highcard, *arguments, **options)


@pytest.fixture
def tournament(url):
    async def command(*arguments, **options):
        return await run("tournament", *arguments, "--server", url, **options)

    return command


@pytest.fixture
async def finished(client):
    tournament = await client.tournaments.create(
        "Cup", "round-robin", bots=["highest", "lowest"], pace=0, pause=0
    )
    entry = await client.tournaments.enter(tournament, "Zoë")
    await client.tournaments.start(tournament)
    return await entry.play_with(highest)


async def test_an_organiser_holds_one(tournament, client, url, db):
    created = await tournament(
        "create", "--title", "[b]Cup", "--format", "swiss", "--rounds", 2, "--bot", "random", *QUICK
    )
    (found,) = created.stdout.split()
    link = f"{url}/tournaments/{found}"
    assert link in created.stderr
    assert "2 entrants" in (await tournament("start", found, status=2)).stderr
    await tournament("add-bot", found[:5], "random", "Wren=lowest", "Gone=lowest")
    await client.tournaments.enter(found, "Ada")
    await run("tournament", "remove", link, "gone")
    assert "Ada has withdrawn" in (await tournament("withdraw", "last")).stderr
    waiting = json.loads((await tournament("show", found, "--json")).stdout)
    assert (waiting["status"], waiting["rounds"]) == ("waiting", [])
    assert [(one["name"], one["points"], one["games"]) for one in waiting["standings"]] == [
        ("random", 0, 0),
        ("random-2", 0, 0),
        ("Wren", 0, 0),
    ]
    assert "3 entrants, 2 rounds" in (await tournament("start", found)).stderr
    view = await (await client.tournaments.watch(found)).ended()
    text = (await run("tournament", "show", link)).stdout
    assert text == (await run("tournament", "show", found[:4], "--db", db)).stdout
    assert text.startswith("[b]Cup\n") and f"Won by {view.winners[0]}" in text
    assert all(p.game in text for played in view.rounds for p in played.pairings)
    assert "has finished" in (await tournament("cancel", found, status=1)).stderr


async def test_the_json_is_the_same_from_the_server_its_api_and_its_database(finished, url, db):
    for command, path in ((("show", finished.id), f"/{finished.id}"), (("list",), "")):
        expected = json.loads((await http(url, f"/api/tournaments{path}"))[2])
        for place in (("--server", url), ("--db", db)):
            assert (
                json.loads((await run("tournament", *command, "--json", *place)).stdout) == expected
            )
    assert f"{finished.id}  " in (await run("tournament", "list", "--db", db)).stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("create", "--title", "Cup", "--clock", 0), "needs a clock"),
        (("create", "--title", "Cup", "--format", "round-robin", "--rounds", 3), "only Swiss"),
        (("create", "--title", " "), "a title is one line"),
        (("create", "--title", "Cup", "--bot", "mine.py:pick"), "highcard bot ID"),
        (("show", "a" * 16), "there is no tournament"),
        (("start", "zzz"), "there is no tournament"),
    ],
)
async def test_bad_input_is_explained_and_creates_nothing(arguments, said, tournament):
    assert said in (await tournament(*arguments, status=2)).stderr
    assert "no tournaments yet" in (await tournament("list")).stderr


async def test_an_export_is_audited_offline_and_imported(finished, url, db, tmp_path):
    exported = (await run("export", finished.id, "--server", url)).stdout
    assert exported == (await run("export", finished.id, "--db", db)).stdout
    file, elsewhere = tmp_path / "cup.jsonl", tmp_path / "elsewhere.db"
    file.write_text(exported, encoding="utf-8")
    key = ("--key", load_signer().public_key)
    for place in ((file,), (f"{url}/tournaments/{finished.id}",), (finished.id, "--db", db)):
        assert "3 games, each passing" in (await run("audit", *place, *key)).stdout
    for _ in range(2):
        await run("import", file, "--db", elsewhere)
    shown = json.loads(
        (await run("tournament", "show", "last", "--json", "--db", elsewhere)).stdout
    )
    assert (shown["imported"], shown["winners"]) == (True, finished.winners)
    assert (await run("export", finished.id, "--db", elsewhere)).stdout == exported
    await run("audit", "--all", "--db", elsewhere)


async def test_the_audit_of_a_file_catches_what_the_real_key_signed(finished, client, tmp_path):
    lines, archive = (
        await client.tournaments.log(finished.id),
        await client.tournaments.archive(finished.id),
    )
    raw, games = parse_tournament(lines), archive.removeprefix(lines)
    missing = finished.rounds[1].pairings[0].game

    def forged(kind, change):
        events = events_of(raw)
        change(next(event for event in events if event["type"] == kind))
        return b"".join(sealed_anew(raw, events, load_signer()).archive_lines()) + games

    for data, said in (
        (forged("pairing_decided", lambda e: e["result"].update(scores=[1, 0])), "another result"),
        (forged("pairing_made", lambda e: e.update(entrants=[0, 1])), "the schedule calls for"),
        (archive.replace(await client.archive(missing), b""), f"game {missing} is missing"),
    ):
        key = load_signer().public_key
        assert said in (await run("audit", "-", "--key", key, stdin=data, status=1)).stdout
        await run("import", "-", "--db", tmp_path / "new.db", stdin=data, status=1)


async def test_a_hidden_tournament_is_gone_until_it_is_brought_back(finished, tournament, url, db):
    await run("admin", "hide", finished.id, "--db", db)
    for path in (
        "/api/tournaments/{}",
        "/tournaments/{}/archive.jsonl",
        "/tournaments/{}/log.jsonl",
    ):
        assert (await http(url, path.format(finished.id)))[0] == 410
    assert "was hidden" in (await tournament("show", finished.id, status=2)).stderr
    assert (await tournament("list")).stdout == ""
    await run("audit", "--all", "--db", db)
    await run("admin", "unhide", finished.id, "--db", db)
    assert finished.id in (await tournament("list")).stdout
    await run("admin", "hide", finished.rounds[0].pairings[0].game, "--db", db)
    assert "1 withdrawn, and not seen" in (await run("audit", finished.id, "--server", url)).stdout


async def test_a_mirror_shows_the_same_and_prune_spares_the_games(finished, url, db, tmp_path):
    pruning = ("db", "prune", "--before", "2999-01-01", "--to", tmp_path / "old.jsonl", "--db", db)
    await asyncio.to_thread(programs.highcard, *pruning)
    mirror = tmp_path / "mirror.db"

    async def is_entered():
        return (await http(url, "/ledger/checkpoint"))[2].split("\n")[1] == "4"

    await eventually(is_entered, True)
    await run("mirror", url, "--db", mirror)
    here, there = [
        await run("tournament", "show", finished.id, "--db", one) for one in (db, mirror)
    ]
    assert here.stdout == there.stdout
    assert "3 games, each passing" in (await run("audit", finished.id, "--db", mirror)).stdout
