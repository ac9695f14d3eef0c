"""Sockets that fall silent, and servers that come back with less than they had."""

import asyncio
import time

import pytest

from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.strategies import highest
from highcard_clients.sdk import Client, HistoryLost, UnfairGame, channel
from tests.support.clients import play_turns, restorable_server, until
from tests.support.relay import relay_to


async def test_a_silent_socket_is_replaced_before_a_ten_second_clock_runs_out(relay, relayed):
    seat = await relayed.join(await relayed.create(bots=["lowest"], clock=10), "Ada")
    relay.fall_silent()
    await seat.play(0)
    ours = [one for one in seat.events if isinstance(one, e.CardPlayed) and one.seat == 0]
    assert [play.by for play in ours] == ["player"]
    assert len(relay.sent("join")) == 2


@pytest.fixture
def quick_ticks(monkeypatch):
    monkeypatch.setattr(channel, "_TICK_SECONDS", 0.02)


async def test_a_spectator_who_sends_nothing_notices_silence_too(
    quick_ticks, relay, relayed, other
):
    seat = await other.join(await other.create(bots=["lowest"], clock=0), "Ada")
    table = await relayed.watch(seat.id)
    relay.fall_silent()
    await play_turns(seat, highest, 2)
    await until(table, lambda: table.game.turn == 3)


async def test_a_quiet_socket_and_a_slow_strategy_are_no_outage(quick_ticks, relay):
    def slow(view):
        time.sleep(0.3)
        return highest(view)

    async with Client(relay.url) as client:
        seat = await client.join(await client.create(bots=["lowest"], clock=0), "Ada")
        sockets = len(relay.paths)
        await play_turns(seat, slow, 1)
        await asyncio.sleep(0.3)
        await play_turns(seat, highest, 1)
    assert len(relay.paths) == sockets


async def test_a_card_that_is_played_offline_is_sent_on_return(relay, relayed):
    seat = await relayed.join(await relayed.create(bots=["lowest"], clock=0), "Ada")
    relay.cut(stay_down=True)
    await until(seat, lambda: not seat.online)
    assert seat.can_play and not seat.my_turn
    playing = asyncio.create_task(seat.play(2))
    relay.is_up.set()
    await playing
    await until(seat, lambda: seat.game.history)
    assert seat.game.history[0].slots[0] == 2


async def test_a_server_that_comes_back_behind_is_noticed_and_held_to_its_receipts(tmp_path):
    async with restorable_server(tmp_path) as server, Client(server.url) as client:
        seat = await client.join(await client.create(bots=["lowest"], clock=0), "Ada")
        await server.back_up()
        await play_turns(seat, highest, 3)
        await server.restore()
        with pytest.raises(HistoryLost, match="restore from a backup"):
            await seat.ended()
        again = await client.join(seat.id, "Ada")
        assert again.game.turn == 1
        with pytest.raises(UnfairGame, match="receipts"):
            await again.play_with(highest)


async def test_so_is_one_that_has_since_gone_further_another_way(tmp_path):
    async with (
        restorable_server(tmp_path) as server,
        relay_to(server.url) as relay,
        Client(relay.url) as away,
        Client(server.url) as near,
    ):
        seat = await away.join(await away.create(bots=["lowest"], clock=0), "Ada")
        await server.back_up()
        await play_turns(seat, highest, 1)
        relay.cut(stay_down=True)
        await server.restore()
        await play_turns(await near.join(seat.id, "Ada"), highest, 3)
        relay.is_up.set()
        with pytest.raises(HistoryLost):
            await seat.ended()
