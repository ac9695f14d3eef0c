import asyncio
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing

import pytest

from highcard.errors import BadInput, HighcardError
from highcard.game.commands import RESTORED
from highcard.ledger.entries import LedgerRestored
from highcard.live.app import running_server
from highcard.store import backups, copying
from highcard.store.hiding import set_hidden
from highcard.store.opening import open_store
from highcard.store.stored import StoredStream
from highcard.streams.log import RawLog
from tests.support.holders import Holder, game_between
from tests.support.stores import (
    assert_audits_clean,
    command,
    entries_in,
    everything_in,
    execute,
    fill,
    finished_game,
    stored_log,
)
from tests.support.wire import eventually, metric

PAGE = 4096


async def copy(source_db, target_db, *, pages=None):
    async with (
        open_store(source_db) as source,
        open_store(target_db, write=True, adding=False) as target,
    ):
        steps = copying.copy(source, target)
        async with aclosing(steps):
            return [await anext(steps)] if pages else [step async for step in steps]


@pytest.mark.parametrize(
    "damage",
    [
        ["DROP TABLE games", "DROP TABLE player_games"],
        ["UPDATE games SET status = 'waiting', summary = '{}'", "DELETE FROM player_games"],
    ],
)
async def test_a_rebuild_restores_the_derived_tables_and_keeps_the_secrets(any_db, wire, damage):
    await fill(any_db, 3)
    async with running_server(any_db) as server:
        ada = await wire(server)
        await ada.join(await ada.create(), "Ada")
    before = await everything_in(any_db)
    await execute(any_db, *damage)
    assert "4 games" in (await command("db", "rebuild", "--db", any_db)).stdout
    assert await everything_in(any_db) == before


async def test_a_missing_derived_table_points_to_the_rebuild(db):
    await fill(db, 1)
    await execute(db, "DROP TABLE player_games")
    with pytest.raises(HighcardError, match="db rebuild"):
        await everything_in(db)


async def test_a_rebuild_names_a_damaged_game_and_goes_on(db):
    await fill(db, 3)
    damaged = (await everything_in(db))[0].raw.id
    removal = f"DELETE FROM events WHERE game = '{damaged}' AND seq = 9"
    await execute(db, "DROP TRIGGER events_refuse_delete", removal)
    done = await command("db", "rebuild", "--db", db, status=1)
    assert "2 games" in done.stdout
    assert f"{damaged} is damaged: event 9 is missing" in done.stderr


async def test_a_backup_holds_everything_and_overwrites_nothing(any_db, host, wire, tmp_path):
    await fill(any_db, 2)
    ada = await wire(await host(any_db))
    await ada.join(await ada.create(), "Ada")
    backup = tmp_path / "backup.db"
    assert await backups.back_up(any_db, backup) == 3
    with pytest.raises(BadInput, match="never overwrites"):
        await backups.back_up(any_db, backup)
    assert await everything_in(backup) == await everything_in(any_db)


async def claim_and_hide(db, game):
    async with open_store(db, write=True) as live:
        await Holder("Ada").claims_in(live)
        await set_hidden(live, [game], hidden=True)
        await live.add([finished_game()])


@pytest.mark.parametrize("how", ["backup of PostgreSQL", "copy of PostgreSQL", "copy of SQLite"])
async def test_a_backup_or_a_copy_is_all_of_one_moment(how, db, postgres, tmp_path):
    db, saved = db if "SQLite" in how else postgres.new_database(), tmp_path / "saved.db"
    (game,) = await fill(db, 1)
    games, entries, changed = await everything_in(db), await entries_in(db), []

    def change_once(_rows):
        with ThreadPoolExecutor() as thread:
            changed.append(changed or thread.submit(asyncio.run, claim_and_hide(db, game)).result())

    if "backup" in how:
        await backups.back_up(db, saved, change_once)
    else:
        async with open_store(db) as source, open_store(saved, write=True, adding=False) as target:
            async for step in copying.copy(source, target):
                change_once(step)
    await command("db", "upgrade", "--db", saved)
    *copied, restored = await entries_in(saved)
    assert len(await entries_in(db)) == len(entries) + 3
    assert (copied, type(restored)) == (entries, LedgerRestored)
    assert await everything_in(saved) == games
    assert await execute(saved, "SELECT name FROM claims") == []


async def test_a_snapshot_of_postgresql_may_wait_for_its_reader(postgres):
    def limit(connection):
        return connection.exec_driver_sql("SHOW idle_in_transaction_session_timeout").scalar()

    async with open_store(postgres.new_database()) as store:
        async with store.database.at_one_moment():
            assert await store.database.read(limit) == "0"
        assert await store.database.read(limit) == "4s"


async def test_an_interrupted_copy_is_finished_by_the_next(db, postgres, tmp_path):
    await fill(db, 135)
    there, back = postgres.new_database(), tmp_path / "back.db"
    (first,) = await copy(db, there, pages=1)
    assert sum(step.written for step in await copy(db, there)) == 135 - first.written > 0
    assert "Copied 135 games" in (await command("db", "copy", there, back)).stdout
    assert await everything_in(back) == await everything_in(there) == await everything_in(db)


async def test_a_game_that_was_copied_midway_is_played_out_in_its_new_home(db, postgres, wire):
    there = postgres.new_database()
    async with running_server(db) as server:
        ada, bob = await wire(server), await wire(server)
        game = await ada.create()
        await ada.join(game, "Ada")
        await copy(db, there)
        await bob.join(game, "Bob")
        await asyncio.gather(ada.play_on(game, 0, last_turn=2), bob.play_on(game, 1, last_turn=2))
    await copy(db, there)
    async with running_server(there) as server:
        ada, bob = await wire(server), await wire(server)
        assert (await bob.join(game, "Bob"))["seat"] == 1
        await ada.join(game, "Ada")
        await asyncio.gather(ada.play_on(game, 0), bob.play_on(game, 1))
    await assert_audits_clean(there)


async def test_a_copy_never_touches_a_different_game_with_the_same_id(db, tmp_path):
    await fill(db, 1)
    game_id = (await everything_in(db))[0].raw.id
    other = RawLog(game_id, finished_game().raw().rows[:3])
    async with open_store(tmp_path / "other.db", write=True) as target:
        await target.append([StoredStream(other)])
    (step,) = await copy(db, tmp_path / "other.db")
    assert step.problems == [f"the target holds a different game {game_id}"]
    assert [game.raw for game in await everything_in(tmp_path / "other.db")] == [other]


@pytest.mark.parametrize("place", [0, 127, 134])
async def test_a_damaged_page_costs_an_audit_and_a_copy_only_the_games_on_it(db, tmp_path, place):
    await fill(db, 135)
    games = await everything_in(db)
    data = bytearray(db.read_bytes())
    harmed = games[place].raw
    # The page of a game's first event; any stale copy of that event goes too.
    for found in re.finditer(re.escape(harmed.rows[0][1]), bytes(data)):
        start = found.start() // PAGE * PAGE
        data[start : start + PAGE] = bytes(PAGE)
    db.write_bytes(data)
    steps = await copy(db, tmp_path / "saved.db")
    saved = await everything_in(tmp_path / "saved.db")
    problems = [problem for step in steps for problem in step.problems]
    assert harmed.id in "".join(problems)
    assert len(saved) == 135 - len(problems) > 110
    assert all(game in games for game in saved)
    assert harmed.id in (await command("audit", "--all", "--db", db, status=1)).stdout


async def test_games_copied_into_a_database_that_has_games_keep_their_ratings(db, tmp_path):
    async with open_store(tmp_path / "club.db", write=True) as club:
        holders = [await Holder(name).claims_in(club) for name in ("Ada", "Bo")]
        await club.add([game_between(*holders, resigning=[n % 3 % 2]) for n in range(8)])
    await fill(db, 1)
    copied = await command("db", "copy", tmp_path / "club.db", db)
    assert "Copied 8 games" in copied.stdout and "had 0" in copied.stdout
    assert "rated after" in copied.stderr
    here, there = [
        await command("players", "--json", "--db", at) for at in (db, tmp_path / "club.db")
    ]
    assert here.stdout == there.stdout and "Ada" in here.stdout


@pytest.mark.parametrize("way", ["backup into PostgreSQL", "backup among other games", "by hand"])
async def test_any_restore_aborts_the_games_that_were_running(way, db, postgres, wire, tmp_path):
    saved = tmp_path / "saved.db"
    async with running_server(db) as server:
        ada = await wire(server)
        await ada.join(game := await ada.create(bots=[{"strategy": "lowest"}]), "Ada")
    if way == "by hand":
        shutil.copy(db, saved)
    else:
        await command("db", "backup", saved, "--db", db)
    async with running_server(db) as server:
        ada = await wire(server)
        await ada.join(game, "Ada")
        await ada.ok("resign", game=game)
        await eventually(lambda: metric(server.url, "highcard_ledger_entries"), 1)
    restored = saved if way == "by hand" else postgres.new_database()
    if way != "by hand":
        await fill(restored, 1 if "other" in way else 0)
        await command("db", "copy", saved, restored)
    async with running_server(restored):
        assert (await stored_log(restored, game)).state.ending.reason == RESTORED
    await assert_audits_clean(restored)
