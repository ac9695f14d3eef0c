import json
import os
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from highcard.store.opening import open_store
from highcard_clients.sdk import Client
from tests.support.background import start  # noqa: F401
from tests.support.browser import CHROMIUM, Visitors, launch
from tests.support.forging import eventful_game
from tests.support.holders import Holder, game_between
from tests.support.in_process import highcard
from tests.support.programs import ServerProcess
from tests.web.pages import GOOFSPIEL, NAMES_OF_TEN


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    async with async_playwright() as playwright:
        browser = await launch(playwright)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser, serve):
    """Open an address as a new visitor. Any error in any page's console fails the test.

    It asks for `serve` so that the pages close before their servers do.
    """
    visitors = Visitors(browser)
    yield visitors
    await visitors.close()
    assert visitors.errors == []


def home_in(folder):
    """A fixture that outlives a test is set up before the test has its own data folder."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("HIGHCARD_")}
    return patch.dict(os.environ, env, clear=True, HIGHCARD_HOME=str(folder))


@contextmanager
def shared_server(folder, *commands, flags=()):
    """A server that outlives a test, on a database that these commands have filled."""
    db = folder / "games.db"
    server = ServerProcess(db, folder / "server.log", *flags)
    try:
        with home_in(folder):
            for command in commands:
                highcard(*command, "--db", db)
            server.start()
        yield server
    finally:
        server.kill()


@pytest.fixture(scope="session")
def club(browser, tmp_path_factory):
    """A server for tests that look only at the tables they create."""
    with shared_server(tmp_path_factory.mktemp("club"), flags=["--ruleset", GOOFSPIEL]) as server:
        yield server


@pytest.fixture(scope="session")
def library(browser, tmp_path_factory):
    """A server with fifteen ended games, and links to five of them."""
    folder = tmp_path_factory.mktemp("library")
    (folder / "resigned.jsonl").write_bytes(eventful_game().archive())
    with shared_server(
        folder,
        ["import", folder / "resigned.jsonl"],
        ["simulate", "--games", 10, "--bots", "lowest,random", "--seed", 1],
        ["run", "--players", "North,South", "--seed", 682],
        ["run", "--players", ",".join(NAMES_OF_TEN), "--packs", 2],
        ["deal", "--hands", 3, "--seed", 2**32 - 1],
        ["deck"],
    ) as server:
        listing = highcard("games", "--json", "--limit", 4, "--db", server.db).stdout
        ids = [json.loads(line)["id"] for line in listing.splitlines()] + [eventful_game().id]
        names = ["deck", "deal", "ten", "classic", "resigned"]
        links = {name: f"{server.url}/games/{game}" for name, game in zip(names, ids, strict=True)}
        yield SimpleNamespace(url=server.url, get=server.get, **links)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def site(browser, tmp_path_factory):
    """A server with something for every page to show. Its live games take a minute a turn."""
    folder = tmp_path_factory.mktemp("site")
    with home_in(folder):
        async with open_store(folder / "games.db", write=True) as store:
            ada, bo = [await Holder(name).claims_in(store) for name in ("Ada", "Bo")]
            ended = [game_between(ada, bo) for _ in range(2)]
            await store.add(ended)
    with shared_server(folder) as server:
        async with Client(server.url) as client:
            bots = [("highest", "Wren"), ("lowest", "Heron")]
            live = await client.create(bots=bots, pace=60)
            hearts = await client.create(ruleset="hearts", bots=["steady"] * 4, pace=60)
            cup = await client.tournaments.create("Cup", pace=60, bots=bots)
            await client.tournaments.start(cup)
        ids = {"ended": ended[0].state.id, "live": live, "hearts": hearts, "cup": cup}
        yield SimpleNamespace(url=server.url, **ids)
