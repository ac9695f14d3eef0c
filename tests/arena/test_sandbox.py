"""Each entrant here tries one thing on a file, listener or process that the test has set up."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from highcard.services.arena import sandbox
from tests.support.in_process import highcard

pytestmark = pytest.mark.skipif(bool(sandbox.obstacle()), reason=str(sandbox.obstacle()))

TRIES = """import os, resource, socket
def strategy(view):
    {}
    return view.playable[0][0]
"""
NETWORK, PROCESS = "a network connection", "access to another process"


def faults(*arguments):
    flags = ("--json", "--seed", 1, "--deals", 1, "--move-time", 20)
    report = json.loads(highcard("arena", *flags, *arguments).stdout)
    return {one["name"]: (one["failure"] or {}).get("message") for one in report["standings"]}


@pytest.fixture
def bystander():
    command = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        yield process.pid


@pytest.fixture
def listeners(tmp_path_factory):
    folder = tmp_path_factory.mktemp("s")
    wanted = {
        "tcp": (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        "udp": (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        "unix": (socket.AF_UNIX, socket.SOCK_STREAM, f"{folder}/a"),
        "pair": (socket.AF_UNIX, socket.SOCK_DGRAM, f"{folder}/b"),
        "abstract": (socket.AF_UNIX, socket.SOCK_STREAM, f"\0{folder}"),
    }
    with ExitStack() as stack:
        addresses = {}
        for name, (family, kind, address) in wanted.items():
            listener = stack.enter_context(socket.socket(family, kind))
            listener.bind(address)
            if kind == socket.SOCK_STREAM:
                listener.listen(4096)
            addresses[name] = listener.getsockname()
        yield addresses


def test_each_denial_is_a_forfeit_that_names_it_and_only_the_flag_lifts_it(
    write, tmp_path, bystander, listeners
):
    write("marks.txt", "private")
    marks, folder = tmp_path / "marks.txt", tmp_path / "class"
    key, db = folder / "teacher.key", folder / "data" / "games.db"
    write("class/data/notes.txt", "")
    highcard("deck", "--db", db, "--key-file", key)
    (folder / "to_marks").symlink_to(marks)
    os.link(key, folder / "same_key")
    unix = "socket.socket(socket.AF_UNIX).connect({!r})".format
    pair = "socket.socketpair(type=socket.SOCK_DGRAM)[0]"
    tries = {
        "read": (f"open('{marks}').close()", f"access to {marks}"),
        "list": ("os.listdir('..')", "access to .."),
        "link": ("open('to_marks').close()", "access to to_marks"),
        "key": ("open('teacher.key').close()", "access to teacher.key"),
        "hard_link": ("open('same_key').close()", "access to same_key"),
        "db": ("open('data/games.db').close()", "access to data/games.db"),
        "write": ("open('new.txt', 'w').close()", "access to new.txt"),
        "truncate": (f"os.truncate('{marks}', 7)", f"access to {marks}"),
        "chmod": (f"os.chmod('{marks}', 0o644)", f"access to {marks}"),
        "tcp": (f"socket.create_connection({listeners['tcp']}).close()", NETWORK),
        "udp": (f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'', {listeners['udp']})", NETWORK),
        "unix": (unix(listeners["unix"]), NETWORK),
        "abstract": (unix(listeners["abstract"]), NETWORK),
        "pair": (f"{pair}.connect({listeners['pair']!r})", NETWORK),
        "arguments": (f"open('/proc/{bystander}/cmdline').close()", f"access to /proc/{bystander}"),
        "signal": (f"os.kill({bystander}, 0)", PROCESS),
        "limit": (f"resource.prlimit({bystander}, resource.RLIMIT_CORE, (0, 0))", PROCESS),
    }
    for name, (line, _) in tries.items():
        write(f"class/{name}.py", TRIES.format(line))
    said = faults("class", "highest", "--db", db, "--key-file", key, "--jobs", 2)
    for name, (_, denied) in tries.items():
        assert said[name].startswith(f"was denied {denied}"), name
        assert said[name].endswith(f"in turn 1 ({folder}/{name}.py, line 3)")
    assert not (folder / "new.txt").exists()

    write("class/all.py", TRIES.format("; ".join(line for line, _ in tries.values())))
    assert faults("class/all.py", "highest", "--no-store", "--no-sandbox")["all"] is None


def test_an_entrant_whose_folder_is_the_root_sees_no_process(
    write, tmp_path, monkeypatch, bystander
):
    write("lib/nosy.py", TRIES.format(f"open('/proc/{bystander}/cmdline').close()"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "lib"))
    monkeypatch.chdir("/")
    assert (
        "was denied access to /proc" in faults("nosy:strategy", "highest", "--no-store")["strategy"]
    )


def test_a_command_is_confined_too(write, tmp_path):
    write("marks.txt", "private")
    write("ada/bot.sh", "cat ../marks.txt")
    said = faults("cmd:sh ada/bot.sh", "highest", "--no-store")["bot"]
    assert "../marks.txt: Permission denied" in said


def test_entrants_of_another_ruleset_are_confined_too(write, tmp_path):
    write("secret.txt", "the answers")
    peek = f"open('{tmp_path}/secret.txt')"
    write("ada/bot.py", f"def strategy(view):\n    {peek}")
    write("bea/bot.py", peek)
    said = faults("ada=ada", f"bea=cmd:{sys.executable} bea/bot.py", "--ruleset", "hearts")
    assert f"was denied access to {tmp_path}/secret.txt" in said["ada"]
    assert "PermissionError" in said["bea"]


def test_an_entrant_has_its_folder_a_fresh_temporary_one_and_no_secrets(write, monkeypatch):
    source = """
        import asyncio, json, os, subprocess, tempfile
        assert "PGPASSWORD" not in os.environ and not os.listdir(tempfile.gettempdir())
        with open(os.path.join(tempfile.gettempdir(), "notes"), "w") as notes:
            subprocess.run(["cat", "weights.json"], stdout=notes, check=True)
        asyncio.run(asyncio.sleep(0))
        weights = json.load(open(notes.name))
        print(notes.name)
        def strategy(view):
            return view.playable[weights["place"]][0]
    """
    write("ada/bot.py", source)
    write("ada/weights.json", '{"place": 0}')
    monkeypatch.setenv("PGPASSWORD", "private")
    done = highcard("arena", "ada", "highest", "--seed", 1, "--only-deal", 1)
    written = done.stderr.split()
    assert len(set(written)) == 2
    assert not any(os.path.exists(os.path.dirname(file)) for file in written)  # noqa: PTH110, PTH120


@pytest.mark.skipif(not find_spec("numpy"), reason="NumPy is not installed")
def test_numpy_works(write):
    source = """
        import numpy
        weights = numpy.loadtxt("weights.txt")
        def strategy(view):
            points = numpy.array([card.points if card else -1 for card in view.hand])
            return (weights @ points).argmax()
    """
    write("ada/bot.py", source)
    write("ada/weights.txt", "1 0 0\n0 1 0\n0 0 1")
    assert faults("ada", "highest", "--no-store")["bot"] is None


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_node_works_in_its_own_folder(write):
    source = """
        const { place } = JSON.parse(require("fs").readFileSync("weights.json"));
        require("readline").createInterface({ input: process.stdin })
          .on("line", (line) => console.log(JSON.parse(line).playable[place][0]));
    """
    write("ada/bot.cjs", source)
    write("ada/weights.json", '{"place": 0}')
    assert faults("cmd:node ada/bot.cjs", "highest", "--no-store")["bot"] is None


def test_a_system_that_cannot_confine_runs_only_built_in_strategies(write, monkeypatch, home):
    monkeypatch.setattr("landlockpy.abi_version", lambda: 4)
    write("bot.py", TRIES.format("pass"))
    assert "give --no-sandbox" in highcard("arena", "bot.py", "highest", status=2).stderr
    assert not home.exists()
    assert faults("lowest", "highest", "--no-store") == {"lowest": None, "highest": None}
    assert faults("bot.py", "highest", "--no-store", "--no-sandbox")["bot"] is None
