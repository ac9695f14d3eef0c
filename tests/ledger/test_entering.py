"""Every sealed game is entered once, whoever stores it, and the ledger stays truthful."""

import asyncio
import shutil

import pytest

from highcard.errors import HighcardError
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.entries import GameSealed, LedgerRestored, ref, ref_of
from highcard.ledger.origins import lineage
from highcard.store.copying import copy
from highcard.store.ledger.writing import integrate
from highcard.store.ledger_copying import carrying_ledger
from highcard.store.opening import open_store
from highcard.store.tournaments import add_tournament
from highcard.system.keyfile import load_signer
from tests.ledger.support import (
    entered,
    entries,
    entries_of,
    games,
    ids,
    sql,
    status,
    store,
    tamper,
)
from tests.support import DATA
from tests.support.in_process import highcard
from tests.tournaments.holding import Held


def head(db, *flags):
    return Checkpoint.parse(highcard("checkpoint", "--db", db, *flags).stdout).head


def test_an_entry_describes_its_game(any_db, tmp_path):
    listed, unlisted, foreign = *store(any_db, games(1) + games(1, unlisted=True)), *games(1)
    (tmp_path / "game.jsonl").write_bytes(foreign.archive())
    highcard("import", tmp_path / "game.jsonl", tmp_path / "game.jsonl", "--db", any_db)

    def described(log, **fields):
        return GameSealed(
            log.state.ending.at, ref(log.state.id), log.entries[-1].hash.hex(), **fields
        )

    assert entries(any_db) == [
        described(listed, format_1_id=listed.state.id),
        described(unlisted),
        described(foreign, format_1_id=foreign.state.id, imported=True),
    ]


def test_commands_enter_their_games_before_they_exit(db):
    highcard("run", "--players", "Ada,Bo", "--db", db)
    highcard("deck", "--db", db)
    highcard("simulate", "--games", 5, "--db", db)
    assert sorted(entered(db)) == sorted(game for (game,) in sql(db, "SELECT game FROM seals"))
    assert status(db)[-2:] == (7, 0)


def test_the_migration_enters_games_in_the_order_in_which_they_ended(db):
    shutil.copy(DATA / "released" / "format-1" / "games.db", db)
    assert "db upgrade" in highcard("checkpoint", "--db", db, status=1).stderr
    ended = "SELECT game FROM games WHERE ended_at > '' ORDER BY ended_at"
    highcard("db", "upgrade", "--db", db)
    by_ending = [game for (game,) in sql(db, ended)]
    assert [entry.ref for entry in entries(db)] == list(map(ref, by_ending))
    assert by_ending != sorted(by_ending)


async def test_integrators_that_race_enter_each_game_once(any_db):
    logs = games(24)

    async def add(some):
        async with open_store(any_db, write=True) as opened:
            for log in some:
                await opened.add([log])
                await integrate(opened, wait=False)

    await add([])
    await asyncio.gather(*(add(logs[start::3]) for start in range(3)))
    assert sorted(entry.game for entry in await entries_of(any_db)) == sorted(ids(logs))


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM ledger_entries",
        "UPDATE ledger_entries SET body = ''",
        "INSERT INTO ledger_entries SELECT * FROM ledger_entries",
    ],
)
def test_the_database_refuses_to_change_an_entry(any_db, change):
    store(any_db, games(1))
    with pytest.raises(HighcardError, match=r"append-only|duplicate key"):
        sql(any_db, change)


def test_a_damaged_game_holds_nobody_up_and_its_id_stays_out(db):
    store(db, [])
    damaged, sound = games(2)

    async def add_without_entering():
        async with open_store(db, write=True, adding=False) as opened:
            await opened.add([damaged, sound])

    asyncio.run(add_without_entering())
    tamper(db, f"UPDATE events SET body = x'ff' WHERE game = '{damaged.state.id}'")
    highcard("db", "upgrade", "--db", db)
    assert entered(db) == [None, sound.state.id]


def test_games_go_on_beside_a_damaged_ledger(db):
    store(db, games(2))
    tamper(db, "UPDATE ledger_entries SET hashes = x''")
    store(db, games(1))
    assert status(db).queued == 1
    assert "damaged" in highcard("checkpoint", "--db", db, status=1).stderr


def test_a_backup_takes_a_new_origin_at_its_first_write(any_db, tmp_path):
    backup, kept = tmp_path / "backup.db", store(any_db, games(3))
    before = head(any_db)
    highcard("db", "backup", backup, "--db", any_db)
    store(any_db, games(1))
    assert head(any_db).origin == before.origin
    highcard("db", "rebuild", "--db", backup)
    assert head(backup) == before

    later = store(backup, games(1))
    origin = head(backup).origin
    assert origin != before.origin == lineage(origin)
    assert entered(backup) == ids(kept + later)
    restored = entries(backup)[3]
    assert restored == LedgerRestored(restored.at, before.origin)
    store(backup, games(1))
    assert head(backup).origin == origin


def test_a_file_that_was_copied_back_by_hand_signs_nothing_under_its_old_origin(db, tmp_path):
    store(db, games(2))
    shutil.copy(db, tmp_path / "by-hand.db")
    store(db, games(1))
    signed = head(db)
    shutil.copy(tmp_path / "by-hand.db", db)
    assert "gone back in time" in highcard("checkpoint", "--db", db, status=1).stderr
    store(db, games(2))
    assert head(db).origin != signed.origin
    assert entries(db)[2].origin == signed.origin


def test_a_copy_to_an_empty_target_keeps_the_ledger_and_can_be_run_again(any_db, tmp_path):
    source = tmp_path / "source.db"
    hidden, *_ = store(source, games(3) + games(1, unlisted=True))
    highcard("db", "copy", source, any_db)
    store(source, games(2))
    highcard("admin", "hide", hidden.state.id, "--db", source)
    highcard("db", "copy", source, any_db)
    assert head(any_db) == head(source)
    store(any_db, games(1))
    assert entries(any_db)[:-1] == entries(source)
    assert status(any_db).origin == status(source).origin


def test_a_copy_into_another_ledger_is_entered_there(db, tmp_path):
    ours, theirs = store(db, games(1)), store(tmp_path / "source.db", games(2))
    origin = head(db).origin
    highcard("db", "copy", tmp_path / "source.db", db)
    assert entered(db) == ids(ours) + sorted(ids(theirs))
    assert head(db).origin == origin


@pytest.mark.parametrize("is_interrupted", [True, False])
def test_a_copy_that_its_source_has_outrun_is_a_backup(db, tmp_path, is_interrupted):
    source = tmp_path / "source.db"
    store(source, games(2))

    async def copy_beside_a_game():
        async with (
            open_store(source, write=True) as one,
            open_store(source) as reader,
            open_store(db, write=True, adding=False) as other,
        ):
            steps = copy(reader, other)
            await anext(steps)
            if not is_interrupted:
                await one.add(games(1))
                await integrate(one)
                assert [step async for step in steps] == []
            await steps.aclose()

    asyncio.run(copy_beside_a_game())
    store(db, games(1))
    assert status(db).origin != status(source).origin
    assert len(entered(db)) == 3


def test_a_copy_enters_only_the_tournaments_that_it_holds_sealed(db, tmp_path):
    copied, missed = (Held(2).play_out(load_signer()) for _ in range(2))

    async def copy_while_both_end():
        async with (
            open_store(tmp_path / "source.db", write=True) as source,
            open_store(tmp_path / "source.db") as reader,
            open_store(db, write=True, adding=False) as target,
            carrying_ledger(reader, target),
        ):
            await add_tournament(source, copied)
            await add_tournament(target, copied)
            await add_tournament(source, missed)
            await source.add(games(1, unlisted=True))
            await integrate(source)

    asyncio.run(copy_while_both_end())
    highcard("db", "upgrade", "--db", db)
    assert [ref_of(entry) for entry in entries(db)] == [None, ref(copied.id)]


def test_a_new_key_signs_the_same_ledger(db, tmp_path):
    store(db, games(2))
    new_key = tmp_path / "new.key"
    printed = highcard("checkpoint", "--db", db, "--key-file", new_key)
    assert "lost or replaced" in printed.stderr
    checkpoint = Checkpoint.parse(printed.stdout)
    assert checkpoint.head == head(db)
    assert checkpoint.signer_among([load_signer(new_key).public_key])
