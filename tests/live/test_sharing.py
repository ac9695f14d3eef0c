import pytest
from ifaddr import IP, Adapter

from highcard.live.http.sharing import network_url
from highcard_clients.cli.hosting.serving import WEB_FOLDER
from tests.support.programs import wait_until
from tests.support.wire import http

GAME = f"/games/{'a' * 16}"


@pytest.fixture
def adapters(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.0.9", "wlan0": "10.0.0.7"}
    listed = [Adapter(name, name, [IP(address, 24, name)]) for name, address in found.items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: listed)


def test_phones_are_sent_to_the_real_network(adapters):
    assert network_url("0.0.0.0", 80) == "http://10.0.0.7:80"
    assert network_url("cards.example", 80) == "http://cards.example:80"
    assert [network_url(host, 80) for host in ("127.0.0.1", "localhost", "::1", "::")] == [None] * 4


def test_serve_prints_the_address_for_phones(serve):
    if not network_url("0.0.0.0", 0):
        pytest.skip("this machine is on no network")
    server = serve("--host", "0.0.0.0", wait=False)
    address = network_url("0.0.0.0", 0).removesuffix("0")
    wait_until(lambda: f"network can open {address}" in server.log, "the address")


async def test_a_visitor_through_a_proxy_is_not_told_the_inner_address(adapters, db, host):
    server = await host(options={"host": "0.0.0.0", "web_folder": WEB_FOLDER})
    own = server.url.replace("0.0.0.0", "127.0.0.1")
    assert "10.0.0.7" in (await http(own, "/"))[2]
    assert "10.0.0.7" not in (await http(own, "/", headers=["X-Forwarded-For: 10.0.0.8"]))[2]


async def test_a_code_is_drawn_only_for_the_servers_own_links(host):
    server = await host()

    async def status_for(link):
        return (await http(server.url, "/qr.svg", headers=[f"Highcard-Link: {link}"]))[0]

    assert await status_for(server.url + GAME) == 200
    assert await status_for(f"{server.url}/tournaments/{'a' * 16}#key={'0' * 64}") == 200
    for link in ("", server.url, f"http://other.example{GAME}", f"{server.url}{GAME}#{'a' * 999}"):
        assert await status_for(link) == 400
