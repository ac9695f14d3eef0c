"""What release 0.3.0 stored: every ruleset, signed moves, and a tournament of version 2."""

import json
import shutil

import pytest

from tests.compatibility.support import holds, id_in
from tests.support import DATA
from tests.support.in_process import highcard

STORED = DATA / "released" / "schema-0003"
PINNED = ("--key", (STORED / "key").read_text().strip())
# Goofspiel was an author's own file, which is not at hand.
GAMES = ["highcard", "hearts", "oh-hell", "crazy-eights", "goofspiel"]
EXPORTS = [STORED / f"{name}.jsonl" for name in (*GAMES, "tournament")]


@pytest.mark.parametrize("name", GAMES)
def test_a_game_is_decided_and_told_as_it_was(name):
    archive = STORED / f"{name}.jsonl"
    report = json.loads(highcard("audit", archive, "--json", *PINNED).stdout)
    assert report["rules_checked"] == (name != "goofspiel")
    assert highcard("replay", archive).stdout.encode() == (STORED / f"{name}.txt").read_bytes()


def test_the_exports_import():
    highcard("import", *EXPORTS)
    for export in EXPORTS:
        assert highcard("export", id_in(export)).stdout.encode() == export.read_bytes()


@pytest.mark.parametrize("first", ["upgrade", "rebuild"])
def test_the_database_opens_whole(db, first):
    shutil.copyfile(STORED / "games.db", db)
    highcard("db", first, "--db", db)
    highcard("audit", "--all", "--checkpoint", STORED / "checkpoint", *PINNED, "--db", db)
    for export in EXPORTS:
        assert highcard("export", id_in(export), "--db", db).stdout.encode() == export.read_bytes()
    for name, command in {
        "players.json": ("players", "--ruleset", "goofspiel"),
        "tournament.json": ("tournament", "show", id_in(EXPORTS[-1])),
    }.items():
        now = json.loads(highcard(*command, "--json", "--db", db).stdout)
        assert holds(now, json.loads((STORED / name).read_bytes()))
