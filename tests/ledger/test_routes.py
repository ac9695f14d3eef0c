"""What a server publishes, and what it never does."""

import asyncio
from urllib.error import HTTPError

import pytest

from highcard.ledger.batches import unpack
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.entries import LedgerRestored, ref
from highcard.ledger.proofs import Proof
from tests.ledger.support import entries_of, games, get, hosted, status, store
from tests.support.in_process import highcard
from tests.support.stores import execute
from tests.support.wire import TWO_BOTS, eventually, http, metric


def status_of(url):
    try:
        get(url)
    except HTTPError as error:
        with error:
            return error.code
    return 200


async def head_at(server):
    status, _, text = await http(server.url, "/ledger/checkpoint")
    return Checkpoint.parse(text).head if status == 200 else None


async def size_at(server):
    return (head := await head_at(server)) and head.size


async def play(client, **settings):
    game = await client.create(bots=TWO_BOTS, **settings)
    await client.ok("watch", game=game)
    await client.event(game, "game_finished")
    return game


async def test_a_game_is_entered_unasked_and_at_once_when_its_proof_is_wanted(any_db, host, wire):
    server = await host(any_db)
    client = await wire(server)
    await play(client)
    await eventually(lambda: size_at(server), 1)
    await eventually(lambda: metric(server.url, "highcard_ledger_entries"), 1)

    game = await play(client, unlisted=True)
    status, headers, text = await http(server.url, f"/games/{game}/proof.tlog-proof")
    proof = Proof.parse(text)
    assert (status, proof.position, proof.sealing_of(game).ref) == (200, 1, ref(game))
    assert proof.leads_to_root() and proof.checkpoint.signer_among([server.public_key])
    assert "private" in headers["Cache-Control"]
    running = await client.create()
    assert (await http(server.url, f"/games/{running}/proof.tlog-proof"))[0] == 409


async def test_a_stalled_ledger_shows_in_the_lag_and_stops_no_game(db, host, wire):
    server = await host()
    await execute(db, "INSERT INTO ledger_queue (body) VALUES ('not an entry')")
    game = await play(await wire(server))
    status, headers, _ = await http(server.url, f"/games/{game}/proof.tlog-proof")
    assert (status, headers["Retry-After"]) == (503, "1")
    assert await metric(server.url, "highcard_ledger_lag_seconds") >= 2
    await execute(db, "DELETE FROM ledger_queue WHERE game IS NULL")
    await eventually(lambda: size_at(server), 1)


async def test_a_postgresql_that_comes_back_behind_gets_one_new_origin(postgres, host, wire):
    url = postgres.new_database()
    servers = [await host(url), await host(url)]
    client = await wire(servers[0])
    for _ in range(2):
        await play(client)
    await eventually(lambda: size_at(servers[0]), 2)
    before = await head_at(servers[0])
    await execute(
        url,
        "SET LOCAL session_replication_role = replica",
        "DELETE FROM ledger_entries WHERE position = 1",
    )
    await play(client)
    seen = set()

    async def sizes():
        heads = await asyncio.gather(*map(head_at, servers))
        seen.update(filter(None, heads))
        return [head and (head.size, head.origin == before.origin) for head in heads]

    await eventually(sizes, [(3, False)] * 2)
    assert before.origin not in {head.origin for head in seen}
    restores = [one for one in await entries_of(url) if isinstance(one, LedgerRestored)]
    assert [entry.origin for entry in restores] == [before.origin]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/ledger/tile/0/000.p/3", 200),
        ("/ledger/tile/entries/000.p/1", 200),
        ("/ledger/tile/0/000.p/4", 404),
        ("/ledger/tile/0/000", 404),
        ("/ledger/tile/1/000.p/1", 404),
        ("/ledger/tile/7/x999/x999/x999/x999/x999/999", 404),
        ("/ledger/tile/zero", 404),
        ("/ledger/records", 400),
        ("/ledger/records?start=-1", 400),
        (f"/ledger/records?start={2**70}", 400),
        (f"/ledger/records?start=0&count={2**70}", 200),
        (f"/games/{'a' * 16}/proof.tlog-proof", 404),
        ("/games/%00/proof.tlog-proof", 404),
    ],
)
def test_statuses(three_games, path, status):
    assert status_of(three_games + path) == status


@pytest.fixture(scope="module")
def three_games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three-games")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HIGHCARD_HOME", str(folder))
        store(folder / "games.db", games(3))
        with hosted(folder / "games.db") as url:
            yield url


def test_a_batch_keeps_to_its_limits_and_leaves_out_what_is_not_shown(any_db):
    logs = store(any_db, games(1, unlisted=True) + games(20))
    highcard("admin", "hide", logs[1].state.id, "--db", any_db)
    with hosted(any_db, batch_entries=4) as url:
        batch, after = unpack(get(f"{url}/ledger/records?start=0"))
        assert (list(batch), after) == ([2, 3], 4)
        assert batch[2].events.split(b"\n") == [entry.body for entry in logs[2].entries]
        size = status(any_db).size
        assert unpack(get(f"{url}/ledger/records?start={size}")) == ({}, size)
        with pytest.raises(HTTPError, match="400") as beyond:
            get(f"{url}/ledger/records?start={size + 1}")
        beyond.value.close()
        assert status_of(f"{url}/games/{logs[1].state.id}/proof.tlog-proof") == 410
    with hosted(any_db, batch_bytes=1) as url:
        assert unpack(get(f"{url}/ledger/records?start=2"))[1] < len(logs)


async def test_nothing_published_holds_an_unlisted_id_or_a_running_secret(db, host, wire, tmp_path):
    server = await host()
    client = await wire(server)
    listed, unlisted = await play(client), await play(client, unlisted=True)
    running = await client.create(bots=TWO_BOTS[:1])
    await client.join(running, "Ada")
    [(secret,)] = await execute(
        db, f"SELECT value FROM secrets WHERE game = '{running}' AND seq = 1"
    )
    await eventually(lambda: size_at(server), 2)

    def published():
        highcard("admin", "hide", unlisted, "--db", db)
        highcard("mirror", server.url, "--db", tmp_path / "mirror.db")
        paths = ("tile/entries/000.p/3", "tile/0/000.p/3", "records?start=0", "checkpoint")
        files = [path.read_bytes() for path in tmp_path.glob("mirror.db*")]
        places = (("--db", db), ("--server", server.url), ("--db", tmp_path / "mirror.db"))
        exports = [highcard("export", "--all", *place).stdout.encode() for place in places]
        return [*(get(f"{server.url}/ledger/{path}") for path in paths), *files, *exports]

    everything = b"\n".join(await asyncio.to_thread(published))
    assert listed.encode() in everything and ref(unlisted).encode() in everything
    assert not [hidden for hidden in (unlisted, running, secret) if hidden.encode() in everything]
