import asyncio
from datetime import datetime

from highcard.live.app import running_server
from highcard.live.http.listener import Listener
from tests.support.stores import assert_audits_clean
from tests.support.wire import TWO_BOTS


def seconds_between(earlier, later):
    return (
        datetime.fromisoformat(later["at"]) - datetime.fromisoformat(earlier["at"])
    ).total_seconds()


async def test_the_highest_card_is_played_when_time_runs_out(seated, db):
    game, ada, _ = await seated("Ada", "Bob", clock=0.2)
    played = await ada.event(game, "card_played", seat=0, turn=1)
    assert played["by"] == "clock"
    assert seconds_between(ada.events(game, "deck_shuffled")[0], played) >= 0.2
    error = await ada.refused("play", game=game, turn=1, slot=played["slot"])
    assert error["code"] == "already_played"
    await ada.event(game, "game_finished")
    await assert_audits_clean(db)


async def test_after_three_timeouts_a_seat_is_not_waited_for_until_it_returns(seated, server, wire):
    game, ada, bob = await seated("Ada", "Bob", clock=1)
    await bob.close()
    await ada.play_on(game, 0, last_turn=5)
    await ada.table(game, absent=[1])
    await (await wire(server)).join(game, "Bob")
    await ada.play_on(game, 0, last_turn=6)
    plays = {(e["seat"], e["turn"]): e for e in ada.events(game, "card_played")}
    # Plays that were decided together have the same time.
    waited = [turn for turn in range(1, 7) if plays[0, turn]["at"] != plays[1, turn]["at"]]
    assert waited == [1, 2, 3, 6]


async def test_a_seat_that_resigns_is_played_by_the_clock_and_cannot_win(seated, db):
    game, ada, bob, cy = await seated("Ada", "Bob", "Cy")
    await cy.ok("resign", game=game)
    await cy.ok("resign", game=game)
    assert (await cy.refused("play", game=game, turn=1, slot=0))["code"] == "already_resigned"
    await asyncio.gather(ada.play_on(game, 0, last_turn=2), bob.play_on(game, 1, last_turn=2))
    assert (await ada.event(game, "card_played", seat=2, turn=2))["by"] == "clock"
    await ada.ok("resign", game=game)
    assert (await bob.event(game, "game_finished"))["winners"] == [1]
    assert "Cy resigns" in (await bob.ok("transcript", game=game))["text"]
    await assert_audits_clean(db)


async def test_the_server_s_bots_keep_to_the_pace(server, wire):
    client = await wire(server)
    game = await client.create(bots=TWO_BOTS, pace=0.1)
    await client.ok("watch", game=game)
    third = await client.event(game, "turn_resolved", turn=3)
    assert seconds_between(client.events(game)[0], third) >= 0.3


async def test_a_restart_gives_the_turn_a_full_clock(db, wire):
    async with running_server(db) as server:
        ada = await wire(server)
        game = await ada.create(bots=TWO_BOTS[:1], clock=600)
        await ada.join(game, "Ada")
        before = (await ada.table(game, turn=1))["deadline"]
    stopped = datetime.now().astimezone()
    async with running_server(db) as server:
        ada = await wire(server)
        await ada.join(game, "Ada")
        after = (await ada.table(game, turn=1))["deadline"]
    assert after > before
    assert (datetime.fromisoformat(after) - stopped).total_seconds() >= 599.999


async def test_tables_that_never_start_or_never_move_are_aborted(host, wire, db):
    ada = await wire(await host(unstarted_seconds=1, idle_seconds=1))
    unstarted, idle = await ada.create(), await ada.create(bots=TWO_BOTS[:1])
    for game in (unstarted, idle):
        await ada.join(game, "Ada")
    assert "did not fill" in (await ada.event(unstarted, "game_aborted"))["reason"]
    assert "nobody played" in (await ada.event(idle, "game_aborted"))["reason"]
    assert (await ada.ok("transcript", game=idle))["text"].endswith("nobody played for too long\n")
    await assert_audits_clean(db)


async def test_no_clock_runs_before_the_port_opens(db, wire, monkeypatch):
    async with running_server(db) as server:
        ada = await wire(server)
        game = await ada.create(bots=TWO_BOTS[:1], clock=600)
        await ada.join(game, "Ada")
    open_port, opened = Listener.open, []

    async def open_late(listener, host, port):
        await asyncio.sleep(0.05)
        opened.append(datetime.now().astimezone())
        return await open_port(listener, host, port)

    monkeypatch.setattr(Listener, "open", open_late)
    async with running_server(db) as server:
        viewer = await wire(server)
        await viewer.ok("watch", game=game)
        deadline = datetime.fromisoformat((await viewer.table(game, turn=1))["deadline"])
    assert (deadline - opened[0]).total_seconds() >= 599.999
