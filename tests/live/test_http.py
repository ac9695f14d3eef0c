import asyncio
import gzip
import json
import re
import socket
from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets import InvalidStatus
from websockets.asyncio.client import connect

from highcard_clients.cli.hosting.serving import WEB_FOLDER
from tests.support import golden
from tests.support.wire import TWO_BOTS, eventually, http, metric, websocket_url


@pytest.fixture
async def server(host):
    return await host(options={"web_folder": WEB_FOLDER, "origins": ["https://Cards.example/"]})


async def test_the_web_client_comes_with_a_strict_policy(server):
    page = (WEB_FOLDER / "index.html").read_text()
    for path in (f"/games/{'a' * 16}?turn=3", "/players", "/?view=tv", "/"):
        status, headers, body = await http(server.url, path)
        assert status == (404 if "games" in path else 200)
        assert re.sub("/static/[0-9a-f]+/", "/static/", body).endswith(
            page.partition("</title>")[2]
        )
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
    again = await http(server.url, "/", headers=[f"If-None-Match: {headers['ETag']}"])
    assert (again[0], again[2]) == (304, "")


@pytest.mark.parametrize(
    "path",
    [
        "/static/../cli/main.py",
        "/static/%2e%2e/cli/main.py",
        "/static/..%2fweb/index.html",
        f"/static/{WEB_FOLDER}/index.html",
        "/static/",
        "/games/../archive.jsonl",
    ],
)
async def test_no_path_reaches_outside_the_static_files(server, path):
    assert (await http(server.url, path))[0] == 404


async def test_head_has_no_body_and_post_is_refused(server):
    status, headers, body = await http(server.url, "/key", "HEAD")
    assert (status, headers["Content-Length"], body) == (200, "65", "")
    assert (await http(server.url, "/key"))[2] == f"{server.public_key}\n"
    assert (await http(server.url, "/key", "POST"))[0] == 405


async def test_an_ended_game_s_transcript_is_a_plain_file(server, wire):
    client = await wire(server)
    game = await client.create(bots=TWO_BOTS, seed=682)
    await client.ok("watch", game=game)
    await client.event(game, "game_finished")
    _, headers, body = await http(server.url, f"/games/{game}/transcript.txt")
    assert (headers["Content-Type"], body) == ("text/plain; charset=utf-8", golden("game-682"))
    assert (await http(server.url, f"/games/{game[:-1]}/transcript.txt"))[0] == 404

    families = text_string_to_metric_families((await http(server.url, "/metrics"))[2])
    samples = {sample.name: sample.value for family in families for sample in family.samples}
    assert samples["highcard_events_total"] == len(client.events(game))
    assert samples["highcard_games_ended_total"] == 1


async def test_only_our_own_pages_and_those_named_may_open_a_websocket(server, wire):
    for origin in (None, server.url, "https://cards.example"):
        await (await wire(server, origin=origin)).ok("list")
    for origin in ("https://elsewhere.example", "null", f"{server.url}0"):
        with pytest.raises(InvalidStatus, match="403"):
            await wire(server, origin=origin)


async def ended_game(client, **settings):
    game = await client.create(bots=settings.pop("bots", TWO_BOTS), **settings)
    await client.ok("watch", game=game)
    await client.event(game, "game_finished")
    return game


async def test_one_connection_fetches_the_page_and_its_files_compressed_and_for_good(server):
    def visit():
        with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:

            def get(path, **headers):
                connection.request("GET", path, headers={"Accept-Encoding": "gzip", **headers})
                response = connection.getresponse()
                return response, response.read(), connection.sock

            page, body, first_socket = get("/")
            assert page.headers["ETag"].startswith('W/"') and page.headers["Date"]
            paths = re.findall(r'"(/static/[^"#]+)', gzip.decompress(body).decode())
            assert len(paths) >= 3
            for path in paths:
                file, body, used = get(path)
                assert (used, "immutable" in file.headers["Cache-Control"]) == (
                    first_socket,
                    True,
                )
                name = path.split("/", 3)[3]
                assert gzip.decompress(body) == (WEB_FOLDER / name).read_bytes()
                assert file.headers["Content-Security-Policy"]
            old, _, _ = get(f"/static/{name}")
            assert (old.status, old.headers["Cache-Control"]) == (200, "no-cache")
            assert old.headers["Referrer-Policy"] == "no-referrer"
            known = {"If-None-Match": f'"other", {old.headers["ETag"]}'}
            assert get(f"/static/{name}", **known)[0].status == 304
            assert get(f"/static/0123456789/{name}")[0].status == 404

    await asyncio.to_thread(visit)


async def test_a_game_s_page_has_its_names_as_text_and_no_result(server, wire):
    names = [{"strategy": "highest", "name": name} for name in ('<b>"x', r"\1&y")]
    game = await ended_game(await wire(server), bots=names, seed=682)
    status, _, page = await http(server.url, f"/games/{game}")
    title = r"&lt;b&gt;&quot;x vs \1&amp;y"
    assert (status, f"<title>{title} · Highcard</title>" in page) == (200, True)
    assert f'<meta property="og:title" content="{title}" />' in page
    assert 'content="Replay a game of Highcard for 2 players, with 1 pack."' in page


async def test_no_shared_cache_may_keep_anything_of_an_unlisted_game(server, wire):
    game = await ended_game(await wire(server), unlisted=True)
    for path in (
        "/games/ID",
        "/games/ID/transcript.txt",
        "/games/ID/archive.jsonl",
        "/api/games/ID",
    ):
        status, headers, _ = await http(server.url, path.replace("ID", game))
        assert (status, headers["Cache-Control"]) == (200, "private, no-cache")
    assert json.loads((await http(server.url, "/api/games"))[2]) == {"games": [], "cursor": None}


async def test_the_api_gives_what_the_websocket_does(server, wire):
    client = await wire(server)
    first, second = await ended_game(client), await ended_game(client)

    async def api(path):
        status, headers, body = await http(server.url, f"/api/games{path}")
        assert headers["Content-Type"] == "application/json"
        return status, json.loads(body)

    async def ids(query):
        return [game["id"] for game in (await api(f"?{query}"))[1]["games"]]

    summary = (await client.ok("get", game=second))["table"]
    assert await api(f"/{second}") == (200, summary)
    page = await client.ok("list", limit=1, player="north")
    assert await api("?limit=1&player=north") == (
        200,
        {"games": [summary], "cursor": page["cursor"]},
    )
    assert await ids(f"cursor={page['cursor']}") == [first]
    assert await ids(f"since={summary['ended_at']}") == [second]
    assert await ids(f"until={summary['ended_at']}") == [first]
    for wrong in ("?limit=0", "?limit=many", "?colour=red", "?since=yesterday", "?status=won"):
        status, body = await api(wrong)
        assert (status, body["error"]["code"]) == (400, "bad_request")
    assert (await api(f"/{'a' * 16}"))[0] == 404


async def test_reading_an_ended_game_opens_no_table(server, wire):
    creator, reader = await wire(server), await wire(server)
    game = await ended_game(creator)
    await creator.close()
    await eventually(lambda: metric(server.url, "highcard_games_in_memory"), 0)
    await reader.ok("watch", game=game)
    assert reader.events(game)[-1]["seal"]
    await reader.table(game, connected=[0, 1], deadline=None)
    assert await metric(server.url, "highcard_games_in_memory") == 0


async def test_the_websocket_takes_a_routing_hint_and_nothing_but_an_upgrade(server):
    async with connect(f"{websocket_url(server.url)}?game={'a' * 16}", proxy=None) as socket:
        await socket.send('{"id":1,"op":"ping"}')
        assert json.loads(await socket.recv()) == {"id": 1, "ok": True}
    assert (await http(server.url, "/v1"))[0] == 426


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"GET /key HTTP/1.1\r\nX-Slow: ",
        b"GET /key HTTP/1.1\r\nX-Long: " + b"x" * 33_000 + b"\r\n\r\n",
    ],
    ids=["silent", "unfinished", "too long"],
)
async def test_a_request_that_is_too_slow_or_too_long_is_cut_off(host, sent):
    server = await host(silent_seconds=4)
    reader, writer = await asyncio.open_connection(*server.url.removeprefix("http://").split(":"))
    with closing(writer), suppress(ConnectionResetError):
        writer.write(sent)
        assert await asyncio.wait_for(reader.read(), 30) == b""
    await eventually(lambda: metric(server.url, "highcard_connections"), 1)


async def test_a_download_that_is_not_read_is_dropped(host, wire):
    server = await host(unsent_seconds=1)
    game = await ended_game(await wire(server), packs=6)
    with socket.socket() as narrow:
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        narrow.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))
        narrow.sendall(f"GET /games/{game}/archive.jsonl HTTP/1.1\r\nHost: a\r\n\r\n".encode() * 4)
        dropped = 'highcard_connections_dropped_total{limit="unsent_seconds"}'
        await eventually(lambda: metric(server.url, dropped), 1)
    assert await metric(server.url, "highcard_unsent_bytes") == 0


async def test_each_request_on_a_proxy_s_connection_counts_for_its_own_client(host):
    server = await host(options={"proxies": ["127.0.0.1"]}, address_requests_per_second=1)
    clients = ["192.0.2.1", "192.0.2.2", "192.0.2.3", *["192.0.2.4"] * 20]
    reader, writer = await asyncio.open_connection(*server.url.removeprefix("http://").split(":"))
    with closing(writer):
        for client in clients:
            writer.write(f"GET /key HTTP/1.1\r\nX-Forwarded-For: {client}\r\n\r\n".encode())
        statuses = re.findall(rb"HTTP/1.1 (\d+)", await asyncio.wait_for(reader.read(), 30))
    assert (statuses[:4], statuses[-1]) == ([b"200"] * 4, b"429")
