"""The short form of `make faults`, and proof that its checks can fail."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from copy import deepcopy

import pytest

from benchmarks.faults.checks import faults
from benchmarks.faults.places import Place, can_lose_power, place_for
from benchmarks.faults.storm import Storm, weather
from tests.support.postgres import programs_folder


@pytest.fixture(scope="module")
def aftermath(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kills")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HIGHCARD_HOME", str(folder / "home"))
        patch.delenv("HIGHCARD_LIMITS", raising=False)
        storm = Storm(kills=5, tables=8, seed=1)
        return folder / "games.db", asyncio.run(
            weather(storm, Place(folder / "games.db"), folder, lambda _: None)
        )


def copy_without(source, target, *deletions):
    """Copy a database, and delete events from the copy."""
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
        triggers = new.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall()
        for (name,) in triggers:
            new.execute(f"DROP TRIGGER {name}")
        for game, first_seq in deletions:
            new.execute("DELETE FROM events WHERE game = ? AND seq >= ?", (game, first_seq))
        new.commit()


def last_plays(promises):
    """For each game between two guests, its last acknowledged play."""
    for game, promised in promises.games.items():
        plays = [claim for claim in promised.acknowledged if claim["type"] == "card_played"]
        if len(plays) == 52 and any(claim.get("name") == "Ada" for claim in promised.acknowledged):
            yield game, max(plays, key=lambda play: play["seq"])


async def test_kills_under_load_lose_nothing(aftermath):
    db, promises = aftermath
    assert await faults(db, promises) == []
    assert promises.plays >= 52
    assert promises.claims and promises.tournaments
    assert all(len(promised.pushed) > 20 for promised in promises.games.values())
    claims = [claim for game in promises.games.values() for claim in game.acknowledged]
    assert {"card_played", "move_made"} <= {claim["type"] for claim in claims}


async def weathered(trouble, folder, **options):
    with place_for(trouble, folder) as place:
        promises = await weather(
            Storm(2, 4, seed=1, everything=False, **options), place, folder, lambda _: None
        )
        assert place.outages and promises.plays
        return await faults(place.db, promises)


@pytest.mark.skipif(not programs_folder(), reason="PostgreSQL is not installed: there is no initdb")
async def test_a_crash_of_postgresql_loses_nothing(tmp_path):
    assert await weathered("postgresql", tmp_path) == []


@pytest.mark.skipif(not can_lose_power(), reason="it needs root, loop devices and mkfs.ext4")
class TestLossOfPower:
    async def test_it_loses_nothing(self, tmp_path):
        assert await weathered("power", tmp_path) == []

    @pytest.mark.skipif(not shutil.which("eatmydata"), reason="eatmydata is not installed")
    async def test_it_catches_a_server_that_does_not_sync(self, tmp_path):
        found = await weathered("power", tmp_path, without_fsync=True)
        assert any("acknowledged" in line for line in found)


async def test_the_checks_find_a_lost_play_and_half_a_command(aftermath, db):
    original, promises = aftermath
    (lost, play), (halved, whole_play), *_ = last_plays(promises)
    copy_without(original, db, (lost, play["seq"]), (halved, whole_play["seq"] + 1))

    found = await faults(db, promises)

    assert f"{lost}: acknowledged, but not in the log: {play}" in found
    assert any(line.startswith(f"{lost}: pushed, but not in the log") for line in found)
    assert f"{lost}: the game did not finish" in found
    assert [line for line in found if "half stored" in line] == [
        f"{halved}: the command at event {whole_play['seq']} is half stored"
    ]
    assert found[-1].startswith("audit --all failed")


async def test_the_checks_find_a_lost_claim_and_a_second_game_for_a_pairing(aftermath):
    db, promises = aftermath[0], deepcopy(aftermath[1])
    promises.claims["Gone"] = "0" * 64
    tournament, promised = next(iter(promises.tournaments.items()))
    twin = next(told for told in promised.pairings if told.game)._replace(game="another")
    promised.pairings.add(twin)

    assert await faults(db, promises) == [
        "the claim to Gone was acknowledged, and is gone",
        f"{tournament}: pushed, but not in the log: {twin}",
    ]


async def test_the_checks_find_a_changed_play_a_lost_game_and_a_doubled_one(aftermath):
    db, promises = aftermath[0], deepcopy(aftermath[1])
    (changed, play), (renamed, _), *_ = last_plays(promises)
    play["slot"] += 1
    promises.games["gone"] = promises.games.pop(renamed)

    assert set(await faults(db, promises)) == {
        f"{changed}: acknowledged, but not in the log: {play}",
        f"{renamed}: no client was told of this game, so a resent create made two",
        "gone: an acknowledged game is not in the database",
        "gone: the feed lacks its game_ended",
        f"{renamed}: the feed has one game_ended too many",
    }
