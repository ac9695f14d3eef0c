"""What release 0.1.0 stored. Add a folder for each new format, and never change an old one."""

import asyncio
import json
import shutil

import pytest

from tests.support import DATA
from tests.support.in_process import highcard
from tests.support.stores import assert_audits_clean

RELEASES = sorted((DATA / "released").glob("format-*"))
ARCHIVES = sorted((DATA / "released").glob("format-*/*.jsonl"))


def named(path):
    return str(path.relative_to(DATA / "released"))


def upgraded(release, db):
    shutil.copyfile(release / "games.db", db)
    highcard("db", "upgrade", "--db", db)
    return db


def text_of(path):
    return path.read_bytes().decode()


@pytest.mark.parametrize("archive", ARCHIVES, ids=named)
def test_an_old_archive_verifies_replays_and_imports(archive):
    receipts = archive.with_suffix(".receipts")
    highcard("audit", archive, *(["--receipts", receipts] if receipts.exists() else []))
    assert highcard("replay", archive).stdout == text_of(archive.with_suffix(".txt"))
    highcard("import", archive)
    game = json.loads(text_of(archive).partition("\n")[0])["game"]
    assert highcard("export", game).stdout == text_of(archive)


@pytest.mark.parametrize("release", RELEASES, ids=named)
def test_an_old_database_opens_whole(release, db):
    highcard("audit", "--all", "--db", upgraded(release, db))
    for archive in release.glob("*.jsonl"):
        game = json.loads(text_of(archive).partition("\n")[0])["game"]
        assert highcard("export", game, "--db", db).stdout == text_of(archive)
        assert highcard("replay", game, "--db", db).stdout == text_of(archive.with_suffix(".txt"))
    listed = [
        json.loads(line) for line in highcard("games", "--json", "--db", db).stdout.splitlines()
    ]
    assert {game["kind"] for game in listed} == {"game", "deal", "deck"}
    assert [game["imported"] for game in listed].count(True) == 1


@pytest.mark.parametrize("release", RELEASES, ids=named)
async def test_an_old_unfinished_game_is_played_on_with_its_tokens(release, db, host, wire):
    shutil.copyfile(release / "games.db", db)
    server = await host()
    north, south = await wire(server), await wire(server)
    (game,) = [game["id"] for game in (await north.ok("list", status="playing"))["games"]]
    assert (await south.join(game, "South"))["seat"] == 1
    await north.join(game, "North")
    await asyncio.gather(north.play_on(game, 0), south.play_on(game, 1))
    await assert_audits_clean(db)
