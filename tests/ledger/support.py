"""Servers beside synchronous tests, and the hands of an operator who has the real key."""

import asyncio
import random
import shutil
import sqlite3
import threading
from concurrent.futures import Future
from contextlib import closing, contextmanager
from urllib.request import ProxyHandler, build_opener

from highcard.game.commands import Settings
from highcard.ledger.entries import GameSealed
from highcard.live.app import running_server
from highcard.live.limits import Limits
from highcard.offline import Bot, play_game
from highcard.rulesets.catalog import BUILT_IN
from highcard.rulesets.highcard.strategies import highest
from highcard.store.ledger.reading import entry_pages, ledger_status
from highcard.store.opening import open_store
from highcard.system.home import data_folder
from highcard.system.keyfile import load_signer
from highcard.system.ruleset_files import load_ruleset
from tests.support.stores import execute, finished_game


@contextmanager
def hosted(db, port=0, key_file=None, rulesets=BUILT_IN, **limits):
    """Run a server in a thread, since each command runs an event loop of its own."""
    started, stop = Future(), threading.Event()

    async def serve():
        try:
            starting = running_server(
                str(db), port=port, key_file=key_file, rulesets=rulesets, limits=Limits(**limits)
            )
            async with starting as server:
                started.set_result(server.url)
                await asyncio.to_thread(stop.wait)
        except Exception as error:
            started.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=(serve(),))
    thread.start()
    try:
        yield started.result()
    finally:
        stop.set()
        thread.join()


def port_of(url):
    return int(url.rpartition(":")[2])


def get(url):
    with build_opener(ProxyHandler({})).open(url, timeout=30) as response:
        return response.read()


def games(count, **settings):
    return [finished_game(**settings) for _ in range(count)]


def game_of(ruleset, *names, **settings):
    """Return an ended game of any ruleset, given as a name or a file, between random bots."""
    rules = load_ruleset(str(ruleset))
    names = names or ["Ada", "Bo", "Cy", "Di"][: rules.usual_seats]
    bots = [Bot(name, "random", rules.strategies["random"]) for name in names]
    table = Settings(ruleset=rules.name, seats=len(bots), bots=len(bots), **settings)
    return play_game(table, bots, load_signer(), random.random, ruleset=rules)


def hearts(*names, **settings):
    return game_of("hearts", *names, options={"hands": 1}, **settings)


def ids(logs):
    return [log.state.id for log in logs]


async def stored(db, logs):
    """Store games in this order, as a command does, and return their ids."""
    async with open_store(str(db), write=True) as opened:
        await opened.add(logs)
    return ids(logs)


def store(db, logs):
    asyncio.run(stored(db, logs))
    return logs


async def entries_of(db):
    async with open_store(str(db)) as opened:
        return [entry async for page in entry_pages(opened) for _, entry in page]


def entries(db):
    return asyncio.run(entries_of(db))


def entered(db):
    return [entry.game for entry in entries(db) if isinstance(entry, GameSealed)]


def status(db):
    async def read():
        async with open_store(str(db)) as opened:
            return await ledger_status(opened)

    return asyncio.run(read())


def sql(db, *statements):
    return asyncio.run(execute(db, *statements))


def tamper(db, *statements):
    """Change a SQLite file with its guards taken off."""
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        triggers = connection.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
        triggers = triggers.fetchall()
        for name, _ in triggers:
            connection.execute(f"DROP TRIGGER {name}")
        for statement in (*statements, *(made for _, made in triggers)):
            connection.execute(statement)


def delete_game(db, game):
    tables = ("events", "seals", "secrets", "games", "player_games")
    tamper(db, *(f"DELETE FROM {table} WHERE game = '{game}'" for table in tables))


def rebuild_ledger(db, logs, *, keep_origin=True):
    """Put in a database's place a new and flawless one that holds just these games."""
    origin = status(db).origin
    for path in db.parent.glob(f"{db.name}*"):
        path.unlink()
    store(db, [])
    if keep_origin:
        sql(db, f"UPDATE ledger SET origin = '{origin}'")
    shutil.rmtree(data_folder() / "signed", ignore_errors=True)
    store(db, logs)


def replayed(log):
    """Return another game, flawless and sealed, under the same id."""
    bots = [Bot(name, "highest", highest) for name in ("North", "South")]
    return play_game(Settings(bots=2), bots, load_signer(), random.random, log.state.id)
