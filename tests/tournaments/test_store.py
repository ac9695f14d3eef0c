import asyncio
import shutil

import pytest
from msgspec.structs import replace

from highcard.errors import HighcardError
from highcard.store.copying import copy
from highcard.store.database import Conflict
from highcard.store.opening import open_store
from highcard.store.stored import StoredStream
from highcard.store.tournaments import TournamentQuery, add_tournament, fetch_view, list_tournaments
from highcard.streams.recorder import Recorder
from highcard.system.keyfile import load_signer
from highcard.tournaments.commands import Enter, Finish
from highcard.tournaments.decide import decide
from highcard.tournaments.log import parse_tournament
from highcard.tournaments.view import view_of
from highcard_clients.sdk import Client
from tests.support import ROOT
from tests.support.in_process import highcard
from tests.support.stores import audit_tournament, everything_in, execute
from tests.support.wire import http
from tests.tournaments.holding import Held


async def stored(db, size=3):
    held = Held(size)
    raw = held.play_out(load_signer())
    async with open_store(db, write=True) as store:
        await store.add(held.games.values())
        await add_tournament(store, raw)
    return raw


def entering(state, name):
    recorder = Recorder(state.fork(), decide)
    recorder.run(Enter(name), state.at)
    after = recorder.state
    return StoredStream.of_tournament(recorder.written(load_signer()), {after.seq: name}), after


async def append(store, change, _after):
    return not await store.append([change])


async def fetch(store, tournament_id):
    return (await store.history(tournament_id, "tournament")).raw


async def test_a_log_comes_back_as_it_went_in_and_cannot_be_changed(any_db):
    raw = await stored(any_db)
    for table, column in (("events", "seq"), ("seals", "key")):
        for statement in (f"DELETE FROM {table}", f"UPDATE {table} SET {column} = {column}"):
            with pytest.raises(HighcardError, match="append-only"):
                await execute(any_db, f"{statement} WHERE game = '{raw.id}'")
    async with open_store(any_db, write=True) as store:
        with pytest.raises(Conflict):
            await add_tournament(store, raw)
        assert await fetch(store, raw.id) == raw
        pages = [(await store.page(raw.id, "tournament", after, 5)).raw for after in (0, 5, 10)]
    assert [row for page in pages for row in page.rows] == raw.rows
    assert [page.seal for page in pages] == [None, None, raw.seal]


async def test_of_two_writers_one_wins_and_the_loser_cannot_build_on_its_own_events(any_db):
    held = Held(0, start=False)
    async with open_store(any_db, write=True) as one, open_store(any_db, write=True) as other:
        await add_tournament(one, held.recorder.written(load_signer()).raw())
        tries = [entering(held.state, name) for name in ("Ada", "Bob")]
        won = await asyncio.gather(append(one, *tries[0]), append(other, *tries[1]))
        assert sorted(won) == [False, True]
        (winner, _), (_, losers_state) = tries if won[0] else tries[::-1]
        assert not await append(one, *entering(losers_state, "Cyd"))
        assert await one.page(held.state.id, "tournament", 1, 9) == replace(winner, derived=None)


async def test_rebuild_repairs_the_rows_that_an_audit_finds_wrong(any_db):
    tournament = (await stored(any_db)).id
    for damage in ("UPDATE tournaments SET status = 'waiting'", "DELETE FROM tournament_games"):
        await execute(any_db, damage)
        async with open_store(any_db) as store:
            assert (await audit_tournament(store, tournament)).first_failure.name == "derived"
        await asyncio.to_thread(highcard, "db", "rebuild", "--db", any_db)
        async with open_store(any_db) as store:
            assert (await audit_tournament(store, tournament)).ok


async def test_a_copy_takes_ended_and_open_tournaments_with_their_tokens(db, any_db, tmp_path):
    source, held = tmp_path / "source.db", Held(0, start=False)
    raw, state = await stored(source), held.state
    async with open_store(source, write=True) as store:
        await add_tournament(store, held.recorder.written(load_signer()).raw())
    for name in ("Ada", "Bob"):
        change, state = entering(state, name)
        async with open_store(source, write=True) as store:
            await append(store, change, state)
        await asyncio.to_thread(highcard, "db", "copy", source, any_db)
    async with open_store(any_db) as store:
        assert await fetch(store, raw.id) == raw
        assert (await store.history(state.id, "tournament")).secrets == {2: "Ada", 3: "Bob"}
        assert len((await list_tournaments(store, TournamentQuery())).tournaments) == 2
    await asyncio.to_thread(highcard, "audit", "--all", "--db", any_db)


async def test_a_damaged_tournament_harms_no_other(db, host):
    damaged, sound = [(await stored(db)).id for _ in range(2)]
    await execute(
        db,
        "DROP TRIGGER events_refuse_update",
        f"UPDATE events SET body = '{{}}' WHERE game = '{damaged}' AND seq = 4",
        f"UPDATE tournaments SET status = 'playing' WHERE tournament = '{damaged}'",
    )
    url = (await host()).url
    status, _, body = await http(url, f"/api/tournaments/{damaged}")
    assert (status, "event 4" in body) == (500, True)
    assert (await http(url, f"/api/tournaments/{sound}"))[0] == 200
    report = await asyncio.to_thread(highcard, "audit", "--all", "--db", db, status=1)
    assert damaged in report.stdout and sound not in report.stdout


async def test_a_large_one_is_served_in_parts_that_add_up(db, host):
    held = Held(40)
    for _ in range(39):
        held.pair()
        held.decide()
    held.run(Finish())
    async with open_store(db, write=True) as store:
        await add_tournament(store, held.recorder.written(load_signer()).raw())
        assert await fetch_view(store, held.state.id) == view_of(held.state, {})
    async with Client((await host()).url) as client:
        view = await client.tournaments.view(held.state.id)
        assert view == view_of(held.state, {}) == (await client.tournaments.watch(view.id)).view
        assert (
            parse_tournament(await client.tournaments.log(view.id)).rows
            == held.recorder.written(load_signer()).raw().rows
        )


def test_a_released_database_has_none(tmp_path):
    (released,) = (ROOT / "tests/data/released/format-1").glob("*.db")
    db = shutil.copy(released, tmp_path)
    assert "no tournaments" in highcard("tournament", "list", "--db", db).stderr
    assert "no tournament" in highcard("tournament", "show", "a" * 16, "--db", db, status=2).stderr


async def test_a_copy_holds_nothing_of_a_tournament_that_was_played_while_it_was_made(db, tmp_path):
    before = (await stored(db)).id
    async with (
        open_store(db) as source,
        open_store(tmp_path / "copy.db", write=True, adding=False) as target,
    ):
        steps = copy(source, target)
        await anext(steps)
        await stored(db)
        assert not [problem async for step in steps for problem in step.problems]
        assert [one.raw.id async for page in target.scan("tournament") for one in page] == [before]
        assert (await audit_tournament(target, before)).ok


async def test_a_tournament_is_no_game_and_a_game_no_tournament(any_db):
    tournament = (await stored(any_db)).id
    games = [game.raw.id for game in await everything_in(any_db)]
    async with open_store(any_db) as store:
        assert len(games) == await store.count() == 3
        assert list(await store.fetch([*games, tournament])) == games
        assert list(await store.fetch([*games, tournament], "tournament")) == [tournament]
        for ruleset, count in {"highcard": 1, "any": 1, "hearts": 0}.items():
            assert (
                len((await list_tournaments(store, TournamentQuery(ruleset=ruleset)))[0]) == count
            )
