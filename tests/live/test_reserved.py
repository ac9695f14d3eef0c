"""Rematches, and what a waiting table says of itself."""

import pytest

from highcard.live.app import running_server
from tests.support.stores import assert_audits_clean
from tests.support.wire import TWO_BOTS, http, token_of

NEW_TOKEN = "a-token-made-up-for-the-rematch"


async def ended_game(server, wire):
    ada, bob = await wire(server), await wire(server)
    game = await ada.create()
    await ada.join(game, "Ada")
    await bob.join(game, "Bob")
    await bob.ok("resign", game=game)
    await ada.event(game, "game_finished")
    return game, ada, bob


async def assert_not_offered(client, server, rematch):
    assert (await client.ok("lobby", follow=False))["games"] == []
    for query in ({}, {"status": "waiting"}, {"status": "unfinished"}, {"prefix": rematch}):
        assert rematch not in [game["id"] for game in (await client.ok("list", **query))["games"]]
    assert rematch not in (await http(server.url, "/api/games"))[2]


async def test_a_rematch_outlives_a_restart_and_keeps_its_seats(any_db, wire):
    async with running_server(any_db) as server:
        game, ada, _ = await ended_game(server, wire)
        rematch = (await ada.ok("rematch", game=game))["game"]
    async with running_server(any_db) as server:
        ada, bob, eve = [await wire(server) for _ in range(3)]
        await assert_not_offered(eve, server, rematch)
        await eve.ok("watch", game=game)
        await eve.table(game, rematch=rematch)
        assert (await eve.refused("rematch", game=game))["code"] == "not_seated"
        assert (await eve.ok("get", game=rematch))["reserved_for"] == ["Ada", "Bob"]
        for name in ("Eve", "Bob"):
            error = await eve.refused("join", game=rematch, name=name, token=token_of("Eve"))
            assert (error["code"], "reserved" in error["message"]) == ("table_full", True)

        await ada.join(rematch, "Ada")
        await ada.table(rematch, reserved=True)
        await bob.join(game, "Bob")
        await bob.table(game, rematch=rematch)
        await bob.ok("unwatch", game=game)
        error = await bob.refused("join", game=rematch, name="Robert", token=NEW_TOKEN)
        assert (error["code"], "'Bob'" in error["message"]) == ("bad_request", True)
        await bob.ok("join", game=rematch, name="Bob", token=NEW_TOKEN)
        assert [game["id"] for game in (await eve.ok("lobby"))["games"]] == [rematch]
    await assert_audits_clean(any_db)


async def test_one_player_cannot_take_both_seats_of_a_rematch(server, wire):
    game, ada, _ = await ended_game(server, wire)
    rematch = (await ada.ok("rematch", game=game))["game"]
    await ada.ok("join", game=rematch, name="Ada", token=NEW_TOKEN)
    twin = await wire(server)
    for name, code in (("Ada", "name_taken"), ("Bob", "bad_request")):
        error = await twin.refused("join", game=rematch, name=name, token=token_of("Ada"))
        assert error["code"] == code


async def test_whoever_left_before_the_start_has_no_seat_in_the_rematch(server, wire):
    early, ada, bob = [await wire(server) for _ in range(3)]
    game = await ada.create()
    await early.ok("join", game=game, name="Ada", token=token_of("someone else"))
    await early.ok("leave", game=game)
    await ada.join(game, "Ada")
    await bob.join(game, "Bob")
    await bob.ok("resign", game=game)
    assert (await early.refused("rematch", game=game))["code"] == "not_seated"
    rematch = (await bob.ok("rematch", game=game))["game"]
    error = await early.refused("join", game=rematch, name="Ada", token=NEW_TOKEN)
    assert error["code"] == "table_full"


async def test_an_expired_rematch_is_withdrawn_and_made_afresh_for_both(db, wire, host):
    async with running_server(db) as server:
        game, *_ = await ended_game(server, wire)
    server = await host(unstarted_seconds=1)
    ada, bob = await wire(server), await wire(server)
    await ada.join(game, "Ada")
    await bob.join(game, "Bob")
    expired = (await ada.ok("rematch", game=game))["game"]
    await bob.until(lambda: expired in [push["rematch"] for push in bob.pushes("table", game)])
    await bob.table(game, rematch=None)
    fresh = (await bob.ok("rematch", game=game))["game"]
    assert fresh != expired
    await ada.until(lambda: fresh in [push["rematch"] for push in ada.pushes("table", game)])


async def test_a_waiting_table_says_how_long_it_has_and_who_is_there(host, wire):
    server = await host(unstarted_seconds=600)
    ada, visitor = await wire(server), await wire(server)

    async def connected():
        return (await visitor.ok("lobby", follow=False))["games"][0]["connected"]

    game = await ada.create()
    assert await connected() == []
    await ada.join(game, "Ada")
    assert 500 < (await ada.table(game, connected=[0]))["expires_in"] <= 600
    assert await connected() == [0]
    await visitor.ok("watch", game=game)
    await ada.close()
    await visitor.table(game, connected=[])
    assert await connected() == []
    await visitor.join(game, "Bob")
    assert "expires_in" not in await visitor.table(game, turn=1)


@pytest.mark.parametrize(("name", "code"), [("N0rth", "name_taken"), ("Mary Ann", "bad_request")])
async def test_a_host_s_name_is_refused_before_a_table_is_made(server, wire, name, code):
    client = await wire(server)
    assert (await client.refused("create", bots=TWO_BOTS[:1], host=name))["code"] == code
    assert (await client.ok("list"))["games"] == []
    await client.create(bots=TWO_BOTS[:1], host="Mary")
