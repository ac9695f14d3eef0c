import asyncio
import gc

from highcard.live.app import running_server
from tests.support import golden
from tests.support.stores import assert_audits_clean
from tests.support.wire import TWO_BOTS, eventually, metric, token_of


def seqs(client, game):
    return [event["seq"] for event in client.events(game)]


async def test_whenever_a_spectator_joins_it_gets_each_event_once_in_order(server, wire):
    first = await wire(server)
    game = await first.create(bots=TWO_BOTS, packs=6, pace=0.003)
    await first.ok("watch", game=game)
    spectators = {first: 0}
    for turn, after in ((1, 0), (20, 7), (60, 0), (90, 700), (156, 3)):
        await first.event(game, "turn_resolved", turn=turn)
        late = await wire(server)
        await late.ok("watch", game=game, after=after)
        spectators[late] = after
    for spectator, after in spectators.items():
        last = await spectator.event(game, "game_finished")
        assert seqs(spectator, game) == list(range(after + 1, last["seq"] + 1))


async def test_a_seeded_table_gives_the_golden_transcript(server, wire):
    client = await wire(server)
    game = await client.create(bots=TWO_BOTS, seed=682)
    await client.ok("watch", game=game)
    await client.event(game, "game_finished")
    assert (await client.ok("transcript", game=game))["text"] == golden("game-682")


async def test_after_unwatch_nothing_more_comes_of_that_game(seated, server, wire):
    game, ada, _ = await seated("Ada", "Bob")
    staying, leaving = await wire(server), await wire(server)
    await staying.ok("watch", game=game)
    last = (await leaving.ok("watch", game=game))["seq"]
    await leaving.ok("unwatch", game=game)
    await ada.ok("play", game=game, turn=1, slot=0)
    await staying.event(game, "card_played")
    await leaving.ok("list")
    assert seqs(leaving, game)[-1] == last


async def test_the_lobby_follows_a_table_from_its_creation_to_its_end(server, wire):
    viewer, ada = await wire(server), await wire(server)

    async def shows(*games):
        def latest():
            pushes = viewer.pushes("lobby")
            return pushes and [(g["status"], g["turns_played"]) for g in pushes[-1]["games"]]

        await viewer.until(lambda: viewer.pushes("lobby") and latest() == list(games))

    assert (await viewer.ok("lobby"))["games"] == []
    game = await ada.create(bots=TWO_BOTS[:1])
    await shows(("waiting", None))
    await ada.join(game, "Ada")
    await ada.play_on(game, 0, last_turn=2)
    await shows(("playing", 2))
    await ada.ok("resign", game=game)
    await shows()


async def test_a_restarted_server_finishes_its_games_unasked(any_db, wire):
    async with running_server(any_db) as server:
        client = await wire(server)
        game = await client.create(bots=TWO_BOTS, seed=682, pace=0.05)
        await client.ok("watch", game=game)
        await client.event(game, "turn_resolved")
    assert not client.events(game, "game_finished")
    async with running_server(any_db) as server:
        client = await wire(server)

        async def status():
            return (await client.ok("list"))["games"][0]["status"]

        await eventually(status, "finished")
        assert (await client.ok("transcript", game=game))["text"] == golden("game-682")
    await assert_audits_clean(any_db)


async def test_exhibitions_are_replaced_as_they_end_and_not_doubled_by_a_restart(
    db, wire, monkeypatch
):
    async def unfinished(server):
        games = (await (await wire(server)).ok("list", status="unfinished"))["games"]
        return {game["id"] for game in games}

    async with running_server(db, exhibitions=3) as server:
        await eventually(lambda: metric(server.url, "highcard_tables"), 3)
        before = await unfinished(server)
    async with running_server(db, exhibitions=3) as server:
        client = await wire(server)
        game = min(before)
        await client.ok("watch", game=game)
        await client.event(game, "turn_resolved")
        assert await unfinished(server) == before

    monkeypatch.setattr("highcard.live.tables.exhibition._PACE_MS", 1)
    async with running_server(db.with_name("fast.db"), exhibitions=1) as server:
        client = await wire(server)

        async def finished():
            return len((await client.ok("list", status="finished", limit=2))["games"])

        await asyncio.wait_for(eventually(finished, 2), 60)


async def test_a_game_and_its_connections_leave_no_cycles_for_the_collector(server, wire):
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        ada, viewer = await wire(server), await wire(server)
        game = await ada.create(bots=TWO_BOTS[:1], clock=600)
        await viewer.ok("lobby")
        await viewer.ok("watch", game=game)
        await ada.join(game, "Ada")
        await ada.refused("leave", game=game)
        await ada.refused("play", game=game, turn=9, slot=0)
        await viewer.refused("join", game=game, name="Eve", token=token_of("Eve"))
        await ada.play_on(game, 0)
        await ada.close()
        await viewer.close()
        await eventually(lambda: metric(server.url, "highcard_connections"), 1)
        assert await metric(server.url, "highcard_games_in_memory") == 0
        gc.collect()
        kinds = {f"{type(thing).__module__}.{type(thing).__name__}" for thing in gc.garbage}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    ours = ("highcard.live", "highcard.streams", "uvicorn", "websockets.server")
    assert {kind for kind in kinds if kind.startswith(ours)} == set()
