"""The real program, in a terminal that is closed under it."""

import asyncio
import os
import pty
import signal
import subprocess

import pytest

from tests.support.clients import eventually
from tests.support.programs import PROGRAM


@pytest.mark.parametrize("ending", ["the terminal closes", "SIGTERM"])
async def test_the_app_ends_and_frees_a_waiting_seat(url, client, ending):
    game = await client.create()
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    # With no controlling terminal it gets no SIGHUP, just as when that is ignored.
    app = subprocess.Popen(
        [*PROGRAM, "play", game, "--server", url],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(theirs)
    shown = bytearray()
    loop = asyncio.get_running_loop()
    with os.fdopen(ours, "rb", buffering=0) as terminal:
        try:
            loop.add_reader(ours, lambda: shown.extend(_read(terminal)))
            await eventually(lambda: b"Waiting for 1 more" in shown, lambda: shown[-500:])
            if ending == "SIGTERM":
                app.send_signal(signal.SIGTERM)
            else:
                loop.remove_reader(ours)
                terminal.close()
            await eventually(lambda: app.poll() is not None)
        finally:
            loop.remove_reader(ours)
            app.kill()
            app.wait()
    assert app.returncode == 0
    assert (await client.get(game)).players == []


def _read(terminal):
    try:
        return terminal.read(65536) or b""
    except OSError:
        return b""
