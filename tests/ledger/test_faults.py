"""Real processes that write at once, and are killed."""

import asyncio
from contextlib import suppress
from functools import partial

from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.entries import ref
from highcard.store.ledger.reading import reading_ledger
from highcard.store.opening import open_store
from tests.ledger.support import entries_of
from tests.support.background import start as start
from tests.support.stores import execute
from tests.support.wire import TWO_BOTS, eventually, http


async def test_every_game_is_entered_once_and_no_two_checkpoints_conflict(
    any_db, serve, start, wire
):
    count = 3 if any_db.startswith("postgresql") else 1
    servers = [serve(db=any_db, wait=False) for _ in range(count)]
    for server in servers:
        server.wait_until_listening()
    heads = set()

    async def collect():
        while True:
            for server in servers:
                with suppress(OSError, ValueError, IndexError):
                    status, _, text = await http(server.url, "/ledger/checkpoint")
                    heads.update([Checkpoint.parse(text).head] if status == 200 else [])
            await asyncio.sleep(0.1)

    async def count_of(table):
        return (await execute(any_db, f"SELECT count(*) FROM {table}"))[0][0]

    async def has_grown(size):
        return any(head.size >= size for head in heads)

    collecting = asyncio.create_task(collect())
    simulation = start("simulate", "--games", 100_000, "--db", any_db)
    await eventually(partial(has_grown, 1), True)
    for server in servers:
        client = await wire(server)
        for _ in range(2):
            await client.insist("create", bots=TWO_BOTS, clock=0, pace=0.01)
    await eventually(partial(has_grown, await count_of("seals") + 1), True)
    servers[0].kill()
    simulation.kill()
    await asyncio.to_thread(servers[0].start)
    await eventually(partial(count_of, "games WHERE ended_at IS NULL"), 0)
    await eventually(partial(count_of, "ledger_queue"), 0)
    collecting.cancel()

    sealed = [ref(game) for (game,) in await execute(any_db, "SELECT game FROM seals")]
    assert sorted(entry.ref for entry in await entries_of(any_db)) == sorted(sealed)
    assert len(heads) > 1 and len({head.origin for head in heads}) == 1
    async with open_store(any_db) as store, reading_ledger(store) as ledger:
        assert all([await ledger.extends(head) for head in heads])
