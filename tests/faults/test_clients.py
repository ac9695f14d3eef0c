"""Clients that misbehave, against real server processes."""

import asyncio
import json
import random
import resource
import socket
import sys

import pytest
from websockets import ConnectionClosed

from tests.support.wire import TWO_BOTS, eventually, metric, token_of

MIB = 2**20
NO_HURRY = ("--limit", "requests_per_second=100000", "--limit", "request_burst=100000")


def dropped(server, limit):
    return metric(server.url, f'highcard_connections_dropped_total{{limit="{limit}"}}')


def narrow_socket(server):
    """A connection whose kernel buffer cannot hide that nobody reads."""
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", server.port))
    return narrow


@pytest.mark.parametrize(
    "limit", ["unsent_bytes=30000", "total_unsent_bytes=30000", "unsent_seconds=1"]
)
async def test_a_spectator_that_stops_reading_is_dropped_and_can_resume(serve, wire, limit):
    server = serve("--limit", limit)
    ada, stalled = await wire(server), await wire(server, sock=narrow_socket(server))
    games = [await ada.create(seats=3, bots=TWO_BOTS, packs=6) for _ in range(4)]
    for game in games:
        await stalled.ok("watch", game=game)
    stalled.socket.transport.pause_reading()
    for game in games:
        player = await wire(server)
        await player.join(game, "Ada")
        await player.ok("resign", game=game)
        await player.event(game, "game_finished")
    await eventually(lambda: dropped(server, limit.partition("=")[0]), 1)
    assert await metric(server.url, "highcard_unsent_bytes") == 0

    stalled.socket.transport.resume_reading()
    await stalled.reader
    resumed = await wire(server)
    for game in games:
        seen = stalled.events(game)
        last = (await resumed.ok("watch", game=game, after=seen[-1]["seq"]))["seq"]
        assert [event["seq"] for event in seen + resumed.events(game)] == list(range(1, last + 1))


async def test_abandoned_tables_and_silent_sockets_leave_nothing_behind(serve, wire):
    server = serve(*NO_HURRY, "--limit", "unstarted_seconds=1", "--limit", "silent_seconds=8")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)

    async def counts():
        names = ("connections", "tables", "games_in_memory", "followers", "waiting_commands")
        return [await metric(server.url, f"highcard_{name}") for name in names]

    async def abandon_a_table():
        client = await wire(server, ping_interval=None)
        # On a busy machine the table may have expired already.
        await client.ask("join", game=await client.create(), name="Ada", token=token_of("Ada"))
        client.socket.transport.pause_reading()

    async def abandon(count):
        mute = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(count)]
        for _ in range(count // 50):
            await asyncio.gather(*(abandon_a_table() for _ in range(50)))
        await eventually(counts, [1, 0, 0, 0, 0])
        for silent in mute:
            silent.close()
        return await metric(server.url, "highcard_memory_blocks")

    # The first round fills the caches, and Python's lists of freed objects.
    before, after = await abandon(1000), await abandon(1000)
    assert after - before < 5000, "a table or a connection takes dozens of blocks"


def nonsense(rng, game):
    sound = [
        {"op": "create", "seats": 2, "packs": 1, "clock": 1, "seed": 1, "bots": TWO_BOTS[:1]},
        {"op": "join", "game": game, "name": "Eve", "token": token_of("Eve"), "after": 0},
        {"op": "play", "game": game, "turn": 1, "slot": 0},
        {"op": "watch", "game": game, "after": 0},
        {"op": "list", "player": "Ada", "prefix": "a", "limit": 5, "cursor": None, "status": None},
        {"op": "transcript", "game": game},
    ]
    values = [
        *("null", "true", "-1", "0.5", "1e999", "NaN", "9" * 5000, str(2**63), "[]", "{}", '""'),
        *('"\\ud800"', '"\\u0000"', '"\\u001b[2J"', json.dumps("é" * 900), "[" * 7000 + "]" * 7000),
    ]
    request = {"id": rng.randrange(1000), **rng.choice(sound)}
    request[rng.choice([*request, "extra"])] = "HOLE"
    text = json.dumps(request).replace('"HOLE"', rng.choice(values))
    return rng.choice([text, text, text, text[: rng.randrange(len(text))], rng.choice(values)])


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit to cap the server's memory")
async def test_floods_and_nonsense_under_a_cap_on_memory_while_a_game_plays_on(serve, wire):
    server = serve(*NO_HURRY)
    ada, eve = await wire(server), await wire(server)
    game = await ada.create(bots=TWO_BOTS[:1], packs=2)
    await ada.join(game, "Ada")
    archived = await ada.create(bots=TWO_BOTS, packs=6)
    await ada.ok("watch", game=archived)
    await ada.event(archived, "game_finished")
    used = int(await metric(server.url, "process_virtual_memory_bytes"))
    resource.prlimit(server.process.pid, resource.RLIMIT_AS, (used + 400 * MIB,) * 2)

    async def fuzz():
        rng = random.Random(8)
        for sent in range(1, 1001):
            await eve.socket.send(nonsense(rng, game))
            await eve.until(lambda sent=sent: sum("ok" in m for m in eve.messages) == sent)
        assert "internal_error" not in "".join(eve.frames)

    async def closes_on(message, code, **how):
        client = await wire(server)
        with pytest.raises(ConnectionClosed):
            while True:
                await client.socket.send(message, **how)
                await asyncio.sleep(0.01)
        assert client.socket.close_code == code

    async def ask_for_a_gigabyte_and_read_none():
        client = await wire(server, sock=narrow_socket(server))
        client.socket.transport.pause_reading()
        for _ in range(250):
            await client.send("watch", game=archived)

    await asyncio.gather(
        ada.play_on(game, 0),
        fuzz(),
        closes_on(b"\x00\xff", 1003),
        closes_on("x" * MIB, 1009),
        *(ask_for_a_gigabyte_and_read_none() for _ in range(20)),
    )
    assert await metric(server.url, "highcard_unsent_bytes") < 20 * MIB
    assert [json.loads(line)["level"] for line in server.log.splitlines()].count("error") == 0
