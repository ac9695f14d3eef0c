"""The commit loop's races, each set up exactly by running its rounds one at a time."""

import asyncio

import pytest

from highcard.errors import Refusal, StorageFailed
from highcard.live.tables import commit_loop, pushes
from highcard.live.tables.commands import AbortIfWaiting, CatchUp
from highcard.live.tables.share import Share
from highcard.store.opening import open_store
from tests.live.by_hand import ByHand, SharedDatabase, stored_game
from tests.support.stores import assert_audits_clean, execute
from tests.support.wire import eventually


@pytest.fixture
async def store(db, monkeypatch):
    monkeypatch.setattr(commit_loop, "_RETRY_SECONDS", 0)
    # A busy machine must not split a round.
    monkeypatch.setattr(commit_loop, "_DECIDING_SECONDS", 60)
    async with open_store(db, write=True) as store:
        yield store


@pytest.fixture
def one(store):
    return ByHand(store)


@pytest.fixture
async def two(store, db):
    async with open_store(db, write=True) as other:
        yield ByHand(store, SharedDatabase()), ByHand(other, SharedDatabase())


def around_next_append(store, instead):
    append = store.append

    async def once(changes):
        del store.append
        return await instead(lambda: append(changes))

    store.append = once


async def test_nothing_is_said_before_the_commit_and_then_all_in_one_write(one, store):
    game = await stored_game(store, "Ada", "Bob")
    ada, bob = await one.seat(game, 0), await one.seat(game, 1)
    ada.play(1)

    async def look(append):
        lost = await append()
        assert not ada.screen.replies + bob.screen.pushed("card_played")
        return lost

    around_next_append(store, look)
    await one.round()
    reply, push = ada.screen.writes[-1]
    assert reply["seq"] == push["events"][0]["seq"] == bob.screen.pushed("card_played")[0]["seq"]


async def test_a_play_that_comes_during_a_commit_is_decided_after_it(one, store):
    game = await stored_game(store, "Ada", "Bob")
    ada, bob = await one.seat(game, 0), await one.seat(game, 1)
    ada.play(1)

    async def meanwhile(append):
        bob.play(1)
        ada.play(1)
        ada.play(1, slot=2)
        return await append()

    around_next_append(store, meanwhile)
    await one.round()
    assert not bob.screen.replies
    await one.round()
    first = ada.screen.replies[0]
    assert (ada.screen.replies, bob.screen.replies) == (
        [first, first, "already_played"],
        [first + 1],
    )
    assert one.queue.waiting_commands == 0


@pytest.mark.parametrize("lands", [False, True])
async def test_after_a_failed_commit_the_table_is_what_the_store_holds(one, store, db, lands):
    game = await stored_game(store, "Ada", "Bob")
    ada = await one.seat(game, 0)

    async def fail(append):
        if lands:
            await append()
        raise StorageFailed("no answer")

    around_next_append(store, fail)
    ada.play(1)
    await one.round()
    assert (ada.screen.replies, ada.screen.pushed("card_played")) == (["storage_failed"], [])
    ada.play(1)
    await one.settle()
    (played,) = ada.screen.pushed("card_played")
    assert ada.screen.replies[1] == played["seq"] == (await store.log(game)).state.seq
    await assert_audits_clean(db)


async def test_the_loser_of_a_race_decides_again_on_the_winner_s_events(two, store, db):
    here, there = two
    game = await stored_game(store, "Ada", "Bob")
    ada, bob = await here.seat(game, 0), await there.seat(game, 1)
    ada.play(1)
    bob.play(1)
    await here.round()
    await there.round()
    assert not bob.screen.replies
    await there.round()
    assert bob.screen.replies == [ada.screen.replies[0] + 1]
    assert len(bob.screen.pushed("turn_resolved")) == 1
    await assert_audits_clean(db)


async def test_a_server_that_is_behind_reads_the_store_before_it_refuses(two, store):
    here, there = two
    game = await stored_game(store, "Ada", "Bob")
    stale = await there.seat(game, 0)
    for seat in (0, 1):
        (await here.seat(game, seat)).play(1)
    await here.settle()
    stale.play(2)
    await there.settle()
    (own,) = [e for e in stale.screen.pushed("card_played") if (e["seat"], e["turn"]) == (0, 2)]
    assert stale.screen.replies == [own["seq"]]


async def test_a_waiting_play_beats_a_clock_that_has_run_out(one, store):
    game = await stored_game(store, "Ada", "Bob", clock_ms=1)
    ada = await one.seat(game, 0)
    table = one.registry.by_id[game]
    one.queue.wake_at(table, table.clock.next_duty(table.log.state).due)
    await one.until_due()
    ada.play(1)
    await one.round()
    assert [event["by"] for event in ada.screen.pushed("card_played")] == ["player", "clock"]


async def test_an_abort_that_loses_to_the_last_join_does_nothing(one, store):
    table = await one.take_up(await stored_game(store, "Ada", "Bob"))
    await asyncio.gather(one.queue.ask(table, AbortIfWaiting("nobody came")), one.round())
    assert (await store.log(table.id)).state.status == "playing"


@pytest.mark.parametrize("replaced", [False, True])
async def test_a_table_ahead_of_the_store_reloads_and_says_so(two, store, db, caplog, replaced):
    here, there = two
    game = await stored_game(store, "Ada", "Bob")
    ada, bob = await here.seat(game, 0), await there.seat(game, 1)
    ada.play(1)
    await here.settle()
    lost = ada.screen.replies[0]
    await execute(db, "DROP TRIGGER events_refuse_delete", f"DELETE FROM events WHERE seq = {lost}")
    if replaced:
        bob.play(1)
        await there.settle()
    stale = here.registry.by_id[game]
    partner = await here.seat(game, 1)
    partner.play(1)
    await here.settle()
    assert partner.screen.replies == ["rewound"]
    assert ada.screen.messages[-1]["error"]["code"] == "rewound"
    assert "game_rewound" in caplog.messages
    reloaded = here.registry.by_id[game]
    assert reloaded is not stale
    assert reloaded.log.entries == (await store.log(game)).entries
    with pytest.raises(Refusal, match="holds no seat"):
        ada.play(1)


async def test_stopping_answers_what_waits_and_takes_no_more(one, store):
    ada = await one.seat(await stored_game(store, "Ada", "Bob"), 0)
    ada.play(1)
    one.queue.stop()
    with pytest.raises(Refusal, match="shutting down"):
        ada.play(1)
    await one.loop.run()
    assert ada.screen.replies == [ada.screen.pushed("card_played")[0]["seq"]]


async def test_tables_of_bots_get_one_slice_and_then_rest_while_people_play(
    one, store, monkeypatch
):
    monkeypatch.setattr(Share, "SLICE_SECONDS", 1e-4)
    monkeypatch.setattr("highcard.live.tables.share._REST_FOR_EACH_SECOND", 1e6)
    ten = [(f"Bot{letter}", "counter") for letter in "ABCDEFGHJK"]
    tables = [await one.take_up(await stored_game(store, *ten, packs=6)) for _ in range(5)]
    ada = await one.seat(await stored_game(store, "Ada", "Bob"), 0)
    started = sum(table.log.state.seq for table in tables)
    for table in tables:
        one.queue.wake(table)
    await one.round()
    await one.until_due()
    while (after_a_slice := sum(table.log.state.seq for table in tables)) == started:
        await one.round()
    assert after_a_slice - started < 10
    ada.play(1)
    await one.round()
    assert len(ada.screen.replies) == 1
    assert sum(table.log.state.seq for table in tables) == after_a_slice


async def test_a_read_waits_for_a_command_that_is_queued(one, store, monkeypatch):
    monkeypatch.setattr("highcard.live.tables.pacer._MOST_DELAY_SECONDS", 60)
    table = await one.take_up(await stored_game(store, "Ada", "Bob"))
    one.queue.submit(table, CatchUp())
    reading = asyncio.create_task(one.pacer.turn())
    for _ in range(10):
        await asyncio.sleep(0)
    assert not reading.done()
    await one.round()
    await reading


@pytest.mark.parametrize("is_answered", [True, False])
async def test_a_shared_push_gives_way_to_a_waiting_play_but_not_for_ever(
    one, store, monkeypatch, is_answered
):
    monkeypatch.setattr(pushes, "_SHARING_SECONDS", 0.01)
    monkeypatch.setattr(pushes, "_GIVING_WAY_SECONDS", 600 if is_answered else 0.01)
    watched, other = [await stored_game(store, "Ada", "Bob") for _ in range(2)]
    ada, elsewhere = await one.seat(watched, 0), await one.seat(other, 0)
    spectator = await one.seat(watched, None)
    # The news of its own arrival would take the play along.
    one.registry.by_id[watched].pushes.stop()
    ada.play(1)
    await one.round()
    elsewhere.play(1)
    if is_answered:
        await asyncio.sleep(0.05)
        assert not spectator.screen.writes
        await one.round()

    async def plays_seen():
        return len(spectator.screen.pushed("card_played"))

    await eventually(plays_seen, 1)
