from tests.support import ROOT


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
