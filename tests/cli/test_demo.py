import json
import os
import pty
import re
import shlex
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

from tests.support import ROOT, golden
from tests.support.programs import PROGRAM, highcard, wait_until


@contextmanager
def on_terminal(*arguments):
    """Give a function that returns all that the command has shown; then press Ctrl-C."""
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    shown = bytearray()

    def screen():
        with suppress(BlockingIOError):
            shown.extend(os.read(ours, 65536))
        return shown.decode(errors="replace")

    with subprocess.Popen(
        [*PROGRAM, *map(str, arguments)], stdout=theirs, stderr=theirs
    ) as process:
        try:
            yield screen
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), "Traceback" in screen()) == (0, False), screen()
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_the_demo_works_beside_a_server_and_so_do_the_commands_it_prints(serve, db):
    busy = serve()
    done = highcard("demo", "--pace", 0, "--db", db, "--port", busy.port)
    assert done.stdout == golden("game-682")
    assert "the replay and the stream agree" in done.stderr
    assert "/games/" in done.stderr
    replay, audit, review = [
        shlex.split(line) for line in done.stderr.splitlines() if line[:2] == "  "
    ]
    assert subprocess.run(replay, capture_output=True, check=True).stdout.decode() == done.stdout
    subprocess.run(audit, check=True)
    sentence = "The cards were worth 12 points more to North, and the play added 8."
    assert sentence in done.stderr
    assert sentence in subprocess.run(review, capture_output=True, check=True, text=True).stdout


def test_on_a_terminal_it_stays_with_a_tournament_beside_a_released_folders_games(release):
    highcard("run", ROOT / "cardgame.txt", program=release.program)
    for _ in range(2):
        with on_terminal("demo", "--pace", 0, "--port", 0) as screen:
            link = wait_until(lambda: re.search(r"(http\S+/tournaments/\w+)\s", screen()), "it")[1]
            wait_until(lambda: "Ctrl-C" in screen(), "the demo to settle")
            assert json.loads(highcard("tournament", "show", link, "--json").stdout)["round"] >= 1
            for purpose, state in (("watch", "turn"), ("join", "1 seat free")):
                table = re.search(rf"Hearts, to {purpose} +(http\S+)/games/(\w+)", screen())
                listed = highcard("watch", "--plain", "--server", table[1]).stdout
                assert f"{table[2]} Hearts, {state}" in listed
    assert len(highcard("tournament", "list", "--json").stdout.splitlines()) == 1
    highcard("audit", "--all")


def test_the_bundled_game_is_the_one_in_the_checkout():
    bundled = ROOT / "clients" / "highcard_clients" / "cli" / "demo" / "cardgame.txt"
    assert bundled.read_bytes() == (ROOT / "cardgame.txt").read_bytes()


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert (
            f"port {port}: address already in use"
            in highcard("serve", "--port", port, status=1).stderr
        )
