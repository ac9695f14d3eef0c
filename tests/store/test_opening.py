import asyncio
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import text

from highcard.errors import BadInput, HighcardError
from highcard.store.database import NoDatabase
from highcard.store.opening import open_store
from highcard.store.schema import REVISION
from highcard.system.keyfile import key_path, load_signer
from tests.support.stores import execute, finished_game


async def opening(db, **how):
    async with open_store(db, **how) as store:
        return await store.count()


async def test_a_reader_creates_nothing(tmp_path):
    with pytest.raises(NoDatabase):
        await opening(tmp_path / "new" / "games.db")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["100% mine?#.db", "naïve dir/games.db"])
async def test_any_path_will_do_and_only_its_owner_can_read_it(tmp_path, name):
    assert await opening(tmp_path / name, write=True) == 0
    assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600


async def test_a_sqlite_url_names_the_same_file(db):
    async with open_store(f"sqlite+aiosqlite:///{db}", write=True) as store:
        await store.add([finished_game()])
    assert await opening(db) == await opening(f"sqlite:///{db}") == 1


async def test_every_commit_is_synced_in_full(db):
    async with open_store(db, write=True) as store, store.database.writer() as writer:
        assert await writer.connection.scalar(text("PRAGMA synchronous")) == 2
        assert await writer.connection.scalar(text("PRAGMA journal_mode")) == "wal"


@pytest.mark.parametrize("content", ["text", "another database"])
async def test_a_file_that_is_not_ours_is_refused_untouched(db, content):
    if content == "text":
        db.write_text("my shopping list\n" * 100)
    else:
        with closing(sqlite3.connect(db)) as other:
            other.executescript("CREATE TABLE events (x); CREATE TABLE alembic_version (y)")
    before = db.read_bytes()
    with pytest.raises(BadInput, match="not a Highcard database"):
        await opening(db, write=True)
    assert db.read_bytes() == before
    assert list(db.parent.iterdir()) == [db]


async def test_a_database_from_a_newer_release_is_refused_untouched(any_db):
    await opening(any_db, write=True)
    await execute(any_db, "UPDATE alembic_version SET version_num = '9999'")
    for write in (True, False):
        with pytest.raises(BadInput, match="newer release"):
            await opening(any_db, write=write)
    assert await execute(any_db, "SELECT * FROM alembic_version") == [("9999",)]


async def test_programs_that_start_together_migrate_once(empty_db):
    command = [sys.executable, "-m", "highcard_clients.cli", "db", "upgrade", "--db", empty_db]
    programs = [await asyncio.create_subprocess_exec(*command) for _ in range(4)]
    assert [await program.wait() for program in programs] == [0] * 4
    assert await execute(empty_db, "SELECT * FROM alembic_version") == [(REVISION,)]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://ada:hunter2@127.0.0.1/games", "SQLite or PostgreSQL"),
        ("postgresql://ada:hun@ter2@127.0.0.1/games", "%40"),
        ("postgresql://ada:hunter2", "cannot be read"),
        ("sqlite://", "must be a file"),
    ],
)
async def test_a_bad_url_is_explained_without_its_password(url, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        await opening(url)
    assert "ter2" not in str(refusal.value)


@pytest.mark.parametrize("url", ["highcard:hunter2@{}/postgres", "{}/postgres?password=hunter2"])
async def test_a_wrong_password_is_not_repeated(postgres, url):
    with pytest.raises(HighcardError, match="authentication failed") as refusal:
        await opening("postgresql://" + url.format(f"127.0.0.1:{postgres.port}"))
    assert "hunter2" not in str(refusal.value)


def test_without_the_extra_the_message_says_what_to_install():
    code = (
        "import sys; sys.modules['asyncpg'] = None\n"
        "from highcard.store.backends.locating import locate; locate('postgresql:///games')"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "[postgres]" in done.stderr


def test_the_key_is_made_once_and_kept_from_other_users():
    assert load_signer().public_key == load_signer().public_key
    assert stat.S_IMODE(key_path(None).stat().st_mode) == 0o600
    key_path(None).chmod(0o644)
    with pytest.raises(HighcardError, match="chmod 600"):
        load_signer()


def test_a_damaged_key_is_reported_and_never_replaced():
    load_signer()
    key_path(None).write_text("oops")
    with pytest.raises(HighcardError, match="restore it from a backup"):
        load_signer()
    assert key_path(None).read_text() == "oops"
