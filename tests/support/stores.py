"""Looking into a database, and getting at it behind the store's back."""

import asyncio
import random

from sqlalchemy import text

from highcard.audit import audit
from highcard.offline import Bot, play_game
from highcard.rulesets.highcard.strategies import highest
from highcard.services.audit import audit_one
from highcard.services.database_source import DatabaseSource
from highcard.services.evidence import Evidence
from highcard.store.auditing import kept_beside
from highcard.store.backends.locating import locate
from highcard.store.ledger.reading import entry_pages
from highcard.store.listing import GameQuery
from highcard.store.opening import open_store
from highcard.system.keyfile import load_signer
from tests.support.in_process import highcard
from tests.support.settings import classic_settings


def finished_game(*names, signer=None, **settings):
    bots = [Bot(name, "highest", highest) for name in names or ("North", "South")]
    table = classic_settings(seats=len(bots), bots=len(bots), **settings)
    return play_game(table, bots, signer or load_signer(), random.random)


async def execute(db, *statements):
    """Run SQL, and return the last statement's rows."""
    database = locate(str(db))
    try:
        async with database.writing() as writer:
            for statement in statements:
                result = await writer.connection.execute(text(statement))
            return result.all() if result.returns_rows else None
    finally:
        await database.aclose()


async def everything_in(db):
    async with open_store(db) as store:
        return [game async for page in store.scan() for game in page]


async def stored_log(db, game):
    async with open_store(db) as store:
        return await store.log(game)


async def assert_audits_clean(db):
    games = await everything_in(db)
    assert games
    for game in games:
        report = audit_stored(game)
        assert report.ok, report.failure


async def fill(db, count, *names):
    logs = [finished_game(*names) for _ in range(count)]
    async with open_store(db, write=True) as store:
        await store.add(logs)
    return [log.state.id for log in logs]


async def listed(db, **query):
    async with open_store(db) as store:
        return {game.id for game in (await store.games(GameQuery(limit=1000, **query))).games}


async def entries_in(db):
    async with open_store(db) as store:
        return [entry async for page in entry_pages(store) for _, entry in page]


def command(*arguments, **expected):
    """Run `highcard` in this process, beside the test's event loop."""
    return asyncio.to_thread(highcard, *arguments, **expected)


def audit_stored(stored, **evidence):
    return audit(stored.raw, beside=kept_beside(stored), **evidence)


async def audit_tournament(store, tournament_id, keys=()):
    return await audit_one(DatabaseSource(store), tournament_id, Evidence(keys))
