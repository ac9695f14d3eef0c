"""From the released schemas to today's, and projections from one version to the next."""

import asyncio
import os
import pty
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from highcard.errors import StorageFailed
from highcard.store import upgrading
from highcard.store.list_projection import LISTS
from highcard.store.opening import open_as_it_is
from highcard.store.projection import restart, steps
from highcard.store.schema import REVISION
from highcard.store.store import Store
from tests.support import DATA
from tests.support.programs import PROGRAM, highcard
from tests.support.stores import command, everything_in, execute, fill, listed

RELEASED = {
    "0001": DATA / "released" / "format-1" / "games.db",
    "0002": DATA / "released" / "schema-0002" / "games.db",
}
DIES_AT_THE_END_OF_THE_MIGRATION = """
import os, sys
from highcard.store import upgrading
from highcard_clients.cli.main import main
upgrading.prepare = lambda *_: os.kill(os.getpid(), 9)
main()
"""


@pytest.fixture(params=RELEASED)
def old_file(db, request):
    return shutil.copyfile(RELEASED[request.param], db)


@pytest.fixture
def old_db(empty_db, db, request):
    """Release 0.2.0's database, on SQLite and on PostgreSQL."""
    shutil.copyfile(RELEASED["0002"], db)
    if "://" in empty_db:
        highcard("db", "copy", db, empty_db, program=request.getfixturevalue("release").program)
    return empty_db


async def contents_of(db):
    async with open_as_it_is(db) as (_, contents):
        return contents


async def logs_in(db):
    """Every event, seal and secret, from whichever tables hold them."""
    tables = (await contents_of(db)).tables
    old = {
        "events": "tournament_events",
        "seals": "tournament_seals",
        "secrets": "tournament_tokens",
    }
    return {
        name: {
            tuple(row)
            for table in {name, twin} & tables
            for row in await execute(db, f"SELECT * FROM {table}")
        }
        for name, twin in old.items()
    }


async def test_a_killed_upgrade_changes_nothing_and_the_next_loses_nothing(old_db):
    contents, logs = await contents_of(old_db), await logs_in(old_db)
    rest = [
        "SELECT body FROM ledger_entries ORDER BY position",
        "SELECT game FROM games ORDER BY 1",
    ]
    before = [await execute(old_db, query) for query in rest]
    dying = [sys.executable, "-c", DIES_AT_THE_END_OF_THE_MIGRATION]
    highcard("db", "upgrade", "--db", old_db, program=dying, status=-signal.SIGKILL)
    assert (await contents_of(old_db), await logs_in(old_db)) == (contents, logs)
    await command("db", "upgrade", "--db", old_db)
    assert (await contents_of(old_db)).revision == REVISION
    assert await logs_in(old_db) == logs
    entries, games = [await execute(old_db, query) for query in rest]
    assert (entries[: len(before[0])], games) == tuple(before)
    await command("audit", "--all", "--db", old_db)
    with pytest.raises(Exception, match="without gaps"):
        await execute(
            old_db, "INSERT INTO events SELECT game, 9999, body, hash FROM events LIMIT 1"
        )


async def test_a_damaged_tournament_does_not_hold_up_the_upgrade(db):
    shutil.copyfile(RELEASED["0002"], db)
    gap = "DELETE FROM tournament_events WHERE seq = 3"
    await execute(db, "DROP TRIGGER tournament_events_refuse_delete", gap)
    logs = await logs_in(db)
    await command("db", "upgrade", "--db", db)
    assert await logs_in(db) == logs
    assert "tournament" in (await command("audit", "--all", "--db", db, status=1)).stdout


async def test_readers_leave_a_released_database_as_it_is(old_file, tmp_path):
    before, contents = old_file.read_bytes(), await contents_of(old_file)
    games = highcard("games", "--db", old_file)
    assert "db upgrade" in games.stderr and games.stdout and "Rude" not in games.stdout
    assert (await command("replay", "last", "--db", old_file)).stdout
    await command("audit", "--all", "--db", old_file)
    await command("db", "backup", tmp_path / "backup.db", "--db", old_file)
    await command("db", "copy", old_file, tmp_path / "copy.db")
    assert old_file.read_bytes() == before
    assert await contents_of(tmp_path / "backup.db") == contents
    assert await listed(tmp_path / "copy.db") == await listed(old_file)


@pytest.mark.parametrize("empty_db", ["postgresql"], indirect=True)
async def test_a_reader_of_an_older_postgresql_names_the_upgrade(old_db):
    assert "db upgrade" in (await command("games", "--db", old_db, status=1)).stderr
    assert (await contents_of(old_db)).revision == "0002"


async def test_a_backup_from_before_the_upgrade_is_a_way_back(old_db, release, tmp_path):
    backup = tmp_path / "backup.db"
    await command("db", "backup", backup, "--db", old_db)
    assert await logs_in(backup) == await logs_in(old_db)
    for arguments in (["audit", "--all"], ["run", "--players", "Newcomer,Bo"]):
        highcard(*arguments, "--db", backup, program=release.program)
    assert highcard("games", "--player", "newcomer", "--db", backup, program=release.program).stdout


async def test_nothing_is_upgraded_under_an_older_server(empty_db, release, serve):
    server = await asyncio.to_thread(serve, db=empty_db, program=release.program)
    for writer in (["db", "upgrade"], ["deck"]):
        assert "stop that server" in (await command(*writer, "--db", empty_db, status=1)).stderr
    assert (await contents_of(empty_db)).revision == "0002"
    await command("run", "--players", "Ada,Bo", "--server", server.url)
    server.terminate()
    await command("db", "upgrade", "--db", empty_db)
    assert len(await listed(empty_db, player="ada")) == 1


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
    arguments = [*PROGRAM, "db", "upgrade", "--db", old_file]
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
async def test_lists_that_the_release_left_partial_are_made_whole(old_file, damage):
    shown = await listed(old_file)
    await execute(old_file, damage)
    assert await listed(old_file) == shown
    await command("db", "upgrade", "--db", old_file)
    assert await listed(old_file) == shown


async def test_a_rebuild_that_is_cut_short_never_gives_a_partial_list(any_db, host, wire):
    ids = await fill(any_db, 130)
    await execute(any_db, "DROP TABLE games", "DROP TABLE player_games")
    async with open_as_it_is(any_db) as (database, _):
        store = Store(database)
        await restart(store, LISTS, start_over=True)
        assert (await anext(steps(store, LISTS))).records == 128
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
    newer = LISTS._replace(version=LISTS.version + 1)
    async with open_as_it_is(any_db) as (database, _):
        store = Store(database)
        await restart(store, newer)
    assert await listed(any_db) == set(ids)
    monkeypatch.setattr(upgrading, "PROJECTIONS", [newer])
    await fill(any_db, 0)
    assert "Stale" not in (await command("games", "--db", any_db)).stdout
    state = "SELECT version, status FROM projections WHERE name = 'lists'"
    assert await execute(any_db, state) == [(newer.version, "ready")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (',"verified":false', ""),
        ('"verified":false', '"verified":true'),
        ('"packs":1,', ""),
        ('"resigned":false,', ""),
        ('"packs":1,', '"packs":1,"prize":9,'),
    ],
)
async def test_a_stored_summary_must_follow_from_the_events(db, old, new):
    (game,) = await fill(db, 1)
    assert old in (await everything_in(db))[0].derived["games"][0][-1]
    await execute(
        db, f"UPDATE games SET summary = replace(summary, '{old}', '{new}')".replace(":", "\\:")
    )
    await command("audit", game, "--db", db, status=1)


async def test_a_game_that_is_taken_out_of_a_player_s_searches_fails_its_audit(db):
    (game,) = await fill(db, 1)
    await execute(db, "DELETE FROM player_games WHERE folded_name = 'north'")
    assert "player_games" in (await command("audit", game, "--db", db, status=1)).stdout


async def test_a_damaged_older_file_is_refused_with_the_way_to_save_it(db):
    shutil.copyfile(RELEASED["0002"], db)
    game, whole = (await everything_in(db))[0], db.read_bytes()
    start = whole.index(game.raw.rows[9][1]) // 4096 * 4096
    db.write_bytes(whole[:start] + bytes(4096) + whole[start + 4096 :])
    assert "the release that wrote it" in (await command("games", "--db", db, status=1)).stderr
