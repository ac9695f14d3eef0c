"""Clients come from other addresses by way of a proxy on loopback."""

import asyncio
import json

import pytest
from websockets import InvalidStatus

from highcard.errors import BadInput, Refusal
from highcard.live.admission.admission import Admission, Visitor
from highcard.live.limits import Limits
from tests.support import ROOT
from tests.support.wire import TWO_BOTS, eventually, http, metric, token_of


def coming_from(address):
    return {"additional_headers": {"X-Forwarded-For": address}}


def names(error, code, limit):
    return error["code"] == code and f"the limit {limit} is" in error["message"]


async def test_a_message_over_the_limit_closes_with_1009(server, wire):
    client = await wire(server)
    request = json.dumps({"id": 1, "op": "list"})
    await client.socket.send([request, " " * (16 * 1024 - len(request))])
    assert (await client.reply_to(1))["ok"]
    await client.socket.send(request.ljust(16 * 1024 + 1))
    await client.reader
    assert client.socket.close_code == 1009


async def test_joins_and_leaves_are_counted(host, wire):
    ada = await wire(await host(seat_changes=4))
    game = await ada.create(seats=3, bots=TWO_BOTS[:1])
    for _ in range(2):
        await ada.join(game, "Ada")
        await ada.ok("leave", game=game)
    error = await ada.refused("join", game=game, name="Ada", token=token_of("Ada"))
    assert names(error, "rate_limited", "seat_changes")


async def test_a_burst_of_requests_is_cut_off_and_each_is_answered(host, wire):
    client = await wire(await host(requests_per_second=1, request_burst=40))
    sent = [await client.send("unwatch", game="any") for _ in range(100)]
    replies = [await client.reply_to(request_id) for request_id in sent]
    assert all(reply["ok"] for reply in replies[:40])
    assert names(replies[-1]["error"], "rate_limited", "requests_per_second")
    await client.insist("list")


async def test_a_connection_follows_only_so_many_games_that_are_still_running(host, wire):
    client = await wire(await host(games_followed=2))
    games = [await client.create(bots=TWO_BOTS[:1]) for _ in range(3)]
    await client.join(games[0], "Ada")
    await client.ok("watch", game=games[1])
    assert names(await client.refused("watch", game=games[2]), "rate_limited", "games_followed")
    await client.ok("resign", game=games[0])
    await client.ok("watch", game=games[2])


async def test_commands_beyond_what_may_wait_for_the_writer_get_busy(host, wire):
    ada = await wire(await host(waiting_commands=3))
    game = await ada.create(bots=TWO_BOTS[:1])
    await ada.join(game, "Ada")
    sent = [await ada.send("play", game=game, turn=1, slot=0) for _ in range(50)]
    replies = [await ada.reply_to(request_id) for request_id in sent]
    assert replies[0]["ok"]
    assert any(names(r["error"], "busy", "waiting_commands") for r in replies if not r["ok"])


@pytest.mark.parametrize(
    ("limits", "code"),
    [
        ({"tables": 2}, "busy"),
        ({"address_tables": 2}, "rate_limited"),
        ({"address_tables_per_minute": 2}, "rate_limited"),
    ],
)
async def test_new_tables_are_limited_but_a_retry_is_not(host, wire, limits, code):
    client = await wire(await host(**limits), **coming_from("192.0.2.1"))
    first = await client.create(request="first")
    await client.create()
    assert names(await client.refused("create"), code, *limits)
    assert await client.create(request="first") == first


async def test_a_table_that_ends_makes_room_for_another(host, wire):
    server = await host(tables=1, address_tables=1)
    ada = await wire(server, **coming_from("192.0.2.1"))
    game = await ada.create(bots=TWO_BOTS[:1])
    await ada.join(game, "Ada")
    await ada.ok("resign", game=game)
    await ada.create()


async def test_a_nearly_full_disk_takes_no_new_table(host, wire, caplog):
    server = await host(free_disk_bytes=2**53)
    assert names(await (await wire(server)).refused("create"), "busy", "free_disk_bytes")
    assert caplog.messages.count("disk_low") == 1
    assert 0 < await metric(server.url, "highcard_free_disk_bytes") < 2**53


async def test_a_full_server_says_so_and_has_room_again_later(host, wire):
    server = await host(connections=2)
    first, _ = await wire(server), await wire(server)
    status, _, body = await http(server.url, "/key")
    assert (status, "the limit connections is 2" in body) == (503, True)
    await first.close()

    async def status_now():
        return (await http(server.url, "/key"))[0]

    await eventually(status_now, 200)


async def test_an_address_is_the_last_hop_that_is_not_our_proxy(host, wire):
    server = await host(address_connections=1)
    for address in ("192.0.2.1", "192.0.2.2", "2001:db8::1", "127.0.0.2", "127.0.0.2"):
        await wire(server, **coming_from(address))
    for same in ("198.51.100.9, 192.0.2.1, 127.0.0.1", "192.0.2.2:80", "[2001:db8::2]:80"):
        with pytest.raises(InvalidStatus, match="429"):
            await wire(server, **coming_from(same))


def test_a_forwarded_address_is_believed_only_from_loopback_or_a_trusted_proxy():
    admission = Admission(Limits(address_connections=1), ["198.51.100.0/24"], [])

    def comes_by(peer, claimed):
        admission.enter(visitor := Visitor(), peer)
        admission.check_request(visitor, [claimed])

    comes_by("203.0.113.1", "192.0.2.1")
    comes_by("127.0.0.1", "192.0.2.1")
    for proxy in ("127.0.0.1", "::1", "198.51.100.7"):
        with pytest.raises(Refusal, match="address_connections"):
            comes_by(proxy, "192.0.2.1")


async def test_a_forwarded_request_never_gets_the_metrics(host):
    url = (await host()).url
    assert (await http(url, "/metrics"))[0] == 200
    assert (await http(url, "/metrics%0A"))[0] == 404
    for header in ("X-Forwarded-For", "X-Forwarded-Proto", "Forwarded", "X-Real-IP", "Via"):
        assert (await http(url, "/metrics", headers=[f"{header}: 127.0.0.1"]))[0] == 403


async def test_an_address_s_requests_are_counted_over_http_and_websockets_together(host, wire):
    server = await host(address_requests_per_second=2)
    client = await wire(server, **coming_from("192.0.2.1"))
    pages = [http(server.url, "/key", headers=["X-Forwarded-For: 192.0.2.1"]) for _ in range(9)]
    assert 429 in [status for status, _, _ in await asyncio.gather(*pages)]
    replies = await asyncio.gather(*(client.ask("list") for _ in range(9)))
    errors = [reply["error"] for reply in replies if not reply["ok"]]
    assert names(errors[0], "rate_limited", "address_requests_per_second")


async def test_a_socket_that_answers_pings_stays_and_a_silent_one_goes(host, wire):
    server = await host(silent_seconds=2)
    lively, deaf = await wire(server), await wire(server)
    deaf.socket.transport.pause_reading()
    dropped = 'highcard_connections_dropped_total{limit="silent_seconds"}'
    await eventually(lambda: metric(server.url, dropped), 1)
    await lively.ok("list")


@pytest.mark.parametrize("setting", ["tabels=5", "tables", "tables=0", "tables=1.5", "tables=²"])
def test_a_bad_limit_is_explained(setting):
    with pytest.raises(BadInput, match="tables"):
        Limits.parse([setting])


def test_every_limit_is_in_the_manual():
    manual = (ROOT / "docs" / "limits.md").read_text()
    assert [name for name in Limits.__struct_fields__ if f"`{name}`" not in manual] == []


async def test_the_oldest_ended_games_make_way_and_their_players_can_still_rematch(host, wire):
    server = await host(ended_game_events=30)
    ada = await wire(server)
    games = [await ada.create(bots=TWO_BOTS[:1]) for _ in range(5)]
    for game in games:
        await ada.join(game, "Ada")
        await ada.ok("resign", game=game)
        await ada.event(game, "game_finished")
    assert await metric(server.url, "highcard_games_in_memory") == 2
    await ada.join((await ada.ok("rematch", game=games[0]))["game"], "Ada")


async def test_reads_beyond_what_may_wait_get_busy(host, wire):
    server = await host(waiting_reads=1)
    clients = [await wire(server) for _ in range(10)]
    replies = await asyncio.gather(*(client.ask("list") for client in clients * 3))
    errors = [reply["error"] for reply in replies if not reply["ok"]]
    assert names(errors[0], "busy", "waiting_reads")
    await clients[0].insist("list")
