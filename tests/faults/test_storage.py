import asyncio
import json
import resource
import sqlite3
import sys
from contextlib import closing, suppress

import pytest

from highcard.errors import StorageFailed
from highcard.live.app import running_server
from highcard.store.opening import open_store
from highcard.store.store import Store
from tests.support.programs import highcard
from tests.support.stores import assert_audits_clean, execute, stored_log
from tests.support.wire import TWO_BOTS, eventually, http, token_of


async def health(server):
    return (await http(server.url, "/healthz"))[0]


async def ada_at_a_table(client, **settings):
    game = await client.create(bots=TWO_BOTS[:1], **settings)
    await client.join(game, "Ada")
    return game


async def assert_fails_and_recovers(server, ada, game, db, repair):
    seq = (await stored_log(db, game)).state.seq
    assert (await ada.refused("play", game=game, turn=1, slot=0))["code"] == "storage_failed"
    await eventually(lambda: health(server), 503)
    assert ada.events(game)[-1]["seq"] == (await stored_log(db, game)).state.seq == seq
    repair()
    await ada.play_on(game, 0)
    await eventually(lambda: health(server), 200)
    await assert_audits_clean(db)


async def test_a_locked_database_acknowledges_nothing_and_recovers(host, wire, db):
    server = await host()
    ada = await wire(server)
    game = await ada_at_a_table(ada)
    with closing(sqlite3.connect(db, isolation_level=None)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        await assert_fails_and_recovers(server, ada, game, db, intruder.rollback)


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit to stop files from growing")
async def test_a_full_disk_acknowledges_nothing_and_recovers(serve, wire, db):
    server = serve()
    ada = await wire(server)
    game = await ada_at_a_table(ada)

    def limit_files_to(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit_files_to(db.with_name("games.db-wal").stat().st_size)
    await assert_fails_and_recovers(
        server, ada, game, db, lambda: limit_files_to(resource.RLIM_INFINITY)
    )
    assert "storage_failed" in server.log


async def test_a_commit_that_lands_but_seems_to_fail_is_not_stored_twice(host, wire, monkeypatch):
    ada = await wire(await host())
    game = await ada_at_a_table(ada)
    append = Store.append

    async def land_and_fail(store, changes):
        monkeypatch.setattr(Store, "append", append)
        await append(store, changes)
        raise StorageFailed("the answer was lost")

    monkeypatch.setattr(Store, "append", land_and_fail)
    assert (await ada.refused("play", game=game, turn=1, slot=1))["code"] == "storage_failed"
    played = await ada.event(game, "card_played", seat=0)
    assert (await ada.ok("play", game=game, turn=1, slot=1))["seq"] == played["seq"]


async def test_a_game_that_the_database_refuses_holds_up_no_other(host, wire, db):
    ada = await wire(await host())
    refused, other = await ada_at_a_table(ada), await ada_at_a_table(ada)
    await execute(
        db,
        f"CREATE TRIGGER jam BEFORE INSERT ON events WHEN NEW.game = '{refused}' "
        "BEGIN SELECT RAISE(ABORT, 'jammed'); END",
    )
    error, _ = await asyncio.gather(
        ada.refused("play", game=refused, turn=1, slot=0),
        ada.ok("play", game=other, turn=1, slot=0),
    )
    assert error["code"] == "storage_failed"
    await execute(db, "DROP TRIGGER jam")
    await ada.ok("play", game=refused, turn=1, slot=0)


async def test_the_clock_stops_while_storage_fails(host, wire, db):
    ada = await wire(await host())
    game = await ada_at_a_table(ada, clock=1.5)
    with closing(sqlite3.connect(db, isolation_level=None)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        await ada.refused("play", game=game, turn=1, slot=0)
    await ada.ok("play", game=game, turn=1, slot=0)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE events SET body = x'ff00' WHERE seq = 3 AND game = '{}'",
        "UPDATE events SET seq = 'three' WHERE seq = 3 AND game = '{}'",
        "DELETE FROM secrets WHERE game = '{}'",
    ],
)
async def test_one_corrupt_game_is_reported_to_its_own_clients_only(db, wire, damage):
    async with running_server(db) as server:
        ada = await wire(server)
        corrupt, sound = await ada_at_a_table(ada), await ada_at_a_table(ada)
    await execute(db, "DROP TRIGGER events_refuse_update", damage.format(corrupt))
    async with running_server(db) as server:
        ada = await wire(server)
        error = await ada.refused("join", game=corrupt, name="Ada", token=token_of("Ada"))
        assert (error["code"], corrupt in error["message"]) == ("corrupt_game", True)
        assert [game["id"] for game in (await ada.ok("lobby"))["games"]] == [sound]
        await ada.join(sound, "Ada")
        await ada.play_on(sound, 0)
        assert await health(server) == 200


async def test_sigterm_answers_what_it_accepted_and_closes_cleanly(serve, wire, db):
    server = serve()
    ada = await wire(server)
    games = [await ada_at_a_table(ada) for _ in range(20)]
    sent = {await ada.send("play", game=game, turn=1, slot=0): game for game in games}
    assert await asyncio.to_thread(server.terminate) == 0
    await ada.reader
    assert ada.socket.close_code == 1001
    acknowledged = {sent[m["id"]] for m in ada.messages if m.get("id") in sent and m["ok"]}
    assert acknowledged == {game for game in games if (await stored_log(db, game)).state.history}
    lines = [json.loads(line) for line in server.log.splitlines()]
    assert [line["event"] for line in lines] == ["listening", "stopping"]


async def test_a_cancelled_read_stays_cancelled_when_its_connection_dies(postgres):
    """Or a server that is stopped as its database fails would wait for ever for its own jobs."""

    async def poll():
        while not asyncio.current_task().cancelling():
            with suppress(StorageFailed):
                await store.count()

    async with open_store(postgres.new_database(), write=True) as store:
        for steps in range(20):
            await store.count()
            polling = asyncio.create_task(poll())
            for _ in range(steps):
                await asyncio.sleep(0)
            postgres.cut_connections()
            polling.cancel()
            await asyncio.wait([polling])
            assert polling.cancelled(), steps


async def test_other_commands_work_beside_a_busy_server_but_no_second_server(
    serve, wire, db, tmp_path
):
    server = serve("--exhibition", 20)
    ada = await wire(server)
    await ada.create(bots=TWO_BOTS, packs=6, pace=0.02)
    game = await ada_at_a_table(ada)
    backup = tmp_path / "backup.db"

    def beside(*arguments, **expected):
        return asyncio.to_thread(highcard, *arguments, "--db", db, **expected)

    *_, second = await asyncio.gather(
        ada.play_on(game, 0),
        beside("run", "--players", "A,B"),
        beside("simulate", "--games", 100),
        beside("audit", "--all"),
        beside("db", "backup", backup),
        beside("serve", "--port", 0, status=1),
    )
    assert "another server is running" in second.stderr
    await assert_audits_clean(backup)
    assert "storage_failed" not in server.log
    assert "the-secret-token" not in server.log
