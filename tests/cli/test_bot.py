import asyncio
import re

import pytest

from highcard.rulesets.highcard.strategies import highest
from highcard_clients.sdk import Client
from tests.support import ROOT
from tests.support.clients import eventually, play_turns, restorable_server, until
from tests.support.in_process import highcard


async def test_a_users_function_and_two_built_in_strategies_play_each_other(url, client, start):
    game = await client.create(seats=3, clock=0)
    strategies = [f"{ROOT / 'examples' / 'my_bot.py'}:thrifty", "lowest", "lowest"]
    bots = [start("bot", game, "--strategy", one, "--server", url) for one in strategies]
    last_lines = {(await bot.exits()).splitlines()[-1] for bot in bots}
    summary = await client.get(game)
    assert {player.name for player in summary.players} == {"thrifty", "lowest", "lowest-2"}
    assert [line.split()[-1] for line in last_lines] == [str(max(summary.scores))]


async def test_a_bot_that_fails_is_named_and_resumes_once_mended(url, client, start, tmp_path):
    game = await client.create(bots=["lowest"], clock=0)
    source = tmp_path / "mine.py"
    command = ("bot", client.address.link(game), "--strategy", f"{source}:first")
    source.write_text("def first(view): return 0")
    broken = start(*command)
    await broken.exits(1)
    assert f"strategy first picked the empty slot 0 in game {game}, turn 25" in broken.stderr
    source.write_text("def first(view): return view.playable[0][0]")
    await start(*command).exits()
    assert (await client.get(game)).status == "finished"


async def test_an_unknown_strategy_takes_no_seat(url, client, start):
    game = await client.create()
    await start("bot", game, "--strategy", "clever", "--server", url).exits(2)
    assert (await client.get(game)).players == []


async def test_last_is_the_newest_table_with_a_free_seat(url, client, start):
    waiting = await client.create(bots=["highest"])
    await client.create(bots=["highest", "lowest"], pace=60)
    await start("bot", "last", "--strategy", "lowest", "--server", url).exits()
    assert (await client.get(waiting)).status == "finished"


async def test_last_passes_over_a_table_whose_host_has_gone(url, client, other, start):
    waiting = await client.create(bots=["highest"])
    await (await other.join(await other.create(), "Gone")).close()
    await start("bot", "last", "--strategy", "lowest", "--server", url).exits()
    assert (await client.get(waiting)).status == "finished"


async def open_table(client):
    async with asyncio.timeout(30):
        async for games in client.lobby():
            for game in games:
                if game.status == "waiting" and game.connected:
                    return game.id
    raise AssertionError("the client was closed")


async def test_a_bot_that_stays_plays_all_comers_through_restarts(tmp_path, start):
    async with restorable_server(tmp_path) as server:
        await server.stop()
        bot = start("bot", "--stay", "--strategy", "lowest", "--server", server.url)
        await bot.says("Carrying on")
        await server.start()
        async with Client(server.url) as ada, Client(server.url) as bea:
            slow = await ada.join(await open_table(ada), "Ada")
            await play_turns(slow, highest, 2)
            await eventually(lambda: bot.stderr.count("is waiting at") == 2)
            await server.stop()
            await server.start()

            quick = await bea.join(re.findall(r"/games/(\w+)", bot.stderr)[-1], "Bea")
            await quick.play_with(highest)
            rematch = await bea.join(await quick.rematch(), "Bea")
            await until(rematch, lambda: rematch.game.status == "playing")
            await rematch.resign()
            await bot.says(f"{rematch.id} Bea, lowest: lowest wins by resignation")

            bot.kill()
            bot = start("bot", "--stay", "--strategy", "lowest", "--server", server.url)
            await slow.play_with(highest)
            await bot.says("is waiting at")
            assert len((await ada.games(status="waiting")).games) == 1
            bot.process.terminate()
            await bot.exits()
            assert [game.players for game in (await ada.games(status="waiting")).games] == [[]]


async def test_a_bot_that_stays_replaces_a_table_that_expires_or_is_lost(tmp_path, start):
    async with restorable_server(tmp_path, unstarted_seconds=1) as server:
        await server.back_up()
        bot = start("bot", "--stay", "--strategy", "lowest", "--server", server.url)
        await eventually(lambda: bot.stderr.count("is waiting at") >= 2, lambda: bot.stderr)
        await server.restore()
        async with Client(server.url) as client:
            await play_turns(await client.join(await open_table(client), "Ada"), highest, 2)


@pytest.mark.parametrize("arguments", [[], ["last", "--stay"]])
def test_a_bot_takes_a_game_or_stays(arguments):
    assert "either a GAME" in highcard("bot", "--strategy", "lowest", *arguments, status=2).stderr
