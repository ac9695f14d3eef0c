import asyncio
import errno
import io
import json
import sys

import pytest

from highcard.system.shell import command_line
from highcard_clients.cli import output
from highcard_clients.cli.output import result
from tests.support.in_process import highcard


@pytest.mark.parametrize(
    ("platform", "spelled"),
    [("linux", r"replay --db 'C:\My Games\a.db'"), ("win32", r'replay --db "C:\My Games\a.db"')],
)
def test_a_command_is_quoted_for_the_systems_own_shell(monkeypatch, platform, spelled):
    monkeypatch.setattr(sys, "platform", platform)
    assert command_line("replay", "--db", r"C:\My Games\a.db") == spelled


@pytest.mark.parametrize(
    ("platform", "number", "outcome"),
    [
        ("linux", errno.EPIPE, SystemExit),
        ("win32", errno.EINVAL, SystemExit),
        ("linux", errno.EINVAL, OSError),
        ("win32", errno.ENOSPC, OSError),
    ],
)
def test_only_a_reader_that_has_gone_is_passed_over(
    monkeypatch, tmp_path, platform, number, outcome
):
    class Failing(io.TextIOWrapper):
        def write(self, text):
            raise OSError(number, "it failed")

    with Failing((tmp_path / "out").open("wb")) as stdout, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stdout)
        patch.setattr(output, "_IS_WINDOWS", platform == "win32")
        with pytest.raises(outcome):
            result("text")


async def test_on_windows_a_profile_is_ascii_as_other_json_is(client, url, monkeypatch):
    await client.claim("Zoë")
    monkeypatch.setattr(output, "_IS_WINDOWS", True)
    done = await asyncio.to_thread(highcard, "players", "Zoë", "--json", "--server", url)
    assert done.stdout.isascii() and json.loads(done.stdout)["name"] == "Zoë"
