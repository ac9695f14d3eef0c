"""`admin hide`, `unhide` and `abort`, and `db prune`: beside a server, and in the ledger."""

import asyncio
import gzip
import json
import sqlite3
from contextlib import closing

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from highcard.errors import Withdrawn
from highcard.game.commands import Settings
from highcard.game.seat_proofs import public_key_of, seat_proof, sign_claim
from highcard.ledger.entries import RecordRestored, RecordWithdrawn, ref
from highcard.offline import Bot, play_game
from highcard.rulesets.highcard.strategies import highest
from highcard.store import pruning
from highcard.store.database import Conflict
from highcard.store.opening import open_store
from highcard.system.keyfile import key_path, load_signer
from tests.support.programs import highcard
from tests.support.stores import (
    command,
    entries_in,
    everything_in,
    execute,
    fill,
    finished_game,
    listed,
    stored_log,
)
from tests.support.wire import TWO_BOTS, eventually, http, metric

EVERYTHING = ("--before", "2999-01-01")


async def withdrawals_in(db):
    return [
        (getattr(entry, "reason", "restored"), entry.ref)
        for entry in await entries_in(db)
        if isinstance(entry, RecordWithdrawn | RecordRestored)
    ]


async def test_a_hidden_game_leaves_a_running_server_and_comes_back(any_db, host, wire, caplog):
    caplog.set_level("INFO")
    hidden, shown = await fill(any_db, 2)
    before, server = await everything_in(any_db), await host(any_db)
    watcher = await wire(server)
    await watcher.ok("watch", game=hidden)
    assert (
        f"Hid game {hidden}" in (await command("admin", "hide", hidden[:8], "--db", any_db)).stdout
    )
    assert "already" in (await command("admin", "hide", hidden, "--db", any_db)).stdout
    await eventually(lambda: metric(server.url, 'highcard_admin_actions_total{action="hide"}'), 1)
    assert "admin" in caplog.messages
    for path in (f"/api/games/{hidden}", f"/games/{hidden}/archive.jsonl"):
        assert (await http(server.url, path))[0] == 410
    error = await watcher.refused("watch", game=hidden)
    assert (error["code"], "hidden" in error["message"]) == ("unknown_game", True)
    await command("db", "rebuild", "--db", any_db)
    assert await listed(any_db) == await listed(any_db, player="north") == {shown}
    assert "hidden" in (await command("replay", hidden, "--db", any_db, status=2)).stderr
    await command("audit", "--all", "--db", any_db)
    await command("admin", "unhide", hidden, "--db", any_db)
    assert await everything_in(any_db) == before
    assert await withdrawals_in(any_db) == [("hidden", ref(hidden)), ("restored", ref(hidden))]


async def test_hiding_a_player_takes_their_unlisted_games_and_names_their_tables(db, host, wire):
    theirs, others = await fill(db, 2, "İpek", "Bob"), await fill(db, 1)
    unlisted = finished_game("Bob", "İpek", unlisted=True)
    async with open_store(db, write=True) as store:
        await store.add([unlisted])
    ipek = await wire(await host())
    table = await ipek.create()
    await ipek.join(table, "İpek")
    done = await command("admin", "hide", "--player", "ipek", "--db", db)
    assert "Hid 3 games" in done.stdout and table in done.stderr
    assert await listed(db) == {*others, table}
    with pytest.raises(Withdrawn):
        await stored_log(db, unlisted.state.id)
    assert "admin abort" in (await command("admin", "hide", table, "--db", db, status=2)).stderr
    await command("admin", "hide", others[0], "--db", db)
    assert "3 games" in (await command("admin", "unhide", "--player", "IPEK", "--db", db)).stdout
    assert await listed(db) == {*theirs, table}


@pytest.mark.parametrize("arguments", [[], ["last", "--player", "Ada"], ["a" * 16]])
async def test_hiding_refuses_what_names_no_one_thing(db, arguments):
    await fill(db, 1)
    await command("admin", "hide", *arguments, "--db", db, status=2)
    assert await withdrawals_in(db) == []


async def test_no_admin_command_makes_a_database(db):
    for arguments in (["admin", "hide", "last"], ["db", "prune", *EVERYTHING, "--to", db]):
        assert "no database" in (await command(*arguments, "--db", db, status=2)).stderr
    assert not db.exists()


async def test_an_aborted_table_ends_for_its_players_under_the_server_s_key(any_db, host, wire):
    ada = await wire(await host(any_db))
    idle = await ada.create(bots=TWO_BOTS[:1])
    await ada.join(idle, "Ada")
    await command("admin", "abort", idle, "--db", any_db)
    assert "operator" in (await ada.event(idle, "game_aborted"))["reason"]
    await command("audit", idle, "--key", load_signer().public_key, "--db", any_db)
    again = await command("admin", "abort", idle, "--db", any_db, status=2)
    assert "already ended" in again.stderr


async def test_no_table_is_aborted_under_another_key(db, host, wire, tmp_path):
    await fill(db, 1)
    table = await (await wire(await host())).create()
    servers_key = key_path(None).rename(tmp_path / "server.key")
    assert "no signing key" in (await command("admin", "abort", table, "--db", db, status=2)).stderr
    load_signer()
    assert "did not seal" in (await command("admin", "abort", table, "--db", db, status=1)).stderr
    await command("admin", "abort", table, "--db", db, "--key-file", servers_key)


async def test_pruned_games_come_back_as_they_were(any_db, tmp_path):
    name = "old.jsonl.gz" if "://" in any_db else "old.jsonl"
    old, (new,), path = await fill(any_db, 3), await fill(any_db, 1), tmp_path / name
    before = await everything_in(any_db)
    archives = b"".join([(await stored_log(any_db, game)).archive() for game in old])
    cut = (await stored_log(any_db, new)).state.ending.at
    done = await command("db", "prune", "--before", cut, "--to", path, "--db", any_db)
    assert "Pruned 3 games" in done.stdout
    assert (gzip.decompress if name.endswith(".gz") else bytes)(path.read_bytes()) == archives
    assert [game.raw.id for game in await everything_in(any_db)] == [new]
    assert "pruned" in (await command("export", old[0], "--db", any_db, status=2)).stderr
    await command("audit", "--all", "--db", any_db)
    await command("db", "prune", *EVERYTHING, "--to", path, "--db", any_db, status=2)
    await command("import", path, "--db", any_db)
    assert await everything_in(any_db) == before
    assert sorted(await withdrawals_in(any_db)) == sorted(
        (what, ref(game)) for game in old for what in ("pruned", "restored")
    )
    assert len(await entries_in(any_db)) == 4 + 6
    await command("audit", "--all", "--db", any_db)


async def test_only_a_pruned_game_can_be_deleted_and_only_itself_can_come_back(any_db):
    pruned, hidden = await fill(any_db, 2)
    await command("admin", "hide", hidden, "--db", any_db)
    bots = [Bot(name, "highest", highest) for name in "AB"]
    other = play_game(Settings(bots=2), bots, load_signer(), lambda: 0, pruned)
    async with open_store(any_db, write=True) as store:
        assert await pruning.delete(store, [pruned, hidden]) == 1
        with pytest.raises(Conflict, match="a different game"):
            await store.add([other])
    for table in ("events", "seals"):
        with pytest.raises(Exception, match="append-only"):
            await execute(any_db, f"DELETE FROM {table}")


async def test_pruning_spares_people_ratings_and_what_fails_its_audit(db, host, wire, tmp_path):
    sound, damaged = await fill(db, 2)
    forging = f"UPDATE seals SET signature = '{'0' * 128}' WHERE game = '{damaged}'"
    await execute(db, "DROP TRIGGER seals_refuse_update", forging)
    ada, key = await wire(await host()), Ed25519PrivateKey.generate()
    await ada.ok("claim", name="Ada", key=public_key_of(key), signature=sign_claim(key, "Ada"))
    made = await ada.ok("create", bots=TWO_BOTS[:1])
    rated, casual = made["game"], await ada.create(bots=TWO_BOTS[:1])
    await ada.join(rated, "Ada", entropy=seat_proof(key, rated, made["commitment"], "Ada"))
    await ada.join(casual, "Guest")
    for game in (rated, casual):
        await ada.ok("resign", game=game)
    pruning_to = ("db", "prune", *EVERYTHING, "--db", db, "--to")
    done = await command(*pruning_to, tmp_path / "bots", "--bots-only", status=1)
    assert f"{damaged} fails its audit" in done.stderr
    assert await listed(db) == {damaged, rated, casual}
    assert json.loads((tmp_path / "bots").read_text().partition("\n")[0])["game"] == sound
    assert "Kept 1 game" in (await command(*pruning_to, tmp_path / "all", status=1)).stderr
    assert await listed(db) == {damaged, rated}


async def test_a_tournament_is_aborted_spared_and_hidden_with_its_games(db, host, tmp_path):
    server = await host()
    on_server = ("--server", server.url)
    created = await command("tournament", "create", "--title", "T", "--format", "swiss", *on_server)
    running = created.stdout.strip()
    assert "admin abort" in (await command("admin", "hide", running, "--db", db, status=2)).stderr
    assert "Aborted tournament" in (await command("admin", "abort", running, "--db", db)).stdout
    arena = await asyncio.to_thread(
        highcard, "arena", "highest", "lowest", "--deals", 2, "--json", "--db", db
    )
    tournament, games = json.loads(arena.stdout)["tournament"], await listed(db)
    done = await command("db", "prune", *EVERYTHING, "--to", tmp_path / "none", "--db", db)
    assert f"Kept {len(games)} games" in done.stderr and not (tmp_path / "none").exists()
    await command("admin", "hide", tournament, "--db", db)
    assert await listed(db) == set()
    assert (await http(server.url, f"/api/tournaments/{tournament}"))[0] == 410
    await command("audit", "--all", "--db", db)
    await command("admin", "unhide", tournament, "--db", db)
    assert await listed(db) == games != set()


async def test_pruned_space_is_used_again(db):
    def pages():
        with closing(sqlite3.connect(db)) as connection:
            return connection.execute("PRAGMA page_count").fetchone()[0]

    ids, full = await fill(db, 40), pages()
    async with open_store(db, write=True) as store:
        await pruning.delete(store, ids)
    await fill(db, 40)
    assert pages() < full * 1.1


async def test_a_server_prunes_the_games_that_it_is_told_to_as_they_age(db):
    def is_wanted(game):
        return game.players[0].name == "Heron"

    _, kept = await fill(db, 2, "Heron", "Wren"), await fill(db, 1)
    async with open_store(db, write=True) as store:
        patient = asyncio.create_task(pruning.keep_pruning(store, 1, lambda game: True))
        prompt = asyncio.create_task(pruning.keep_pruning(store, 0, is_wanted))
        await eventually(lambda: listed(db), set(kept))
        await fill(db, 1, "Heron", "Wren")
        await eventually(lambda: listed(db), set(kept))
        for task in (patient, prompt):
            task.cancel()
        await asyncio.wait([patient, prompt])
    assert len(await withdrawals_in(db)) == 3


async def test_a_damaged_ledger_stops_a_server_s_pruning_and_not_the_server(db, monkeypatch):
    ids, rounds, choose = await fill(db, 1), [], pruning.choose
    damage = "UPDATE ledger_entries SET hashes = ''"
    await execute(db, "DROP TRIGGER ledger_entries_refuse_update", damage)
    ids += await fill(db, 1)
    monkeypatch.setattr(pruning, "_ROUND_SECONDS", 0)
    monkeypatch.setattr(pruning, "choose", lambda *asked: rounds.append(asked) or choose(*asked))

    async def has_tried_again():
        return job.result() if job.done() else len(rounds) > 1

    async with open_store(db, write=True) as store:
        job = asyncio.create_task(pruning.keep_pruning(store, 0, lambda game: True))
        await eventually(has_tried_again, True)
        job.cancel()
        await asyncio.wait([job])
    assert await listed(db) == set(ids)


async def test_copying_an_older_backup_in_undoes_no_withdrawal(any_db, tmp_path):
    hidden, pruned, shown = await fill(any_db, 3)
    await command("db", "backup", tmp_path / "backup", "--db", any_db)
    await command("admin", "hide", hidden, "--db", any_db)
    async with open_store(any_db, write=True) as store:
        await pruning.delete(store, [pruned])
    await command("db", "copy", tmp_path / "backup", any_db)
    assert await listed(any_db) == {shown}
    await command("audit", "--all", "--db", any_db)


async def test_copies_and_backups_keep_withdrawals_and_follow_their_undoing(any_db, tmp_path):
    hidden, pruned, shown = await fill(any_db, 3)
    log, copy, backup = await stored_log(any_db, pruned), tmp_path / "copy", tmp_path / "backup"
    await command("db", "copy", any_db, copy)
    await command("admin", "hide", hidden, "--db", any_db)
    async with open_store(any_db, write=True) as store:
        await pruning.delete(store, [pruned])
    await command("db", "copy", any_db, copy)
    await command("db", "backup", backup, "--db", any_db)
    for made in (copy, backup):
        assert await everything_in(made) == await everything_in(any_db)
        assert await entries_in(made) == await entries_in(any_db)
    (foreign,) = await fill(tmp_path / "foreign", 1)
    await command("db", "copy", any_db, tmp_path / "foreign")
    assert await listed(tmp_path / "foreign") == {shown, foreign}
    assert await withdrawals_in(tmp_path / "foreign") == [("hidden", ref(hidden))]
    await command("admin", "unhide", hidden, "--db", any_db)
    for db in (any_db, backup):
        async with open_store(db, write=True) as store:
            await store.add([log])
    await command("db", "copy", any_db, copy)
    assert await everything_in(copy) == await everything_in(any_db)
    assert await entries_in(copy) == await entries_in(any_db)
    for db in (copy, backup, tmp_path / "foreign"):
        await command("audit", "--all", "--db", db)
