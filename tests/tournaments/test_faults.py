"""Servers that are killed, restored or doubled."""

import asyncio
import json
import time
from contextlib import AsyncExitStack

import pytest

from highcard.ledger.entries import ref
from highcard.live.app import running_server
from highcard.rulesets.highcard.strategies import highest
from highcard.store.opening import open_store
from highcard_clients.sdk import Client
from tests.support.clients import restorable_server, until
from tests.support.programs import highcard
from tests.support.stores import audit_tournament, command, everything_in, execute, stored_log
from tests.support.wire import eventually
from tests.tournaments.on_the_wire import create, ended, game_of


async def assert_one_game_a_pairing(db, view):
    paired = [pairing.game for played in view.rounds for pairing in played.pairings if pairing.game]
    assert sorted(paired) == sorted(game.raw.id for game in await everything_in(db))
    async with open_store(db) as store:
        report = await audit_tournament(store, view.id)
    assert report.ok, report.failure

    async def entries():
        query = f"SELECT count(*) FROM ledger_entries WHERE body LIKE '%{ref(view.id)}%'"
        return (await execute(db, query))[0][0]

    await eventually(entries, 1)


@pytest.mark.parametrize("servers", [1, 2])
async def test_a_kill_between_rounds_a_no_show_and_a_withdrawal_lose_nothing(
    servers, serve, db, request
):
    if servers == 2:
        db = request.getfixturevalue("postgres").new_database()
    doomed, *others = running = [serve(db=db, wait=False) for _ in range(servers)]
    for server in running:
        server.wait_until_listening()
    async with AsyncExitStack() as stack:
        here, there, third = [
            await stack.enter_async_context(Client(server.url))
            for server in (doomed, running[-1], running[-1])
        ]
        tournament = await here.tournaments.create(
            "Cup", "round-robin", bots=["random"], pace=0, pause=2, wait=3600
        )
        ada = await here.tournaments.enter(tournament, "Ada")
        bea = await there.tournaments.enter(tournament, "Bea")
        await third.tournaments.enter(tournament, "Absent")
        await here.tournaments.start(tournament)
        playing = asyncio.gather(ada.play_with(highest), bea.play_with(highest))
        await until(bea, lambda: bea.view.forfeit_in)
        await third.tournaments.withdraw(tournament, "Absent")
        await until(bea, lambda: bea.next_round_in)
        first_round = bea.view.rounds[0]
        doomed.kill()
        if others:
            await until(bea, lambda: bea.view.round > 1)
        await asyncio.to_thread(doomed.start)
        view, _ = await playing
    assert view.rounds[0] == first_round
    assert {one.name: (one.games, one.forfeits) for one in view.standings} == {
        "Ada": (3, 0),
        "Bea": (3, 0),
        "random": (3, 0),
        "Absent": (3, 3),
    }
    await assert_one_game_a_pairing(db, view)


async def test_two_servers_that_race_at_every_step_make_one_tournament(host, postgres):
    db = postgres.new_database()
    one, other = await host(db), await host(db)
    async with Client(one.url) as here, Client(other.url) as there:
        tournament = await here.tournaments.create("Cup", "round-robin", pace=0, pause=0, wait=0.2)
        await asyncio.gather(
            *(
                client.tournaments.add_bot(tournament, "random", f"B{number}")
                for number, client in enumerate([here, there] * 3)
            )
        )
        absent = await there.tournaments.enter(tournament, "Absent")
        watched = await here.tournaments.watch(tournament)
        await asyncio.gather(
            here.tournaments.start(tournament), there.tournaments.start(tournament)
        )
        view = await watched.ended()
        assert view == await absent.ended()
    assert (absent.standing.forfeits, view.round) == (6, 7)
    await assert_one_game_a_pairing(db, view)


async def test_a_round_whose_tables_were_never_opened_gets_them_after_a_restart(tmp_path):
    async with restorable_server(tmp_path, tables=1) as server, Client(server.url) as client:
        tournament = await client.tournaments.create("Cup", bots=["random"], rounds=1, wait=3600)
        entry = await client.tournaments.enter(tournament, "Ada")
        await client.create()
        await client.tournaments.start(tournament)
        await until(entry, lambda: entry.view.round)
        assert entry.game is None
        await server.stop()
        await server.start()
        await entry.play_with(highest)
    assert (entry.standing.games, entry.standing.forfeits) == (1, 0)


async def test_a_restart_gives_the_whole_wait_again(tmp_path):
    async with restorable_server(tmp_path) as server, Client(server.url) as client:
        tournament = await client.tournaments.create("Cup", bots=["random"], wait=3600)
        entry = await client.tournaments.enter(tournament, "Ada")
        await client.tournaments.start(tournament)
        await until(entry, lambda: entry.game)
        await server.stop()
        await until(entry, lambda: not entry.online)
        await asyncio.sleep(0.2)
        stopped_for = asyncio.get_running_loop().time()
        await server.start()
        await until(entry, lambda: entry.forfeit_in)
        assert entry.forfeit_in > 3600 - (asyncio.get_running_loop().time() - stopped_for) - 0.01


async def test_an_outage_of_days_forfeits_nobody(host, wire, db, monkeypatch):
    async with running_server(db) as server:
        organiser = await wire(server)
        tournament = await create(organiser, "Ada", "Bea", start=True, wait=3600)
        game = await game_of(organiser, tournament, "Ada")
        await eventually(lambda: execute(db, "SELECT status FROM games"), [("waiting",)])
    days_ago = time.time() - 3 * 86_400
    monkeypatch.setattr("highcard.live.tables.timekeeper.epoch_seconds_of", lambda at: days_ago)
    server = await host()
    for name in ("Ada", "Bea"):
        await (await wire(server)).join(game, name)
    assert (await stored_log(db, game)).state.status == "playing"


async def test_a_tournament_that_is_cancelled_with_no_server_has_its_tables_closed(
    any_db, host, wire
):
    async with running_server(any_db) as server:
        ada = await wire(server)
        cancelled, kept = [
            await create(ada, "Ada", "Bea", title=title, start=True) for title in ("One", "Two")
        ]
        closed, waiting = [await game_of(ada, one, "Ada") for one in (cancelled, kept)]
        await eventually(lambda: execute(any_db, "SELECT count(*) FROM games"), [(2,)])
    await command("admin", "abort", cancelled, "--db", any_db)
    await host(any_db)

    async def statuses():
        return [(await stored_log(any_db, game)).state.status for game in (closed, waiting)]

    await eventually(statuses, ["aborted", "waiting"])


async def test_after_a_restore_watchers_see_what_the_server_now_has(tmp_path):
    async with restorable_server(tmp_path) as server, Client(server.url) as client:
        tournament = await client.tournaments.create("Cup", bots=["random", "lowest"], pace=60)
        watched = await client.tournaments.watch(tournament)
        await server.back_up()
        await client.tournaments.start(tournament)
        await until(watched, lambda: watched.view.rounds)
        await server.restore()
        await until(watched, lambda: watched.view.status == "waiting")
        assert watched.view.rounds == []


async def test_a_database_that_comes_back_behind_is_not_added_to_from_memory(host, db):
    async with Client((await host()).url) as client:
        tournament = await client.tournaments.create(
            "Cup", bots=[("random", "Kept"), ("random", "Lost")]
        )
        await execute(
            db,
            "DROP TRIGGER events_refuse_delete",
            "DELETE FROM events WHERE seq = 3",
        )
        await client.tournaments.add_bot(tournament, "random", "New")
        view = await client.tournaments.view(tournament)
    assert [one.name for one in view.standings] == ["Kept", "New"]
    async with open_store(db) as store:
        assert (await audit_tournament(store, tournament)).ok


async def test_the_released_client_is_never_offered_a_reserved_table(host, wire, release):
    server = await host()
    ada = await wire(server)
    tournament = await create(ada, "Ada", bots=["Bot"], start=True)
    game = await game_of(ada, tournament, "Ada")

    async def released(*arguments, status=0):
        command = (*arguments, "--server", server.url)
        return await asyncio.to_thread(highcard, *command, program=release.program, status=status)

    assert (await released("games", "--status", "unfinished")).stdout == ""
    await released("bot", "last", "--strategy", "highest", status=2)
    assert "reserved" in (await released("bot", game, "--strategy", "highest", status=1)).stderr
    await ada.join(game, "Ada")
    await ada.play_on(game, 0)
    await ended(ada, tournament)
    assert json.loads((await released("audit", game, "--json")).stdout)["ok"]
