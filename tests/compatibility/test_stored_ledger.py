"""What release 0.2.0 stored: a ledger, names, withdrawals, a tournament and an arena."""

import json
import shutil

import pytest

from tests.compatibility.support import holds, id_in
from tests.support import DATA
from tests.support.holders import Holder
from tests.support.in_process import highcard

STORED = DATA / "released" / "schema-0002"
PINNED = ("--key", (STORED / "key").read_text().strip())
EXPORTS = ["rated.jsonl", "tournament.jsonl", "arena.jsonl"]


def text_of(name):
    return (STORED / name).read_bytes().decode()


def id_of(name):
    return id_in(STORED / name)


@pytest.fixture
def stored(db):
    shutil.copyfile(STORED / "games.db", db)
    return ("--db", db)


@pytest.mark.parametrize("name", [*EXPORTS, "pruned.jsonl"])
def test_an_export_verifies_and_imports(name):
    highcard("audit", STORED / name, *PINNED)
    highcard("import", STORED / name)
    assert highcard("export", id_of(name)).stdout == text_of(name)


def test_a_proof_verifies_offline():
    highcard("audit", STORED / "rated.jsonl", "--proof", STORED / "rated.tlog-proof", *PINNED)
    other = ("--proof", STORED / "rated.tlog-proof", *PINNED)
    highcard("audit", STORED / "pruned.jsonl", *other, status=1)


@pytest.mark.parametrize("first", [(), ("db", "upgrade"), ("db", "rebuild")], ids=" ".join)
def test_the_database_opens_whole(stored, first):
    if first:
        highcard(*first, *stored)
    highcard("audit", "--all", "--checkpoint", STORED / "checkpoint", *PINNED, *stored)
    for name in EXPORTS:
        assert highcard("export", id_of(name), *stored).stdout == text_of(name)
    for name, command in {
        "players.json": ("players",),
        "tournament.json": ("tournament", "show", id_of("tournament.jsonl")),
    }.items():
        assert holds(
            json.loads(highcard(*command, "--json", *stored).stdout), json.loads(text_of(name))
        )
    assert "pruned" in highcard("replay", id_of("pruned.jsonl"), *stored, status=2).stderr
    assert "Rude" not in highcard("games", *stored).stdout


async def test_its_names_stay_claimed_and_blocked(stored, host, wire):
    client = await wire(await host())
    for name, code in {"ada": "name_taken", "rude": "name_blocked"}.items():
        assert (await client.refused("claim", **Holder(name).claim_of()))["code"] == code
