import asyncio
from itertools import islice

import pytest

from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.strategies import highest
from highcard_clients.sdk import Client, Unreachable, Unseated
from highcard_clients.sdk.connection import backoff
from tests.support.clients import play_turns, until


def count(table, kind):
    return sum(isinstance(event, kind) for event in table.events)


async def test_a_create_join_play_or_resignation_whose_reply_is_lost_happens_once(relay, relayed):
    relay.lose_reply_to = {"create", "join", "play", "resign"}
    seat = await relayed.join(await relayed.create(bots=["lowest"], clock=0), "Ada")
    await seat.play(1)
    await seat.resign()
    game = await seat.ended()
    assert [len(relay.sent(op)) for op in ("create", "play", "resign")] == [2, 2, 2]
    assert len((await relayed.games()).games) == 1
    assert (count(seat, e.PlayerJoined), count(seat, e.PlayerResigned)) == (2, 1)
    assert [turn.slots[0] for turn in game.history] == [1]


async def test_a_leave_whose_reply_is_lost_does_not_take_the_seat_again(relay, relayed, other):
    seat = await relayed.join(await relayed.create(), "Ada")
    relay.lose_reply_to = {"leave"}
    await seat.leave()
    events = (await other.watch(seat.id)).events
    assert [event.type for event in events] == ["game_created", "player_joined", "player_left"]


async def test_a_spectator_resumes_from_its_last_event(relay, relayed, other):
    seat = await other.join(await other.create(bots=["lowest"], clock=0), "Ada")
    await play_turns(seat, highest, 3)
    table = await relayed.watch(seat.id)
    relay.cut(stay_down=True)
    await until(table, lambda: not table.online)
    had = table.game.seq
    await seat.play_with(highest)
    relay.is_up.set()
    assert [event.seq async for event in table] == list(range(1, seat.game.seq + 1))
    assert relay.sent("watch")[1]["after"] == had


async def test_a_bot_plays_on_through_cut_connections(relay, relayed):
    def cutting(view):
        if view.turn % 9 == 0:
            relay.cut()
        return highest(view)

    seat = await relayed.join(await relayed.create(bots=["lowest"], clock=0), "Ada")
    assert len((await seat.play_with(cutting)).history) == 26
    assert len(relay.sent("play")) >= 26 and len(relay.sent("join")) >= 3


async def test_the_lobby_is_followed_again_after_a_lost_connection(relay, relayed, other):
    lobby = relayed.lobby()
    assert await anext(lobby) == []
    relay.cut()
    created = set()
    async with asyncio.timeout(30):
        for _ in range(2):
            created.add(await other.create())
            while {game.id for game in await anext(lobby)} != created:
                pass


async def test_a_request_is_given_up_when_patience_runs_out(relay):
    async with Client(relay.url, patience=0.2) as client:
        relay.cut(stay_down=True)
        with pytest.raises(Unreachable, match=r"has not answered in 0\.2 seconds"):
            await client.games()


async def test_an_unseated_client_gives_way(client, other):
    old = await client.join(await client.create(bots=["lowest"], clock=0), "Ada")
    new = await other.join(old.id, "Ada")
    with pytest.raises(Unseated):
        await old.ended()
    assert (await new.play_with(highest)).status == "finished"


def test_delays_between_attempts_grow_to_a_limit():
    delays = list(islice(backoff(), 30))
    assert delays[0] <= 0.1 and all(2 <= delay <= 4 for delay in delays[6:])
