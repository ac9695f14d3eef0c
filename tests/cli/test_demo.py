import shlex
import socket
import subprocess

from tests.support import ROOT, golden
from tests.support.programs import highcard


def test_the_demo_works_beside_a_server_and_so_do_the_commands_it_prints(serve, db):
    busy = serve()
    done = highcard("demo", "--pace", 0, "--db", db, "--port", busy.port)
    assert done.stdout == golden("game-682")
    assert "the replay and the stream agree" in done.stderr
    assert "/games/" in done.stderr
    replay, audit = [shlex.split(line) for line in done.stderr.splitlines() if line[:2] == "  "]
    assert subprocess.run(replay, capture_output=True, check=True).stdout.decode() == done.stdout
    subprocess.run(audit, check=True)


def test_the_bundled_game_is_the_one_in_the_checkout():
    bundled = ROOT / "clients" / "highcard_clients" / "cli" / "hosting" / "cardgame.txt"
    assert bundled.read_bytes() == (ROOT / "cardgame.txt").read_bytes()


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert (
            f"port {port}: address already in use"
            in highcard("serve", "--port", port, status=1).stderr
        )
