"""What a player's client finds out by itself at the end of a game."""

import asyncio

import pytest

from highcard.system.keyfile import load_signer
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.ledger.watching import check_entered
from tests.ledger.support import (
    games,
    hosted,
    port_of,
    rebuild_ledger,
    replayed,
    store,
)
from tests.support.in_process import highcard
from tests.support.wire import TWO_BOTS, Wire


def checked(url, log):
    connection = Connection(Address.parse(url), 30)
    return asyncio.run(check_entered(connection, log.seal.key, log.state.id, log.entries[-1].hash))


def test_an_honest_ledger_passes_as_it_grows_and_changes_its_key(db, home, tmp_path):
    with hosted(db) as url:
        for log in games(3):
            assert checked(url, store(db, [log])[0]).status == "passed"
    with hosted(db, port_of(url), tmp_path / "new.key"):
        assert checked(url, log).status == "passed"
        [kept] = home.glob("checkpoints/*/*.checkpoint")
        assert kept.read_text("utf-8") == highcard("checkpoint", "--server", url).stdout


@pytest.mark.parametrize("crime", ["delete", "replace", "reorder"])
def test_a_new_ledger_is_caught_at_the_next_game_and_every_later_one(db, home, crime):
    first, second = store(db, games(2))
    with hosted(db) as url:
        assert checked(url, second).status == "passed"
    history = {"delete": [second], "replace": [replayed(first), second], "reorder": [second, first]}
    rebuild_ledger(db, history[crime] + (later := games(2)))
    with hosted(db, port_of(url)):
        for log in later:
            status, message = checked(url, log)
            assert status == "failed" and "rewritten" in message
        highcard("checkpoint", "--server", url, status=1)
    assert (
        len({path.read_bytes() for path in home.glob("checkpoints/*/conflict-*/*.checkpoint")}) == 2
    )


def test_a_bot_ends_with_a_failure_on_a_rewritten_ledger(db):
    def play(url, status):
        game = asyncio.run(new_table(url))
        return highcard("bot", game, "--strategy", "highest", "--server", url, status=status)

    async def new_table(url):
        client = await Wire.open(url)
        game = await client.create(bots=TWO_BOTS[:1])
        await client.close()
        return game

    with hosted(db) as url:
        play(url, 0)
    rebuild_ledger(db, games(1))
    with hosted(db, port_of(url)):
        assert "rewritten" in play(url, 1).stderr


def test_a_game_that_was_left_out_or_swapped_fails(db):
    [ours] = games(1)
    with hosted(db) as url:
        assert checked(url, ours) == (
            "failed",
            f"game {ours.state.id} has ended, but the ledger lacks it",
        )
        store(db, [replayed(ours)])
        status, message = checked(url, ours)
        assert status == "failed" and "another game under this id" in message


def test_a_restore_that_lost_games_is_a_warning_once(db, tmp_path):
    backup = tmp_path / "backup.db"
    store(db, games(1))
    highcard("db", "backup", backup, "--db", db)
    with hosted(db) as url:
        checked(url, store(db, games(1))[0])
    with hosted(backup, port_of(url)):
        first, second = (checked(url, log) for log in store(backup, games(2)))
    assert first.status == "warning" and "restored from a backup, and has lost" in first.message
    assert second.status == "passed"


@pytest.mark.parametrize(
    ("is_loopback", "same_key", "status"),
    [
        (True, False, "passed"),
        (True, True, "warning"),
        (False, False, "warning"),
        (False, True, "failed"),
    ],
)
def test_another_ledger_at_the_same_address(
    db, tmp_path, monkeypatch, is_loopback, same_key, status
):
    monkeypatch.setattr(Address, "is_loopback", is_loopback)
    monkeypatch.setenv("no_proxy", "*")
    with hosted(db) as url:
        checked(url, *store(db, games(1)))
    key_file = None if same_key else tmp_path / "other.key"
    logs = store(tmp_path / "other.db", games(2, signer=load_signer(key_file)))
    with hosted(tmp_path / "other.db", port_of(url), key_file):
        assert [checked(url, log).status for log in logs] == [status, "passed"]


def test_a_damaged_kept_checkpoint_is_mentioned_and_replaced(db, home):
    [log] = store(db, games(1))
    with hosted(db) as url:
        checked(url, log)
        [kept] = home.glob("checkpoints/*/*.checkpoint")
        kept.write_bytes(b"\xff")
        assert [checked(url, log).status for _ in range(2)] == ["warning", "passed"]
