import asyncio
import http.client
import json
import resource
import ssl
from contextlib import ExitStack, aclosing, closing

import pytest
from websockets import InvalidStatus
from websockets.asyncio import client
from websockets.sync.client import connect

from highcard_clients.sdk import Client
from tests.support import ROOT, golden
from tests.support.nginx import VISITOR_HEADER, Nginx, nginx_program
from tests.support.programs import highcard

pytestmark = pytest.mark.skipif(not nginx_program(), reason="nginx is not installed")


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Put nginx in front of these servers, and have every client trust its certificate."""
    with ExitStack() as stack:

        def start(*servers):
            nginx = stack.enter_context(Nginx(tmp_path, [server.port for server in servers]))
            monkeypatch.setenv("SSL_CERT_FILE", str(nginx.certificate))
            return nginx

        yield start


def get(connection, path):
    with closing(connection):
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()


def over_tls(nginx):
    return http.client.HTTPSConnection(
        "127.0.0.1", nginx.port, context=ssl.create_default_context()
    )


def websocket(nginx, query="", **options):
    # On TLS 1.3 the threaded client now and then stalls in its handshake, even with nginx alone.
    # Our own clients use asyncio, and keep 1.3 tested.
    context = ssl.create_default_context()
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    return connect(f"wss://127.0.0.1:{nginx.port}/v1{query}", proxy=None, ssl=context, **options)


def ask(socket, op, **fields):
    socket.send(json.dumps({"id": 1, "op": op, **fields}))
    while "id" not in (message := json.loads(socket.recv(30))):
        pass
    return message


def test_a_game_is_played_and_audited_over_tls(serve, site):
    nginx = site(serve())
    played = highcard("run", ROOT / "cardgame.txt", "--server", nginx.url)
    assert played.stdout == golden("game-682")
    highcard("audit", "--all", "--server", nginx.url)

    status, headers, page = get(over_tls(nginx), "/")
    assert (status, "<title>Highcard" in page) == (200, True)
    assert "max-age" in headers["Strict-Transport-Security"]
    for spelling in ("/metrics", "//metrics", "/%6detrics", "/metrics%0A"):
        assert get(over_tls(nginx), spelling)[0] == 403
    status, headers, _ = get(
        http.client.HTTPConnection("127.0.0.1", nginx.redirecting_port), "/key"
    )
    assert (status, headers["Location"]) == (301, "https://127.0.0.1/key")


async def test_the_feed_comes_through_at_once_and_outlasts_a_restart(serve, site):
    server = serve()
    async with Client(site(server).url) as ours, aclosing(ours.feed(after="0")) as events:
        for restarts in (False, True):
            if restarts:
                assert server.terminate() == 0
                server.start()
            game = await ours.create(bots=["random", "random"], pace=0)
            assert (await anext(events)).data.id == game


def test_only_our_own_pages_connect_and_the_log_holds_no_unlisted_id(serve, site, tmp_path):
    nginx = site(serve())
    with websocket(nginx, origin=nginx.url) as socket:
        game = ask(socket, "create", unlisted=True)["game"]
    assert get(over_tls(nginx), f"/games/{game}")[0] == 200
    with pytest.raises(InvalidStatus, match="403"):
        websocket(nginx, f"?game={game}", origin="https://elsewhere.example")
    log = (tmp_path / "highcard.log").read_text()
    assert " GET 200 " in log
    assert game not in log


def test_limits_count_the_visitors_address_whatever_it_claims(serve, site):
    nginx = site(serve("--limit", "address_tables=1"))

    def create(visitor, claimed):
        headers = {VISITOR_HEADER: visitor, "X-Forwarded-For": claimed}
        with websocket(nginx, additional_headers=headers) as socket:
            return ask(socket, "create")

    assert create("203.0.113.1", "203.0.113.8")["ok"]
    assert "address_tables" in create("203.0.113.1", "203.0.113.9")["error"]["message"]
    assert create("203.0.113.2", "203.0.113.1")["ok"]


def test_a_games_clients_meet_on_one_server_and_move_when_it_dies(serve, site, postgres):
    db = postgres.new_database()
    servers = [serve(db=db) for _ in range(2)]
    nginx = site(*servers)

    def followers():
        lines = [line for server in servers for line in server.get("/metrics").splitlines()]
        return [float(line.split()[1]) for line in lines if line.startswith("highcard_followers ")]

    with ExitStack() as stack:
        game = ask(stack.enter_context(websocket(nginx)), "create")["game"]
        for _ in range(6):
            watcher = stack.enter_context(websocket(nginx, f"?game={game}"))
            assert ask(watcher, "watch", game=game)["ok"]
        counts = followers()
        assert sorted(counts) == [0, 6]
        servers[counts.index(6)].kill()
    with websocket(nginx, f"?game={game}") as socket:
        assert ask(socket, "watch", game=game)["ok"]


async def test_it_holds_two_thousand_websockets_with_the_manual_s_settings(serve, tmp_path):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most_files < 8192:
        pytest.skip("this user may not open enough files")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    server, sockets = serve(), []
    with Nginx(tmp_path, [server.port], tls=False) as nginx:
        url = f"ws://127.0.0.1:{nginx.port}/v1"
        try:
            for _ in range(20):
                sockets += await asyncio.gather(
                    *(client.connect(url, proxy=None) for _ in range(100))
                )
            assert "highcard_connections 2001.0" in server.get("/metrics")
        finally:
            await asyncio.gather(*(socket.close() for socket in sockets))
