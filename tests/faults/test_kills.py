"""The short form of `make faults`, and proof that its checks can fail."""

import asyncio
import sqlite3
from contextlib import closing
from copy import deepcopy

import pytest

from benchmarks.faults.checks import faults
from benchmarks.faults.storm import Storm, weather


@pytest.fixture(scope="module")
def aftermath(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kills")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HIGHCARD_HOME", str(folder / "home"))
        patch.delenv("HIGHCARD_LIMITS", raising=False)
        storm = Storm(kills=5, tables=8, seed=1)
        return folder / "games.db", asyncio.run(weather(storm, folder / "games.db", lambda _: None))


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


def last_plays(testimony):
    """For each game between two remote players, its last acknowledged play."""
    for game, promises in testimony.games.items():
        plays = [claim for claim in promises.acknowledged if claim["type"] == "card_played"]
        if len(plays) == 52:
            yield game, max(plays, key=lambda play: play["seq"])


async def test_kills_under_load_lose_nothing(aftermath):
    db, testimony = aftermath
    assert await faults(db, testimony) == []
    assert testimony.plays >= 52
    assert all(len(promises.pushed) > 100 for promises in testimony.games.values())


async def test_the_checks_find_a_lost_play_and_half_a_command(aftermath, db):
    original, testimony = aftermath
    (lost, play), (halved, whole_play), *_ = last_plays(testimony)
    copy_without(original, db, (lost, play["seq"]), (halved, whole_play["seq"] + 1))

    found = await faults(db, testimony)

    assert f"{lost}: acknowledged, but not in the log: {play}" in found
    assert any(line.startswith(f"{lost}: pushed, but not in the log") for line in found)
    assert f"{lost}: the game did not finish" in found
    assert [line for line in found if "half stored" in line] == [
        f"{halved}: the command at event {whole_play['seq']} is half stored"
    ]
    assert found[-1].startswith("audit --all failed")


async def test_the_checks_find_a_changed_play_a_lost_game_and_a_doubled_one(aftermath):
    db, testimony = aftermath[0], deepcopy(aftermath[1])
    (changed, play), (renamed, _), *_ = last_plays(testimony)
    play["slot"] += 1
    testimony.games["gone"] = testimony.games.pop(renamed)

    assert set(await faults(db, testimony)) == {
        f"{changed}: acknowledged, but not in the log: {play}",
        f"{renamed}: no client was told of this game, so a resent create made two",
        "gone: an acknowledged game is not in the database",
    }
