import os
import signal
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from highcard.live.app import running_server
from highcard.live.limits import Limits
from highcard.store.backends.sqlite import SqliteDatabase
from tests.support.postgres import Postgres, programs_folder
from tests.support.programs import ServerProcess
from tests.support.release import RELEASE
from tests.support.template import copy_if_missing, migrate
from tests.support.wire import Wire

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would every program that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything is installed, so a skip there means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Give each test, and the programs it starts, a data folder of its own."""
    for name in [name for name in os.environ if name.startswith("HIGHCARD_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HIGHCARD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    return migrate(tmp_path_factory.mktemp("template") / "games.db")


@pytest.fixture(autouse=True)
def from_template(template, monkeypatch):
    """Start each SQLite file that this process creates as a copy."""
    open_writer = SqliteDatabase._open_writer

    def open_a_copy(database):
        copy_if_missing(template, database.path)
        return open_writer(database)

    monkeypatch.setattr(SqliteDatabase, "_open_writer", open_a_copy)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "games.db"


@pytest.fixture(scope="session")
def release():
    """Release 0.2.0. Pass its `program` to `highcard`, `serve` or `start`."""
    if not RELEASE.is_installed():
        pytest.skip("release 0.2.0 is not installed: `make test` takes it from git's history")
    return RELEASE


@pytest.fixture(scope="session")
def postgres_cluster():
    if not programs_folder():
        pytest.skip("PostgreSQL is not installed: there is no initdb")
    with Postgres(fsync=False) as cluster:
        migrate(cluster.make_template())
        yield cluster


@pytest.fixture
def postgres(postgres_cluster):
    yield postgres_cluster
    # Files that have not reached the disk yet are far quicker to delete.
    postgres_cluster.drop_databases()


@pytest.fixture(params=["sqlite", "postgresql"])
def any_db(request, db):
    """A database of each kind with no games, as `--db` takes it."""
    if request.param == "sqlite":
        return str(db)
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_db(request, db):
    """The same with no tables either, so that the first writer runs the migrations."""
    if request.param == "sqlite":
        db.touch(mode=0o600)
        return str(db)
    return request.getfixturevalue("postgres").new_database(empty=True)


@pytest.fixture
def serve(tmp_path, db, template):
    """Start `highcard serve` with these flags, by default on the test's database."""
    servers = []

    def start(*flags, db=db, wait=True, **popen_options):
        if isinstance(db, Path) and "program" not in popen_options:
            copy_if_missing(template, db)
        server = ServerProcess(db, tmp_path / f"server-{len(servers)}.log", *flags, **popen_options)
        servers.append(server)
        server.launch()
        if wait:
            server.wait_until_listening()
        return server

    yield start
    for server in servers:
        server.kill()


@pytest.fixture
async def host(db):
    """Start a server in this process, with these limits. It is quicker to start than `serve`."""
    async with AsyncExitStack() as stack:

        async def start(db=db, *, options=None, **limits):
            options = {"poll_seconds": 0.1, **(options or {})}
            starting = running_server(db, limits=Limits(**limits), **options)
            return await stack.enter_async_context(starting)

        yield start


@pytest.fixture
async def wire(host):
    """Connect a bare client to a server. It closes before a hosted server does."""
    wires = []

    async def connect(server, **options):
        wires.append(await Wire.open(server.url, **options))
        return wires[-1]

    yield connect
    for opened in wires:
        await opened.close()
