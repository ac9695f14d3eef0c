"""A SQLite file that is deleted, replaced, read-only or on a full disk; drafts left by a kill."""

import os
import shutil
import signal
import sqlite3
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from highcard.errors import HighcardError, StorageFailed
from highcard.store.backends import sqlite
from highcard.store.drafts import new_file
from highcard.store.opening import open_store
from tests.support import DATA
from tests.support.programs import highcard
from tests.support.stores import assert_audits_clean, command, fill, finished_game, listed
from tests.support.wire import TWO_BOTS, eventually, http

NOBODY = 65534
DIES_BEFORE_THE_BACKUP_IS_IN_PLACE = """
import os, sys
from highcard.store import backups
from highcard_clients.cli.main import main
backups._finish = lambda *_: os.kill(os.getpid(), {})
main()
"""


async def assert_acknowledges_nothing(server, ada, game, cause):
    error = await ada.refused("play", game=game, turn=1, slot=0)
    assert (error["code"], cause in error["message"]) == ("storage_failed", True)
    assert (await ada.refused("create"))["code"] == "storage_failed"
    assert (await ada.refused("list"))["code"] == "storage_failed"

    async def health():
        status, _, body = await http(server.url, "/healthz")
        return status, cause in body

    await eventually(health, (503, True))


@pytest.fixture
async def playing(host, wire):
    server = await host()
    ada = await wire(server)
    game = await ada.create(bots=TWO_BOTS[:1])
    await ada.join(game, "Ada")
    await ada.event(game, "card_played")
    return server, ada, game


@pytest.mark.parametrize("files", ["games.db*", "games.db", "games.db-wal", "games.db-shm"])
async def test_nothing_is_acknowledged_into_a_deleted_file(playing, db, files, caplog):
    for path in db.parent.glob(files):
        path.unlink()
    await assert_acknowledges_nothing(*playing, "was deleted")
    assert "storage_failed" in caplog.text
    assert db.exists() == ("-" in files)
    if db.exists():
        assert await listed(db) == {playing[2]}


async def test_a_backup_that_is_moved_under_a_server_is_left_whole(playing, db, tmp_path):
    backup = tmp_path / "backup.db"
    ids = await fill(tmp_path / "other.db", 3)
    await command("db", "backup", backup, "--db", tmp_path / "other.db")
    before = backup.read_bytes()
    db.replace(tmp_path / "moved.db")
    backup.replace(db)
    assert await listed(db) == set(ids)
    await assert_acknowledges_nothing(*playing, "was replaced")
    await assert_audits_clean(db)
    assert db.read_bytes() == before
    assert await listed(tmp_path / "moved.db") == {playing[2]}


async def test_the_log_of_a_killed_server_is_not_applied_to_a_backup(
    serve, wire, db, tmp_path, monkeypatch
):
    ids = await fill(db, 3)
    await command("db", "backup", tmp_path / "backup.db", "--db", db)
    server = serve()
    game = await (await wire(server)).create()
    server.kill()
    (tmp_path / "elsewhere").mkdir()
    for path in tmp_path.glob("games.db*"):
        shutil.copy(path, tmp_path / "elsewhere")
    assert game in await listed(tmp_path / "elsewhere" / "games.db")
    (tmp_path / "backup.db").replace(db)
    monkeypatch.setattr(sqlite, "_STALE_LOG_SECONDS", 0)
    with pytest.raises(HighcardError, match="whose log would corrupt it"):
        await fill(db, 1)
    for suffix in ("-wal", "-shm"):
        Path(f"{db}{suffix}").unlink()
    assert await listed(db) == set(ids)


@pytest.fixture
def shared_db():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, "games.db")


@contextmanager
def without_the_right_to_write(db):
    db.chmod(0o644)
    db.parent.chmod(0o555)
    is_root = os.geteuid() == 0
    if is_root:
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        if is_root:
            os.setresuid(0, 0, 0)
        db.parent.chmod(0o755)


async def test_a_released_database_is_read_in_a_folder_that_takes_no_writes(shared_db, db):
    for copy in (db, shared_db):
        shutil.copyfile(DATA / "released" / "format-1" / "games.db", copy)
        with closing(sqlite3.connect(copy)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
    shown = await listed(db)
    with without_the_right_to_write(shared_db):
        assert await listed(shared_db) == shown
        await assert_audits_clean(shared_db)
    assert list(shared_db.parent.iterdir()) == [shared_db]


async def test_a_reader_that_cannot_keep_in_step_with_a_writer_says_so(shared_db):
    await fill(shared_db, 3)
    with without_the_right_to_write(shared_db):
        opening = open_store(shared_db)
        store = await opening.__aenter__()
        games = await store.read(await anext(store.spans()))
        next(games)
    await fill(shared_db, 3)
    with pytest.raises(StorageFailed, match=r"another program wrote .* only if it can write in"):
        list(games)
    await opening.__aexit__(None, None, None)


async def test_a_backup_is_made_where_no_file_can_grow_beside_the_database(db, tmp_path):
    ids = await fill(db, 2)
    Path(f"{db}-shm").symlink_to(tmp_path / "no" / "room")
    await command("db", "backup", tmp_path / "backup.db", "--db", db)
    assert await listed(tmp_path / "backup.db") == set(ids)


async def test_a_full_disk_is_named(db, monkeypatch):
    await fill(db, 1)
    monkeypatch.setattr(sqlite.SqliteDatabase, "free_bytes", lambda _: 0)
    async with open_store(db, write=True, adding=False) as store:
        async with store.database.writer() as writer:
            await writer.driver.execute_fetchall("PRAGMA max_page_count = 1")
        with pytest.raises(StorageFailed, match=r"the disk that holds .* is full"):
            await store.add([finished_game() for _ in range(3)])


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
async def test_the_draft_of_a_killed_backup_is_cleared_away(db, tmp_path, how):
    await fill(db, 1)
    folder = tmp_path / "backups"
    folder.mkdir()
    dying = [sys.executable, "-c", DIES_BEFORE_THE_BACKUP_IS_IN_PLACE.format(int(how))]
    status = 128 + how if how == signal.SIGTERM else -how
    highcard("db", "backup", folder / "a.db", "--db", db, program=dying, status=status)
    assert len(list(folder.iterdir())) == (how == signal.SIGKILL)
    with new_file(folder / "meanwhile", "a test") as draft:
        await command("db", "backup", folder / "b.db", "--db", db)
        assert draft.exists()
    assert sorted(path.name for path in folder.iterdir()) == ["b.db", "meanwhile"]


async def test_an_old_sqlite_is_refused_by_its_version(db, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 30, 1))
    assert "SQLite 3.32 or later" in (await command("deck", "--db", db, status=1)).stderr
