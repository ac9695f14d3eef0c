import json
import os
import shlex
import signal
import subprocess
import sys

import psutil
import pytest

from tests.support import programs
from tests.support.in_process import highcard

# By name: the body of `pick` from turn 3 on, which starts on line 5, and what is said of it.
BAD = {
    "raises": ("return 1 // 0", "raised ZeroDivisionError", 5),
    "exits": ("sys.exit(4)", "exited with SystemExit(4) in turn 3", 5),
    "vanishes": ("os._exit(7)", "exited with status 7 in turn 3", 2),
    "crashes": ("ctypes.string_at(0)", "was killed by signal 11", 5),
    "hangs": ("time.sleep(999)", "gave no answer within 2 s in turn 3", 5),
    "eats": ("return len(bytes(2**31))", "ran out of memory in turn 3", 5),
    "asks": ("return int(input())", "raised EOFError", 5),
    "babbles": ("return 'left'", "returned 'left', which is not slot 0, 1 or 2, in turn 3", 2),
    "misses": ("return 0", "picked the empty slot 0 in turn 25", 2),
}
TEMPLATE = """import ctypes, os, sys, time
def pick(view):
    if view.turn < 3:
        return 0
    {}
"""
MOODY = """
    import random, sys
    calls = random.randrange(9)
    def pick(view):
        global calls
        calls += 1
        print("thinking" * 2000)
        print("\\udc80")
        print("aloud" * 2000, file=sys.stderr)
        return random.choice(view.playable[calls % len(view.playable) :])[0]
"""


def arena(*arguments, **options):
    return json.loads(highcard("arena", "--json", "--seed", 1, *arguments, **options).stdout)


def test_bad_entrants_are_named_dropped_and_change_nothing_for_the_rest(write, tmp_path):
    write("moody.py", MOODY)
    for name, (body, _, _) in BAD.items():
        write(f"bad/{name}.py", TEMPLATE.format(body))
    write("bad/unparsed.py", "def pick(view:\n")
    write("bad/unloaded.py", "import math\nimport no_such_module\ndef pick(view): return 0")
    commands = {
        "absent": ("./no-such-program", "cannot run ./no-such-program"),
        "chatty": ("yes 0", "which is not slot 0, 1 or 2, in turn 1"),
        "endless": ("cat /dev/zero", "which is not slot 0, 1 or 2, in turn 1"),
        "quits": ("sh -c 'echo no luck at bot.c:12 >&2; exit 3'", "status 3 in turn 1"),
    }
    flags = ("--deals", 3, "--move-time", 2, "--memory", 200)
    sound = ("moody=moody.py:pick", "random", "lowest")
    alone = arena(*sound, *flags, "--no-store", "--jobs", 1)
    others = [f"{name}=cmd:{command}" for name, (command, _) in commands.items()]
    mixed = arena(sound[0], "bad", sound[1], *others, sound[2], *flags, "--jobs", 3)

    assert mixed["standings"][:3] == alone["standings"]
    assert [pair for pair in mixed["pairs"] if pair["deals"]] == alone["pairs"]
    dropped = {standing["name"]: standing for standing in mixed["standings"][3:]}
    assert dropped.keys() == {*BAD, *commands, "unparsed", "unloaded"}
    assert all(one["dropped"] and one["forfeits"] and not one["points"] for one in dropped.values())
    said = {name: standing["failure"]["message"] for name, standing in dropped.items()}
    for name, (_, fault, line) in BAD.items():
        assert fault in said[name]
        assert said[name].endswith(f"({tmp_path}/bad/{name}.py, line {line})")
    for name, (_, fault) in commands.items():
        assert fault in said[name]
    assert "bot.c:12" in said["quits"]
    assert "SyntaxError" in said["unparsed"] and "unparsed.py, line 1" in said["unparsed"]
    assert "no_such_module" in said["unloaded"] and "unloaded.py, line 2" in said["unloaded"]

    highcard("audit", mixed["tournament"])
    exported = highcard("export", mixed["tournament"]).stdout
    assert "raises.py, line 5" in exported
    assert str(tmp_path) not in exported


def test_a_rare_failure_forfeits_one_game_which_its_command_replays(write):
    source = """
        def pick(view):
            if view.turn == 9 and view.luck < 0.05:
                print("my last words")
                raise ValueError("unlucky")
            return view.playable[0][0]
    """
    write("my bots/rare.py", source)
    report = arena("highest", "my bots/rare.py:pick", "--deals", 20, "--no-store")
    rare = next(standing for standing in report["standings"] if standing["name"] == "pick")
    assert (rare["dropped"], rare["games"]) == (None, 40)
    assert 0 < rare["forfeits"] == 20 - report["pairs"][0]["deals"]
    again = subprocess.run(
        [*programs.PROGRAM, *shlex.split(rare["failure"]["replay"])[1:]],
        capture_output=True,
        text=True,
    )
    assert again.returncode == 1
    assert f"failed in turn 9\npick {rare['failure']['message']}" in again.stdout
    assert "my last words" in again.stderr and "Traceback" in again.stderr


def test_one_that_always_fails_in_one_seat_is_dropped_too(write):
    write("half.py", "def pick(view): return view.playable[0][0] // view.seat")
    report = highcard("arena", "half.py", "lowest", "--no-store").stdout
    assert "half was dropped, and its games do not count: it forfeited 5 of its first 9" in report
    assert "Too few entrants are left" in report


STALLS = """
    import os, subprocess, time
    games = 0
    def pick(view):
        global games
        games += view.turn == 1
        if games == 4:
            detached = subprocess.Popen(["sleep", "999"], start_new_session=True)
            os.chdir(os.environ["TMPDIR"])
            with open("pids.new", "w") as pids:
                print(os.getpid(), detached.pid, file=pids)
            os.rename("pids.new", "pids")
            time.sleep(999)
        return view.playable[0][0]
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands us a detached process")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_command_and_ctrl_c_reports_whole_deals(ending, write, tmp_path):
    write("stalls.py", STALLS)
    command = [*programs.PROGRAM, "arena", "stalls.py", "highest", "--json", "--jobs", "1"]
    command += ["--move-time", "900", *["--no-store"] * (ending == signal.SIGKILL)]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, text=True, start_new_session=True, env=env, **pipes) as process:
        (pids,) = programs.wait_until(lambda: [*tmp_path.glob("*/*/pids")], "it to stall", 120)
        own = [psutil.Process(int(pid)) for pid in pids.read_text().split()]
        family = psutil.Process(process.pid).children(recursive=True)
        assert set(own) < set(family)
        if ending == signal.SIGKILL:
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait(timeout=60) == 130
            assert not any(one.is_running() for one in own)
        out, err = process.communicate(timeout=60)

    def is_alive(one):
        try:
            return one.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    programs.wait_until(lambda: not any(map(is_alive, family)), "the processes to end")
    assert not pids.parent.exists()
    if ending == signal.SIGINT:
        # A batch of two deals, and three of the next.
        report = json.loads(out)
        assert report["deals"] == report["pairs"][0]["deals"] == 5
        assert err.endswith("interrupted: every pair had played 5 of 100 deals\n")
        highcard("audit", report["tournament"])
