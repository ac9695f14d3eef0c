"""What an operator hides or releases stays in the hands of those who saw it."""

import asyncio
import json
import re
import shlex

import pytest

from highcard.rulesets.highcard.strategies import highest
from highcard.store.opening import open_store
from highcard_clients.sdk import Client, UnfairGame
from tests.ledger.support import delete_game, games, hosted, ids, store
from tests.support.holders import Holder, game_between
from tests.support.in_process import highcard
from tests.support.relay import relay_to


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "mirror.db"


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    for module in ("highcard.services.mirror", "highcard_clients.sdk.source"):
        monkeypatch.setattr(f"{module}.LONGEST_LAG_SECONDS", 0)


def claimed(db, *names):
    async def claim():
        async with open_store(db, write=True) as opened:
            return [await Holder(name).claims_in(opened) for name in names]

    return asyncio.run(claim())


def profile(name, *place):
    return json.loads(highcard("players", name, "--json", *place).stdout)


async def cheated(url):
    async with relay_to(url) as relay, Client(relay.url) as client:
        relay.rewrite = lambda sent: sent | {"entropy": "other"} if sent["op"] == "join" else sent
        seat = await client.join(await client.create(bots=["lowest"], clock=0), "Ada")
        with pytest.raises(UnfairGame) as unfair:
            await seat.play_with(highest)
    return seat.id, str(unfair.value)


def test_a_cheated_player_keeps_the_proof_when_the_game_is_hidden(db, home):
    with hosted(db) as url:
        game, complaint = asyncio.run(cheated(url))
        highcard("admin", "hide", game, "--db", db)
        command = shlex.split(complaint.partition("To show the fault: highcard ")[2])
        assert "entropy" in highcard(*command, status=1).stdout.splitlines()[-1]
        held_to = ("--server", url, "--receipts", home / "receipts")
        assert "this is your copy" in highcard("audit", game, *held_to, status=1).stdout
        said = highcard("audit", "--all", *held_to, status=1).stdout
        assert f"Game {game} FAILED" in said and f"game {game} is withdrawn" in said

        (home / "receipts" / f"{game}-archive.jsonl").unlink()
        said = highcard("audit", "--all", *held_to).stdout
        assert f"game {game} is withdrawn, and there is no copy" in said


def test_a_mirror_says_which_ratings_a_withdrawal_moved(tmp_path, any_db):
    db, copy = tmp_path / "source.db", any_db
    ada, bea = claimed(db, "Ada", "Bea")
    store(db, [game_between(ada, bea, resigning=[1]) for _ in range(2)])
    losses = ids(store(db, [game_between(ada, bea, resigning=[0]) for _ in range(2)]))
    with hosted(db) as url:
        highcard("mirror", url, "--db", copy)
        before = profile("Ada", "--db", copy)["rating"]
        for game in losses:
            highcard("admin", "hide", game, "--db", db)
        after = profile("Ada", "--db", db)["rating"]
        # A newer game moves the rating too, and is not laid at the withdrawal's door.
        store(db, [game_between(ada, bea, resigning=[1])])
        said = highcard("mirror", url, "--db", copy).stderr
        assert f"moved Ada's rating from {before} to {after} (+{after - before})" in said
        assert "moved Bea's rating" in said and after > before
        assert "rating" not in highcard("mirror", url, "--db", copy).stderr


def test_a_mirrors_owner_reads_all_that_it_holds(db, copy):
    logs = store(db, games(5))
    hidden = logs[2].state.id
    with hosted(db) as url:
        highcard("mirror", url, "--db", copy)
        commands = [(name, hidden) for name in ("replay", "log", "review", "export")]
        commands += [("replay", hidden[:8]), ("export", "--all"), ("stats",)]
        before = [highcard(*command, "--db", copy).stdout for command in commands]
        highcard("admin", "hide", hidden, "--db", db)
        highcard("mirror", url, "--db", copy)
    for command, text in zip(commands, before, strict=True):
        done = highcard(*command, "--db", copy)
        assert done.stdout == text and re.search("hidden on its|no longer shows", done.stderr)
    assert "hidden on its server" in highcard("audit", hidden, "--db", copy).stdout
    assert "index 2" in highcard("proof", hidden, "--db", copy).stdout
    assert "was hidden" in highcard("replay", hidden, "--db", db, status=2).stderr

    for limit in range(1, 6):
        lines = highcard("games", "--json", "--limit", limit, "--db", copy).stdout.splitlines()
        listed = [(one["id"], one.get("withdrawn")) for one in map(json.loads, lines)]
        due = [(one, "hidden" if one == hidden else None) for one in reversed(ids(logs))]
        assert listed == due[:limit]
    assert "[hidden on its server]" in highcard("games", "--db", copy).stdout
    assert not highcard("games", "--player", "nobody", "--db", copy).stdout


def test_a_mirrors_list_has_each_hidden_game_on_one_page(db, copy, monkeypatch):
    monkeypatch.setattr("highcard_clients.cli.commands.games.MAX_PAGE", 2)
    everything = ids(store(db, games(7)))
    with hosted(db) as url:
        highcard("mirror", url, "--db", copy)
        for game in (everything[0], *everything[3:5], everything[6]):
            highcard("admin", "hide", game, "--db", db)
        highcard("mirror", url, "--db", copy)
    lines = highcard("games", "--json", "--limit", 0, "--db", copy).stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == everything[::-1]


def test_a_mirror_notices_that_the_server_has_lost_a_game_that_it_had_fetched(db, copy):
    kept, lost, hidden = ids(store(db, games(3)))
    with hosted(db) as url:
        highcard("mirror", url, "--db", copy)
        highcard("admin", "hide", hidden, "--db", db)
        highcard("mirror", url, "--db", copy)
        delete_game(db, lost)
        said = highcard("mirror", url, "--db", copy, status=1).stderr
    assert f"lost or changed game {lost}" in said and kept not in said and hidden not in said
    highcard("audit", "--all", "--db", copy)


def test_a_profile_and_a_mirror_say_that_a_name_changed_hands(db, copy):
    first, bea = claimed(db, "Ada", "Bea")
    store(db, [game_between(first, bea)])
    with hosted(db) as url:
        highcard("mirror", url, "--db", copy)
        assert profile("Ada", "--server", url)["changed_hands"] == []
        highcard("admin", "release", "Ada", "--db", db)
        [second] = claimed(db, "Ada")
        said = highcard("mirror", url, "--db", copy).stderr
        assert f"Ada has changed hands, from the key {first.key} to {second.key}" in said
        for place in (("--db", db), ("--db", copy), ("--server", url)):
            [change] = profile("Ada", *place)["changed_hands"]
            assert (change["old_key"], change["new_key"]) == (first.key, second.key)
            assert "changed hands" in highcard("players", "Ada", *place).stdout


def test_a_client_says_that_a_name_has_changed_hands(db, tmp_path, monkeypatch, caplog):
    async def meet(url, device):
        async with Client(url) as ada, Client(url) as bea:
            monkeypatch.setenv("HIGHCARD_HOME", str(tmp_path / device))
            await ada.claim("Ada")
            theirs = await ada.join(await ada.create(clock=0), "Ada")
            await theirs.close()
            monkeypatch.setenv("HIGHCARD_HOME", str(tmp_path / "bea"))
            ours = await bea.join(theirs.id, "Bea")
            await ours.resign()
            await ours.ended()

    async def sit_down(url):
        async with Client(url) as client:
            return (await client.join(await client.create(clock=0))).name

    with hosted(db) as url:
        for _ in range(2):
            asyncio.run(meet(url, "first"))
        assert "changed hands" not in caplog.text
        highcard("admin", "release", "Ada", "--db", db)
        asyncio.run(meet(url, "second"))
        assert "the name Ada has changed hands since you last met it" in caplog.text
        monkeypatch.setenv("HIGHCARD_HOME", str(tmp_path / "first"))
        assert asyncio.run(sit_down(url)) == "Ada-2"
    assert "no longer yours" in caplog.text
