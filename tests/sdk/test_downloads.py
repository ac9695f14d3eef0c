"""Downloads from a server behind a proxy that cuts replies off, or asks for patience."""

import asyncio
import gzip
import os
import threading
import time
from contextlib import contextmanager
from email.utils import formatdate
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest

from highcard.errors import HighcardError
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.errors import HttpError
from highcard_clients.sdk.private_files import editing
from tests.ledger.support import games, get, hosted, store
from tests.support.in_process import highcard


@contextmanager
def answering(reply):
    """Listen on loopback, and send the bytes that `reply` gives for a request's target."""

    class Handler(StreamRequestHandler):
        def handle(self):
            target = self.rfile.readline().split()[1].decode()
            while self.rfile.readline().strip():
                pass
            self.wfile.write(reply(target))

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
            thread.join()


def http(body, status="200 OK", *headers, length=True):
    lines = [f"HTTP/1.1 {status}", *headers, *[f"Content-Length: {len(body)}"] * length]
    return "\r\n".join([*lines, "", ""]).encode() + body


def download(url, **options):
    return asyncio.run(Connection(Address.parse(url), 10).get("/file", **options))


@pytest.mark.parametrize("length", [True, False])
@pytest.mark.parametrize("part", ["/checkpoint", "/key", "/tile/entries", "/records"])
def test_a_reply_that_is_cut_off_is_a_network_fault_and_is_tried_again(db, tmp_path, part, length):
    store(db, games(2))
    cuts = []

    def reply(target):
        whole = http(get(url + target), length=length)
        return whole[:-5] if part in target and cuts and cuts.pop() else whole

    with hosted(db) as url, answering(reply) as proxy:
        cuts[:] = [True] * 9
        said = highcard("mirror", proxy, "--db", tmp_path / "copy", status=1).stderr
        assert "cannot download" in said and "broken" not in said
        cuts[:] = [True]
        assert "2 games" in highcard("mirror", proxy, "--db", tmp_path / "copy").stdout


@pytest.mark.parametrize("as_date", [True, False])
def test_a_mirror_waits_as_long_as_it_is_asked_to(db, tmp_path, monkeypatch, as_date):
    store(db, games(1))
    slept, sleep = [], asyncio.sleep

    async def hurried(seconds):
        slept.append(seconds)
        await sleep(0)

    def reply(target):
        if "/records" in target and max(slept, default=0) < 60:
            wait = formatdate(time.time() + 300, usegmt=True) if as_date else 300
            return http(b"", "503 Service Unavailable", f"Retry-After: {wait}")
        return http(get(url + target))

    with hosted(db) as url, answering(reply) as proxy:
        monkeypatch.setattr("highcard_clients.cli.commands.mirror.sleep", hurried)
        done = highcard("mirror", proxy, "--db", tmp_path / "copy")
    assert "1 game" in done.stdout and "waiting" in done.stderr
    assert len(slept) == 1 and 290 < slept[0] <= 300


def test_a_command_that_cannot_wait_so_long_says_how_long_it_was_asked_to():
    with (
        answering(lambda _: http(b"", "429 Too Many Requests", "Retry-After: 300")) as url,
        pytest.raises(HttpError, match="asks to wait 300 seconds"),
    ):
        download(url)


def test_the_limit_is_on_what_a_reply_unpacks_to():
    packed = gzip.compress(bytes(2**21))
    with answering(lambda _: http(packed, "200 OK", "Content-Encoding: gzip")) as url:
        assert len(download(url, limit=2**21)) == 2**21
        with pytest.raises(HighcardError, match="over the limit of 1 MiB"):
            download(url, limit=2**20)
    twice = http(gzip.compress(packed), "200 OK", "Content-Encoding: gzip, gzip")
    with answering(lambda _: twice) as url, pytest.raises(HighcardError, match="more than once"):
        download(url)


def test_a_redirect_is_followed():
    moved = http(b"", "301 Moved Permanently", "Location: /moved")
    with answering(lambda target: moved if target == "/file" else http(b"here")) as url:
        assert download(url) == b"here"


def test_a_proxy_is_used_except_for_this_machine_and_no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with (
        answering(lambda _: http(b"direct")) as url,
        answering(lambda _: http(b"proxied")) as proxy,
    ):
        monkeypatch.setenv("http_proxy", proxy)
        assert download(url) == b"direct"
        monkeypatch.setattr(Address, "is_loopback", False)
        assert download(url) == b"proxied"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert download(url) == b"direct"


@pytest.mark.skipif(os.name != "posix", reason="only there can a folder be synced")
def test_a_private_file_is_on_disk_with_its_name(home, monkeypatch):
    synced, fsync = [], os.fsync

    def noted(descriptor):
        synced.append((os.fstat(descriptor).st_ino, (home / "names.json").exists()))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", noted)
    with editing("names.json", dict[str, str]) as names:
        names["Ada"] = "key"
    file = (home / "names.json").stat()
    assert synced[-2:] == [(file.st_ino, False), (home.stat().st_ino, True)]
    assert file.st_mode & 0o777 == 0o600
