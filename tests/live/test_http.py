import re

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets import InvalidStatus

from highcard_clients.cli.hosting.serving import WEB_FOLDER
from tests.support import golden
from tests.support.wire import TWO_BOTS, http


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
