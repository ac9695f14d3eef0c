"""From release 0.1.0's schema to today's, and projections from one version to the next."""

import asyncio
import os
import pty
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from sqlalchemy import inspect

from highcard.errors import StorageFailed
from highcard.ledger.entries import ref
from highcard.store import upgrading
from highcard.store.opening import open_store, open_to_rebuild
from highcard.store.projections import game_list
from highcard.store.projections.list_rebuild import GAME_LIST
from highcard.store.projections.projection import restart, steps
from tests.support import DATA
from tests.support.programs import PROGRAM, highcard
from tests.support.stores import (
    assert_audits_clean,
    command,
    entries_in,
    everything_in,
    execute,
    fill,
    listed,
)

RELEASED = DATA / "released" / "format-1" / "games.db"
DIES_AT_THE_END_OF_THE_MIGRATION = """
import os, sys
from highcard.store import upgrading
from highcard_clients.cli.main import main
upgrading.prepare = lambda *_: os.kill(os.getpid(), 9)
main()
"""


@pytest.fixture
def old_file(db):
    shutil.copyfile(RELEASED, db)
    return db


@pytest.fixture
def old_db(empty_db, old_file, request):
    if "://" in empty_db:
        highcard(
            "db", "copy", old_file, empty_db, program=request.getfixturevalue("release").program
        )
    return empty_db


async def tables_of(db):
    async with open_store(db) as store:
        return store.is_current, await store.database.read(lambda at: inspect(at).get_table_names())


async def test_a_killed_upgrade_changes_nothing_and_the_next_loses_nothing(old_db):
    tables, games, shown = (
        await tables_of(old_db),
        await everything_in(old_db),
        await listed(old_db),
    )
    dying = [sys.executable, "-c", DIES_AT_THE_END_OF_THE_MIGRATION]
    highcard("db", "upgrade", "--db", old_db, program=dying, status=-signal.SIGKILL)
    assert await tables_of(old_db) == tables and not tables[0]
    assert await everything_in(old_db) == games
    await command("db", "upgrade", "--db", old_db)
    assert (await tables_of(old_db))[0]
    assert [(g.raw, g.secrets) for g in await everything_in(old_db)] == [
        (g.raw, g.secrets) for g in games
    ]
    assert await listed(old_db) == shown
    assert len(await entries_in(old_db)) == sum(bool(game.raw.seal) for game in games)
    await assert_audits_clean(old_db)


async def test_readers_leave_a_released_database_as_it_is(old_file, tmp_path):
    for arguments in (["games"], ["games", "--player", "north"], ["replay", "last"]):
        assert (await command(*arguments, "--db", old_file)).stdout
    await command("audit", "--all", "--db", old_file)
    await command("db", "backup", tmp_path / "backup.db", "--db", old_file)
    await command("db", "copy", old_file, tmp_path / "copy.db")
    assert old_file.read_bytes() == RELEASED.read_bytes()
    assert not (await tables_of(tmp_path / "backup.db"))[0]
    assert await listed(tmp_path / "copy.db") == await listed(old_file)


async def test_a_backup_from_before_the_upgrade_is_a_way_back(old_db, release, tmp_path):
    backup = tmp_path / "backup.db"
    await command("db", "backup", backup, "--db", old_db)
    highcard("audit", "--all", "--db", backup, program=release.program)
    assert await everything_in(backup) == await everything_in(old_db)


async def test_a_released_server_runs_on_through_the_upgrade(any_db, release, serve, wire):
    server = await asyncio.to_thread(serve, db=any_db, program=release.program)
    ipek, bob = await wire(server), await wire(server)

    async def seated():
        game = await ipek.create()
        await ipek.join(game, "İpek")
        await bob.join(game, "Bob")
        return game

    during = await seated()
    await asyncio.gather(ipek.play_on(during, 0, last_turn=2), bob.play_on(during, 1, last_turn=2))
    assert await listed(any_db, player="ipek") == {during}
    upgrade = command("db", "upgrade", "--db", any_db)
    await asyncio.gather(upgrade, ipek.play_on(during, 0), bob.play_on(during, 1))
    after = await seated()
    assert await listed(any_db, player="ipek", status="playing") == {after}
    await ipek.ok("resign", game=after)
    assert await listed(any_db, player="ipek", order="ended") == {during, after}
    (ours,) = await fill(any_db, 1)
    assert ours in [game["id"] for game in (await bob.ok("list", player="north"))["games"]]
    assert [entry.ref for entry in await entries_in(any_db)] == [*map(ref, (during, after, ours))]
    await assert_audits_clean(any_db)


@pytest.mark.parametrize(
    "entry",
    [
        '{"at":"then","type":"prize_given"}',
        f'{{"at":"then","name":"{"0" * 64}","type":"name_released","why":"idle"}}',
    ],
)
async def test_an_entry_that_a_later_release_queued_is_entered_as_it_is(db, entry):
    await fill(db, 0)
    await execute(db, f"INSERT INTO ledger_queue (body) VALUES ('{entry}')".replace(":", "\\:"))
    await fill(db, 0)
    assert await execute(db, "SELECT body FROM ledger_entries") == [(entry,)]


def test_an_upgrade_shows_a_bar_on_a_terminal(old_file):
    ours, theirs = pty.openpty()
    arguments = [*PROGRAM, "deck", "--db", old_file]
    terminal = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        arguments, stdout=subprocess.DEVNULL, stderr=theirs, env=terminal
    ) as deck:
        os.close(theirs)
        shown = b""
        with os.fdopen(ours, "rb", buffering=0) as screen, suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk
    assert deck.returncode == 0
    assert b"Upgrading the database" in shown and b"Entering games in the ledger" in shown


@pytest.mark.parametrize(
    "damage", ["DROP TABLE games", "DELETE FROM games WHERE game > (SELECT min(game) FROM games)"]
)
async def test_lists_that_the_release_left_partial_are_refused_and_then_made_whole(
    old_file, damage
):
    shown = await listed(old_file)
    await execute(old_file, damage)
    assert "db rebuild" in (await command("games", "--db", old_file, status=1)).stderr
    await command("db", "upgrade", "--db", old_file)
    assert await listed(old_file) == shown


async def test_a_rebuild_that_is_cut_short_never_gives_a_partial_list(any_db, host, wire):
    ids = await fill(any_db, 130)
    await execute(any_db, "DROP TABLE games", "DROP TABLE players", "DROP TABLE player_games")
    async with open_to_rebuild(any_db) as store:
        await restart(store, GAME_LIST, start_over=True)
        assert (await anext(steps(store, GAME_LIST))).records == 128
        with pytest.raises(StorageFailed, match="a rebuild has not finished"):
            await store.unfinished()
    refused = await command("games", "--db", any_db, status=1)
    assert "db rebuild" in refused.stderr and not refused.stdout
    await host(any_db)
    assert await listed(any_db) == await listed(any_db, player="North") == set(ids)


async def test_a_projection_rebuilds_itself_when_its_version_changes(any_db, monkeypatch):
    ids = await fill(any_db, 2)
    await execute(any_db, "UPDATE games SET summary = replace(summary, 'North', 'Stale')")
    await fill(any_db, 0)
    assert "Stale" in (await command("games", "--db", any_db)).stdout
    newer = GAME_LIST._replace(version=game_list.VERSION + 1)
    async with open_to_rebuild(any_db) as store:
        await restart(store, newer)
    assert await listed(any_db) == set(ids)
    monkeypatch.setattr(upgrading, "PROJECTIONS", [newer])
    await fill(any_db, 0)
    assert "Stale" not in (await command("games", "--db", any_db)).stdout
    state = "SELECT version, status FROM projections WHERE name = 'game_list'"
    assert await execute(any_db, state) == [(newer.version, "ready")]


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        (',"verified":false', "", 0),
        ('"verified":false', '"verified":true', 1),
        ('"packs":1,', "", 1),
        ('"resigned":false,', "", 1),
        ('"packs":1,', '"packs":1,"prize":9,', 1),
    ],
)
async def test_a_stored_summary_may_lack_a_newer_field_but_never_lie(db, old, new, status):
    (game,) = await fill(db, 1)
    assert old in (await everything_in(db))[0].derived.game.summary
    await execute(
        db, f"UPDATE games SET summary = replace(summary, '{old}', '{new}')".replace(":", "\\:")
    )
    await command("audit", game, "--db", db, status=status)


@pytest.mark.parametrize(
    ("name", "stored", "status"),
    [("\ua7cbab", "\u0264ab", 0), ("İpek", "i\u0307pek", 0), ("İpek", "eve", 1), ("Ada", "eve", 1)],
)
async def test_a_name_that_another_python_folded_passes_the_audit(db, name, stored, status):
    (game,) = await fill(db, 1, name, "Bob")
    await execute(
        db,
        "DELETE FROM players WHERE folded_name <> 'bob'",
        "DELETE FROM player_games WHERE folded_name <> 'bob'",
        f"INSERT INTO players SELECT game, '{stored}', created_at FROM games",
    )
    await command("audit", game, "--db", db, status=status)


async def test_a_game_that_is_taken_out_of_a_player_s_searches_fails_its_audit(db):
    (game,) = await fill(db, 1)
    await execute(db, "DELETE FROM player_games WHERE folded_name = 'north'")
    assert "player_games" in (await command("audit", game, "--db", db, status=1)).stdout
