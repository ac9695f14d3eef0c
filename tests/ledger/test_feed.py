"""A reader that resumes from its last id gets every listed result once, in the ledger's order."""

import asyncio
import json
import shutil
import socket
from contextlib import aclosing, asynccontextmanager

import httpx
import pytest

from highcard.errors import HighcardError, Refusal
from highcard.protocol.feed import FeedQuery
from highcard.store.ledger import feed
from highcard.store.opening import open_store
from highcard_clients.sdk import Client
from tests.ledger.support import games, hearts, port_of, stored
from tests.support.background import start  # noqa: F401
from tests.support.forging import SIGNER
from tests.support.stores import command, execute, finished_game
from tests.tournaments.holding import Held


class Reader:
    """Reads server-sent events as a browser does, with none of our client's code."""

    def __init__(self, response):
        self.response, self.last_id, self._lines = response, None, response.aiter_lines()

    async def message(self):
        fields = {}
        while line := await anext(self._lines):
            name, _, fields[name] = line.partition(": ")
        self.last_id = fields["id"]
        return fields

    async def take(self, count):
        """Return the next events, as their names and the ids of their records."""
        events = []
        while len(events) < count:
            if "data" in (fields := await self.message()):
                self.data = json.loads(fields["data"])
                events.append((fields["event"], self.data.get("id")))
        return events


@asynccontextmanager
async def reading(server, headers=None, **query):
    async with (
        httpx.AsyncClient(trust_env=False, verify=False, timeout=30) as client,
        client.stream("GET", f"{server.url}/api/feed", params=query, headers=headers) as response,
    ):
        yield Reader(response)


def ended(game_ids):
    return [("game_ended", one) for one in game_ids]


async def test_it_starts_now_at_the_beginning_or_after_any_event(any_db, host, monkeypatch):
    monkeypatch.setattr(feed, "_PAGE", 2)
    first = await stored(any_db, [*games(3), hearts(), *games(1)])
    server = await host(any_db)
    async with reading(server) as now, reading(server, after=0) as whole:
        assert now.response.headers["Content-Type"] == "text/event-stream"
        assert list(await now.message()) == ["id"]
        assert await whole.take(3) == ended(first[:3])
        third, present = whole.last_id, now.last_id
        later = await stored(any_db, games(1))
        assert await whole.take(3) == ended(first[3:] + later)
        assert await now.take(1) == ended(later)
    async with httpx.AsyncClient(trust_env=False, verify=False) as client:
        assert (await client.get(f"{server.url}/api/games/{later[0]}")).json() == now.data
        assert (await client.head(f"{server.url}/api/feed")).status_code == 200
    async with reading(server, after=third) as resumed:
        assert await resumed.take(3) == ended(first[3:] + later)
    async with reading(server, {"Last-Event-ID": present}, after=0) as resumed:
        assert await resumed.take(1) == ended(later)
    async with Client(server.url) as client, aclosing(client.feed(after=f"9{third}")) as events:
        assert (await anext(events)).data.from_beginning
        assert (await anext(events)).data.id == first[0]
    for bad in ({"after": "7"}, {"after": "9" * 30 + third}, {"ruleset": "a b"}):
        async with reading(server, **bad) as refused:
            assert refused.response.status_code == 400


async def test_filters_withdrawals_and_masks_and_never_an_unlisted_game(any_db, host, tmp_path):
    held, file = Held(2), tmp_path / "tournament.jsonl"
    own = b"".join(held.play_out(SIGNER).archive_lines())
    file.write_bytes(own + b"".join(log.archive() for log in held.games.values()))
    logs = [finished_game("Ada", "Bo", unlisted=True), finished_game("Bo", "P0"), hearts()]
    unlisted, classic, other = await stored(any_db, logs)
    await command("import", file, "--db", any_db)
    cup = [*ended(held.games), ("tournament_ended", held.state.id)]
    server = await host(any_db)
    for game in (unlisted, other):
        await command("admin", "hide", game, "--db", any_db)
    gone, back = [("withdrawn", other)], [("restored", other)]
    async with reading(server, after=0) as reader:
        assert await reader.take(4) == ended([classic]) + cup + gone
        assert reader.data == {"id": other}
        for game in (unlisted, other):
            await command("admin", "unhide", game, "--db", any_db)
        assert await reader.take(1) == back
        assert reader.data["ruleset"] == "hearts"
    for query, due in [
        ({"ruleset": "hearts"}, ended([other]) + gone + back),
        ({"ruleset": "highcard"}, ended([classic]) + cup + gone),
        ({"player": "ADA"}, ended([other]) + gone + back),
        ({"player": "p1"}, cup + gone),
    ]:
        async with reading(server, after=0, **query) as reader:
            assert await reader.take(len(due)) == due
    for action in ("hide", "unhide"):
        await command("admin", action, held.state.id, "--db", any_db)
    async with Client(server.url) as client, aclosing(client.feed(after="0")) as events:
        async for one in events:
            if (one.event, one.data.id) == ("restored", held.state.id):
                assert one.data.entrants == 2
                break
    await command("admin", "mask", "Bo", "--db", any_db)
    while True:
        async with reading(server, after=0) as reader:
            await reader.take(1)
        if reader.data["players"][0]["name"].startswith("Masked"):
            break


async def test_the_sdk_misses_and_doubles_nothing_across_a_kill(any_db, serve):
    server = serve(db=any_db)
    due = await stored(any_db, games(2))
    async with Client(server.url) as client, aclosing(client.feed(after="0")) as events:
        seen = [(await anext(events)).data.id]
        server.kill()
        due += await stored(any_db, games(2))
        server.start()
        due.append(await client.create(bots=["random", "random"], pace=0))
        seen += [(await anext(events)).data.id for _ in due[1:]]
    assert seen == due


async def test_a_reader_goes_on_at_a_second_server(postgres, host):
    db = postgres.new_database()
    one, two = await host(db), await host(db)
    async with Client(one.url) as here, Client(two.url) as there:
        tables = (client.create(bots=["random"] * 2, pace=0) for client in [here, there] * 4)
        due = await asyncio.gather(*tables)
    seen, after = [], "0"
    for server in [one, two] * 4:
        async with reading(server, {"Last-Event-ID": after}) as reader:
            seen, after = seen + await reader.take(1), reader.last_id
    assert sorted(seen) == ended(sorted(due))


@pytest.mark.parametrize("new_games", [0, 3])
async def test_after_a_restore_it_goes_on_from_what_the_two_histories_share(
    db, host, tmp_path, new_games
):
    backup, again = tmp_path / "backup.db", tmp_path / "again.db"
    kept = await stored(db, games(2))
    await command("db", "backup", backup, "--db", db)
    shutil.copy(backup, again)
    await stored(db, games(2))
    async with reading(await host(db), after=0) as reader:
        early, late = [await reader.take(count) and reader.last_id for count in (1, 3)]
    new = await stored(backup, games(new_games))
    restored = await host(backup)
    async with reading(restored, after=late) as reader:
        assert await reader.take(1) == [("reset", None)]
        assert reader.data == {"from_beginning": False}
        at_reset = reader.last_id
        new += await stored(backup, games(1))
        assert await reader.take(len(new)) == ended(new)
    for after, due in [(early, kept[1:] + new), (at_reset, new)]:
        async with reading(restored, after=after) as resumed:
            assert await resumed.take(len(due)) == ended(due)
    # This one has never heard of the history that the reader was following.
    async with reading(await host(again), after=reader.last_id) as reader:
        assert await reader.take(1) == [("reset", None)]
        assert reader.data == {"from_beginning": True}
        assert await reader.take(2) == ended(kept)


async def test_a_mirror_s_feed_waits_for_a_record_that_it_has_yet_to_fetch(db, host, tmp_path):
    due, mirror = await stored(db, games(3)), tmp_path / "mirror.db"
    await command("mirror", (await host(db)).url, "--db", mirror)
    await execute(mirror, "INSERT INTO ledger_awaited VALUES (1, FALSE)")
    async with open_store(str(mirror)) as store:
        first = await feed.feed_page(store, "0")
        await execute(mirror, "DELETE FROM ledger_awaited")
        pages = first, await feed.feed_page(store, first.cursor)
    found = [[one.data.id for one in page.events(FeedQuery())] for page in pages]
    assert found == [due[:1], due[1:]]


async def test_readers_are_limited_in_all_and_by_address(host):
    server = await host(feed_readers=2, address_feed_readers=1, options={"proxies": ["127.0.0.1"]})
    visitor = {"X-Forwarded-For": "203.0.113.1"}
    async with reading(server, visitor), reading(server, visitor) as refused:
        assert b"address_feed_readers" in await refused.response.aread()
        async with reading(server), Client(server.url) as client:
            with pytest.raises(HighcardError, match=r"503.*feed_readers is 2"):
                await anext(client.feed())
            with pytest.raises(Refusal, match="ruleset"):
                await anext(client.feed(ruleset="a b"))
    while True:
        async with reading(server, visitor) as reader:
            if reader.response.is_success:
                break


async def test_a_reader_that_stops_reading_holds_nobody_up_and_is_dropped(db, host):
    due = await stored(db, games(400))
    server = await host(db, unsent_seconds=1)
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", port_of(server.url)))
        stalled.sendall(b"GET /api/feed?after=0 HTTP/1.1\r\nHost: here\r\n\r\n")
        async with reading(server, after=0) as reader:
            assert await reader.take(400) == ended(due)
        async with httpx.AsyncClient(trust_env=False, verify=False) as client:
            while "feed_readers 0.0" not in (await client.get(f"{server.url}/metrics")).text:
                await asyncio.sleep(0.05)


async def test_the_command_prints_the_same_from_a_server_and_a_database(db, host, start):  # noqa: F811
    due = await stored(db, games(2))
    places = [["--server", (await host(db)).url], ["--db", db]]
    readers = [start("feed", "--after", 0, *at) for at in places]
    due += await stored(db, [hearts()])
    for reader in readers:
        await reader.says(due[-1])
    assert readers[0].stdout == readers[1].stdout
    lines = [json.loads(line) for line in readers[0].stdout.splitlines()]
    assert [(line["event"], line["data"]["id"]) for line in lines] == ended(due)
    for at in places:
        assert "neither 0 nor" in (await command("feed", "--after", "x", *at, status=2)).stderr


async def test_any_site_may_read_what_is_public_and_nothing_else(db, host):
    (game,) = await stored(db, games(1))
    server = await host(db)
    public = ["/key", "/api/games", "/api/games/none", "/ledger/checkpoint"]
    public += [f"/games/{game}/archive.jsonl", "/api/feed"]
    asking = {"Access-Control-Request-Method": "GET"}
    async with httpx.AsyncClient(base_url=server.url, trust_env=False, verify=False) as client:
        for path in [*public, "/", "/metrics", "/keys", f"/games/{game}", f"/games/{game}/"]:
            allowed = (await client.head(path)).headers.get("Access-Control-Allow-Origin")
            preflight = await client.options(path, headers=asking)
            assert (allowed, preflight.status_code) == (
                ("*", 204) if path in public else (None, 405)
            )
