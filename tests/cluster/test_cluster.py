"""Real server processes on one PostgreSQL."""

import asyncio
import signal
from collections import Counter

import pytest

from highcard.live.app import running_server
from highcard.rulesets.formats import transcript
from highcard.rulesets.highcard.ruleset import FORMAT_1
from highcard.streams.chain import canonical
from tests.support import golden
from tests.support.postgres import PASSWORD, Postgres
from tests.support.programs import highcard
from tests.support.stores import assert_audits_clean, execute, stored_log
from tests.support.wire import TWO_BOTS, eventually, http, metric, token_of


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def cluster(serve):
    def start(url, size):
        servers = [serve(db=url, wait=False) for _ in range(size)]
        for server in servers:
            server.wait_until_listening()
        return servers

    return start


async def seat_two(ada, bob, **settings):
    game = await ada.create(**settings)
    await ada.join(game, "Ada")
    await bob.join(game, "Bob")
    return game


async def assert_all_that_was_pushed_is_stored(url, game, *clients):
    stored = [entry.event for entry in (await stored_log(url, game)).entries]
    for client in clients:
        for pushed in client.events(game):
            event = stored[pushed["seq"] - 1]
            assert (pushed["at"], pushed.get("card", "")) in {
                (event.at, ""),
                (event.at, getattr(event, "card", "")),
            }


async def test_two_players_and_a_spectator_on_three_servers_share_one_game(cluster, url, wire):
    servers = cluster(url, 3)
    ada, bob, viewer = [await wire(server) for server in servers]
    await viewer.ok("lobby")
    game = await seat_two(ada, bob, bots=[{"strategy": "random"}], seats=3)
    await viewer.until(lambda: any(push["games"] for push in viewer.pushes("lobby")))
    await viewer.ok("watch", game=game)
    for client in (ada, bob, viewer):
        await client.table(game, connected=[0, 1, 2], watching=1)

    moved = await wire(servers[2])
    await moved.join(game, "Ada")
    await ada.until(lambda: ada.pushes("unseated", game))
    await asyncio.gather(moved.play_on(game, 0), bob.play_on(game, 1))

    texts = set()
    for client in (ada, bob, viewer):
        await client.event(game, "game_finished")
        await client.ok("watch", game=game)
        whole = client.events(game)[len(client.events(game)) // 2 :]
        texts.add(transcript([FORMAT_1.decode(canonical(event)) for event in whole]))
        texts.add((await client.ok("transcript", game=game))["text"])
    assert len(texts) == 1
    rematch = (await bob.ok("rematch", game=game))["game"]
    await moved.table(game, rematch=rematch)
    await assert_audits_clean(url)
    assert not [server for server in servers if PASSWORD in server.log]


async def test_a_killed_and_a_paused_server_lose_nothing_and_no_bot_plays_twice(cluster, url, wire):
    killed, paused, survivor = cluster(url, 3)
    ada, bob, viewer = await wire(killed), await wire(paused), await wire(survivor)
    game = await seat_two(ada, bob, bots=[{"strategy": "random"}], seats=3)
    unattended = [await client.create(bots=TWO_BOTS, seed=682, pace=0.1) for client in (ada, bob)]
    await viewer.ok("watch", game=game)
    await asyncio.gather(ada.play_on(game, 0, last_turn=3), bob.play_on(game, 1, last_turn=3))
    acknowledged = await ada.ok("play", game=game, **ada.move(game, 0))
    killed.kill()
    paused.process.send_signal(signal.SIGSTOP)

    async def finished():
        return {g["id"] for g in (await viewer.ok("list", status="finished"))["games"]}

    ada_again, bob_again = await wire(survivor), await wire(survivor)
    await ada_again.join(game, "Ada")
    await bob_again.join(game, "Bob")
    await asyncio.gather(ada_again.play_on(game, 0, 6), bob_again.play_on(game, 1, 6))
    paused.process.send_signal(signal.SIGCONT)
    await asyncio.gather(ada_again.play_on(game, 0), bob_again.play_on(game, 1))
    await eventually(finished, {game, *unattended})
    await bob.event(game, "game_finished")

    events = [entry.event for entry in (await stored_log(url, game)).entries]
    assert (events[acknowledged["seq"] - 1].seat, events[acknowledged["seq"] - 1].turn) == (0, 4)
    assert set(Counter((e.seat, e.turn) for e in events if hasattr(e, "by")).values()) == {1}
    await assert_all_that_was_pushed_is_stored(url, game, ada, bob, viewer)
    for bots_only in unattended:
        assert (await viewer.ok("transcript", game=bots_only))["text"] == golden("game-682")
    highcard("audit", "--all", "--db", url)


async def test_games_finish_with_every_notification_dropped(host, url, wire):
    await execute(
        url,
        "CREATE FUNCTION public.pg_notify(text, text) RETURNS void LANGUAGE sql AS 'SELECT'",
        f"ALTER DATABASE {url.rpartition('/')[2]} SET search_path = public, pg_catalog",
    )
    shadowed = "SELECT to_regprocedure('pg_notify(text,text)') = 'public.pg_notify'::regproc"
    assert await execute(url, shadowed) == [(True,)]
    ada, bob = await wire(await host(url)), await wire(await host(url))
    game = await seat_two(ada, bob, seats=10, bots=[{"strategy": "highest"}] * 8)
    await ada.table(game, connected=list(range(10)))
    await asyncio.gather(ada.play_on(game, 0), bob.play_on(game, 1))
    await assert_audits_clean(url)


async def test_games_finish_across_a_crash_of_postgresql(postgres, cluster, wire):
    with Postgres(fsync=False) as own:
        url = own.new_database()
        one, two = cluster(url, 2)
        ada, bob = await wire(one), await wire(two)
        game = await seat_two(ada, bob, bots=[{"strategy": "random"}], seats=3)
        await asyncio.gather(ada.play_on(game, 0, last_turn=3), bob.play_on(game, 1, last_turn=3))
        own.stop()
        error = await ada.refused("play", game=game, **ada.move(game, 0))
        assert error["code"] == "storage_failed"
        assert (await http(two.url, "/healthz"))[0] == 503
        own.start()
        await asyncio.gather(ada.play_on(game, 0), bob.play_on(game, 1))
        await bob.table(game, connected=[0, 1, 2])
        await assert_all_that_was_pushed_is_stored(url, game, ada, bob)
        await assert_audits_clean(url)
        assert PASSWORD not in one.log + two.log + error["message"]
        one.kill()
        two.kill()


async def test_a_server_with_another_key_refuses_to_start(host, url, tmp_path):
    server = await host(url)
    other_key = ("--key-file", tmp_path / "other.key")
    done = await asyncio.to_thread(
        highcard, "serve", "--db", url, "--port", 0, *other_key, status=1
    )
    assert server.public_key in done.stderr
    assert PASSWORD not in done.stderr


async def test_a_seat_left_through_another_server_shows_its_old_holder_nothing(host, url, wire):
    one, two = await host(url), await host(url)
    old, new = await wire(one), await wire(two)
    game = await old.create()
    await old.join(game, "Ada")
    await new.join(game, "Ada")
    await new.ok("leave", game=game)
    await new.join(game, "Bob")
    await (await wire(two)).join(game, "Cy")
    assert "card" not in await old.event(game, "card_dealt", seat=0)


async def test_a_server_lets_go_of_a_table_that_another_runs(host, url, wire):
    one, two = await host(url), await host(url)
    ada, viewer = await wire(one), await wire(two)
    game = await ada.create()
    await ada.join(game, "Ada")
    await viewer.ok("watch", game=game)
    await ada.table(game, watching=1)
    await viewer.close()
    await ada.table(game, watching=0)
    await eventually(lambda: metric(two.url, "highcard_tables"), 0)
    assert await metric(one.url, "highcard_tables") == 1


async def test_a_table_passes_to_the_server_that_has_its_players(host, url, wire):
    one, two = await host(url), await host(url)
    ada, bob = await wire(two), await wire(two)
    game = await (await wire(one)).create(clock=600, bots=TWO_BOTS[:1], seats=3)
    await ada.join(game, "Ada")
    await bob.join(game, "Bob")
    await eventually(lambda: metric(one.url, "highcard_tables"), 0)
    await asyncio.gather(ada.play_on(game, 0, last_turn=2), bob.play_on(game, 1, last_turn=2))
    assert await metric(one.url, "highcard_tables") == 0


async def test_a_rematch_is_reserved_and_shows_who_waits_on_every_server(host, url, wire):
    one, two = await host(url), await host(url)
    ada, bob, eve = await wire(one), await wire(two), await wire(two)
    game = await seat_two(ada, bob)
    await bob.ok("resign", game=game)
    await ada.event(game, "game_finished")
    rematch = (await ada.ok("rematch", game=game))["game"]
    await bob.table(game, rematch=rematch)
    error = await eve.refused("join", game=rematch, name="Bob", token=token_of("Eve"))
    assert error["code"] == "table_full"
    await bob.join(rematch, "Bob")
    await ada.join(waiting := await ada.create(), "Ada")

    async def offered():
        return {g["id"]: g["connected"] for g in (await eve.ok("list", status="waiting"))["games"]}

    await eventually(offered, {waiting: [0]})


async def test_a_database_that_comes_back_behind_corrupts_no_log(host, url, wire):
    one, two = await host(url), await host(url)
    ada, bob = await wire(one), await wire(two)
    game = await seat_two(ada, bob)
    lost = (await ada.ok("play", game=game, turn=1, slot=0))["seq"]
    await bob.event(game, "card_played")
    await execute(
        url,
        "SET LOCAL session_replication_role = replica",
        f"DELETE FROM events WHERE seq = {lost}",
    )
    assert not (await bob.ask("play", game=game, turn=1, slot=0))["ok"]
    for client in (ada, bob):
        (push,) = await client.until(lambda client=client: client.pushes("error", game))
        assert push["error"]["code"] == "rewound"
        client.messages.clear()
    await ada.join(game, "Ada")
    await bob.join(game, "Bob")
    await asyncio.gather(ada.play_on(game, 0, last_turn=2), bob.play_on(game, 1, last_turn=2))
    await bob.ok("resign", game=game)
    await assert_audits_clean(url)


async def test_nothing_is_acknowledged_until_a_synchronous_standby_has_it(
    postgres, wire, monkeypatch
):
    monkeypatch.setattr("highcard.store.backends.postgres._STATEMENT_SECONDS", 1)

    async def wait_for(standby):
        for statement in (
            f"ALTER SYSTEM SET synchronous_standby_names = '{standby}'",
            "SELECT pg_reload_conf(), pg_sleep(0.2)",
        ):
            own._run("psql", url, "--command", statement)

    async def is_acknowledged(client):
        return (await client.ask("play", game=game, turn=1, slot=0))["ok"]

    with Postgres(fsync=False) as own:
        url = own.new_database()
        async with running_server(url) as one, running_server(url) as two:
            ada, bob, moved = await wire(one), await wire(one), await wire(two)
            game = await seat_two(ada, bob)
            await wait_for("absent")
            assert not await is_acknowledged(ada)
            assert not await is_acknowledged(ada)
            await moved.ask("join", game=game, name="Ada", token=token_of("Ada"))
            assert not await is_acknowledged(moved)
            assert not bob.events(game, "card_played")
            await wait_for("")
            await ada.join(game, "Ada")
            await eventually(lambda: is_acknowledged(ada), True)
            await bob.ok("resign", game=game)
        await assert_audits_clean(url)
