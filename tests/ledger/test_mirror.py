"""A mirror copies what is new, and catches an operator who has the real key."""

import asyncio
import time

import pytest

from highcard.errors import Refusal
from highcard.ledger.checkpoints import Checkpoint
from highcard.live.tables.pacer import Pacer
from highcard.services import mirror_fetching, parallel
from highcard.store.mirroring import Mirror
from highcard.store.opening import open_store
from highcard.store.tournaments import add_tournament
from highcard.system.keyfile import load_signer
from highcard_clients.sdk.connection import Connection
from tests.ledger.support import (
    delete_game,
    entries,
    games,
    hosted,
    ids,
    port_of,
    rebuild_ledger,
    replayed,
    status,
    store,
    tamper,
)
from tests.support.background import start as start
from tests.support.in_process import highcard
from tests.tournaments.holding import Held


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "mirror.db"


@pytest.fixture
def requests(monkeypatch):
    paths, real = [], Connection.get

    async def get(self, path, **options):
        paths.append(path)
        return await real(self, path, **options)

    monkeypatch.setattr(Connection, "get", get)
    return paths


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    """Commands enter their withdrawals before they exit, so there is nothing to wait for."""
    monkeypatch.setattr("highcard.services.mirror.LONGEST_LAG_SECONDS", 0)


def listed(db):
    return highcard("games", "--json", "--limit", 0, "--db", db).stdout


def batches(requests):
    return [path.partition("?")[2] for path in requests if "/records" in path]


def test_a_mirror_reads_like_its_server_and_takes_nothing_else(tmp_path, any_db):
    source = tmp_path / "source.db"
    logs = store(source, games(3) + games(1, unlisted=True))
    (tmp_path / "foreign.jsonl").write_bytes(games(1)[0].archive())
    highcard("import", tmp_path / "foreign.jsonl", "--db", source)
    with hosted(source) as url:
        assert "4 games" in highcard("mirror", url, "--db", any_db).stdout
    game = logs[0].state.id
    for command in (("checkpoint",), ("proof", game), ("replay", game), ("export", game)):
        assert (
            highcard(*command, "--db", any_db).stdout == highcard(*command, "--db", source).stdout
        )
    assert listed(any_db) == listed(source)
    assert "1 unlisted" in highcard("audit", "--all", "--db", any_db).stdout
    highcard("db", "rebuild", "--db", any_db)
    highcard("db", "upgrade", "--db", any_db)
    for adding in (
        ("run", "--players", "Ada,Bo"),
        ("import", tmp_path / "foreign.jsonl"),
        ("admin", "hide", game),
        ("serve", "--port", 0),
    ):
        assert "is a mirror of" in highcard(*adding, "--db", any_db, status=2).stderr
    assert "is a mirror of" in highcard("db", "copy", source, any_db, status=2).stderr
    assert entries(any_db) == entries(source)

    highcard("db", "backup", tmp_path / "backup.db", "--db", any_db)
    with hosted(source, port_of(url)):
        store(source, games(1))
        assert "1 game." in highcard("mirror", url, "--db", tmp_path / "backup.db").stdout


def test_it_fetches_only_what_is_new_and_goes_on_after_an_interruption(
    db, copy, requests, monkeypatch
):
    store(db, games(7))
    monkeypatch.setattr(mirror_fetching, "WINDOW", 3)
    add_games = Mirror.add_games

    async def add_once(self, *records):
        monkeypatch.setattr(Mirror, "add_games", fill_the_disk)
        await add_games(self, *records)

    async def fill_the_disk(*_):
        raise OSError("no space left")

    with hosted(db, batch_entries=2) as url:
        monkeypatch.setattr(Mirror, "add_games", add_once)
        highcard("mirror", url, "--db", copy, status=1)
        assert "4 not copied yet" in highcard("audit", "--all", "--db", copy).stdout
        monkeypatch.setattr(Mirror, "add_games", add_games)
        store(db, games(1))
        requests.clear()
        monkeypatch.setattr("highcard.services.mirror._SAMPLES", 0)
        assert "5 games" in highcard("mirror", url, "--db", copy).stdout
        assert batches(requests) == ["start=3&count=3", "start=5&count=1", "start=6&count=2"]
        requests.clear()
        assert "0 games" in highcard("mirror", url, "--db", copy).stdout
        assert not [path for path in requests if "/tile/" in path or "/records" in path]
    assert listed(copy) == listed(db)


def test_workers_share_the_audit(db, copy, monkeypatch):
    store(db, games(4))
    monkeypatch.setattr(parallel, "GAMES_WORTH_A_PROCESS", 2)
    monkeypatch.setattr(parallel, "usable_cpus", lambda: 2)
    with hosted(db) as url:
        highcard("mirror", url, "--db", copy)
    assert listed(copy) == listed(db)
    highcard("audit", "--all", "--db", copy)


def test_a_tournament_is_copied_and_held_to_its_games(db, copy, tmp_path):
    honest, forged = Held(3), Held(2)
    raws = [held.play_out(load_signer()) for held in (honest, forged)]
    store(db, [*honest.games.values(), *map(replayed, forged.games.values())])

    async def add():
        async with open_store(db, write=True) as opened:
            for raw in raws:
                await add_tournament(opened, raw)

    asyncio.run(add())
    honest_id, forged_id = (raw.id for raw in raws)
    with hosted(db) as url:
        assert forged_id in highcard("audit", "--all", "--server", url, status=1).stdout
        done = highcard("mirror", url, "--db", copy, status=1)
        assert "4 games and 1 tournament" in done.stdout and forged_id in done.stderr
        highcard("admin", "hide", forged_id, "--db", db)
        highcard("mirror", url, "--db", copy)
        for place in (("--db", copy), ("--server", url)):
            assert "4 games and 2 tournaments" in highcard("audit", "--all", *place).stdout
    for command in (("export", honest_id), ("proof", honest_id), ("tournament", "list")):
        assert highcard(*command, "--db", copy).stdout == highcard(*command, "--db", db).stdout
    tamper(
        db, *(f"DELETE FROM {table} WHERE game = '{honest_id}'" for table in ("events", "seals"))
    )
    assert (
        f"tournament {honest_id} is entry"
        in highcard("audit", "--all", "--db", db, status=1).stdout
    )


def test_it_waits_for_a_server_that_limits_it(db, copy, monkeypatch):
    store(db, games(1))
    refusals, reading = [Refusal("rate_limited", "not so fast", retry_after=0.1)], Pacer.reading

    def limited(pacer):
        if refusals:
            raise refusals.pop()
        return reading(pacer)

    with hosted(db) as url:
        monkeypatch.setattr(Pacer, "reading", limited)
        started = time.monotonic()
        highcard("mirror", url, "--db", copy)
    assert time.monotonic() - started >= 1 and listed(copy) == listed(db)


def test_it_follows_withdrawals_and_restorations(db, copy, tmp_path):
    never_seen, held, _ = ids(store(db, games(3)))
    pruned = tmp_path / "pruned.jsonl"
    highcard("admin", "hide", never_seen, "--db", db)
    with hosted(db) as url:
        for change, shown in (
            (("key",), 2),
            (("admin", "hide", held), 1),
            (("admin", "unhide", never_seen), 2),
            (("admin", "unhide", held), 3),
        ):
            highcard(*change, "--db", db)
            highcard("mirror", url, "--db", copy)
            unmarked = [one for one in listed(copy).splitlines(True) if '"withdrawn"' not in one]
            assert "".join(unmarked) == listed(db) and len(unmarked) == shown

        before = listed(copy)
        [too_late] = ids(store(db, games(1)))
        highcard("db", "prune", "--before", "2999-01-01", "--to", pruned, "--db", db)
        assert "4 pruned" in highcard("mirror", url, "--db", copy).stdout
        assert (listed(copy), listed(db)) == (before, "")
        assert "pruned" in highcard("replay", too_late, "--db", copy, status=2).stderr
        said = highcard("audit", "--all", "--db", copy).stdout
        assert "3 pruned on the server, and kept here" in said and "(0 hidden, 1 pruned)" in said
        highcard("import", pruned, "--db", db)
        highcard("mirror", url, "--db", copy)
        assert listed(copy) == listed(db)
        highcard("audit", "--all", "--db", copy)


@pytest.mark.parametrize(
    ("crime", "keep_origin"),
    [("delete", True), ("replace", True), ("reorder", True), ("delete", False)],
)
def test_a_new_ledger_is_caught_by_a_mirror_and_by_a_kept_checkpoint(
    db, copy, tmp_path, crime, keep_origin
):
    first, second, third = store(db, games(3))
    with hosted(db) as url:
        highcard("mirror", url, "--db", copy)
    kept, before = tmp_path / "kept", listed(copy)
    kept.write_text(highcard("checkpoint", "--db", db).stdout, "utf-8")
    middle = {"delete": [first], "replace": [first, replayed(second)], "reorder": [second, first]}
    rebuild_ledger(db, [*middle[crime], third, *games(2)], keep_origin=keep_origin)

    with hosted(db, port_of(url)):
        said = highcard("mirror", url, "--db", copy, status=1).stderr
        for place in (("--db", db), ("--server", url)):
            highcard("audit", "--all", *place)
            assert (
                "earlier checkpoint"
                in highcard("audit", "--all", "--checkpoint", kept, *place, status=1).stdout
            )
    fate = {"delete": "lost", "replace": "replaced"}.get(crime)
    assert (f"has {fate} game {second.state.id}" in said) == bool(fate)
    assert first.state.id not in said
    assert listed(copy) == before
    both = [
        Checkpoint.parse(path.read_text("utf-8"))
        for path in sorted(tmp_path.glob("mirror.db-conflict*"))
    ]
    assert [one.text for one in both] == [
        kept.read_text("utf-8"),
        highcard("checkpoint", "--db", db).stdout,
    ]


def test_a_restore_is_reported_with_the_games_that_the_server_lost(db, copy, tmp_path):
    [saved] = ids(store(db, games(1)))
    early, backup = tmp_path / "early.db", tmp_path / "backup.db"
    highcard("db", "backup", backup, "--db", db)
    with hosted(db) as url:
        highcard("mirror", url, "--db", early)
        [lost] = ids(store(db, games(1)))
        highcard("mirror", url, "--db", copy)
    store(backup, games(2))
    with hosted(backup, port_of(url)):
        said = highcard("mirror", url, "--db", copy, status=1).stderr
        assert "restored from a backup" in said and lost in said and saved not in said
        assert "restored from a backup" in highcard("mirror", url, "--db", early).stderr
    assert (listed(early), status(early).origin) == (listed(backup), status(backup).origin)
    assert lost in listed(copy)


def test_a_game_that_is_entered_but_gone_or_changed_is_named(db, copy):
    gone, changed, unsealed, sound = ids(store(db, games(4)))
    tamper(db, f"UPDATE seals SET key = 'none' WHERE game = '{unsealed}'")
    delete_game(db, gone)
    tamper(db, f"UPDATE events SET body = replace(body, 'North', 'Nerth') WHERE game = '{changed}'")
    with hosted(db) as url:
        said = highcard("mirror", url, "--db", copy, status=1).stderr
        assert gone in said and changed in said and unsealed in said
        assert sound in listed(copy) and changed not in listed(copy)
        assert gone in highcard("audit", "--all", "--db", copy, status=1).stdout
        highcard("admin", "hide", changed, "--db", db)
        assert changed not in highcard("mirror", url, "--db", copy, status=1).stderr


def test_entries_that_do_not_fit_the_checkpoint_are_not_stored(db, copy):
    store(db, games(2))
    tamper(db, "UPDATE ledger_entries SET body = replace(body, '20', '19') WHERE position = 0")
    with hosted(db) as url:
        assert "do not lead to the root" in highcard("mirror", url, "--db", copy, status=1).stderr
    assert entries(copy) == []
    assert "not whole yet" in highcard("checkpoint", "--db", copy, status=1).stderr


def test_another_key_is_refused_until_it_is_pinned(db, copy, tmp_path):
    store(db, games(1))
    new_key = load_signer(tmp_path / "new.key").public_key
    with hosted(db) as url:
        highcard("mirror", url, "--db", copy, "--key", new_key, status=1)
        assert not copy.exists()
        highcard("mirror", url, "--db", copy)
    with hosted(db, port_of(url), tmp_path / "new.key"):
        assert f"--key {new_key}" in highcard("mirror", url, "--db", copy, status=1).stderr
        highcard("mirror", url, "--db", copy, "--key", new_key)
        highcard("mirror", url, "--db", copy)
    with hosted(tmp_path / "other.db") as other:
        assert "another server" in highcard("mirror", other, "--db", copy, status=2).stderr
        assert "games of its own" in highcard("mirror", other, "--db", db, status=2).stderr


async def test_following_outlasts_a_restart_and_ends_at_a_conflict(db, copy, start):
    await asyncio.to_thread(store, db, games(1))
    with hosted(db) as url:
        following = start("mirror", url, "--db", copy, "--follow")
        await following.says("has 1 entry")
    await following.says("trying again")
    await asyncio.to_thread(store, db, games(1))
    with hosted(db, port_of(url)):
        await following.says("has 2 entries")
    await asyncio.to_thread(rebuild_ledger, db, games(3))
    with hosted(db, port_of(url)):
        await following.exits(1)
    assert "rewritten" in following.stderr
