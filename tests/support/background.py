"""A `highcard` command that runs beside a test."""

import os
import pty
import subprocess
from contextlib import ExitStack

import pytest

from tests.support.clients import eventually
from tests.support.programs import PROGRAM


class Background:
    def __init__(self, stem, command, stdin):
        self._out, self._err = stem.with_suffix(".out"), stem.with_suffix(".err")
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.process = subprocess.Popen(command, stdin=stdin, stdout=out, stderr=err)

    @property
    def stdout(self):
        return self._out.read_bytes().decode()

    @property
    def stderr(self):
        return self._err.read_bytes().decode()

    async def says(self, text):
        await eventually(lambda: text in self.stdout + self.stderr, lambda: self.stderr)

    async def exits(self, status=0):
        await eventually(lambda: self.process.poll() is not None, lambda: self.stderr)
        assert self.process.returncode == status, self.stderr
        assert "Traceback" not in self.stderr and "internal error" not in self.stderr
        return self.stdout

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def start(tmp_path):
    """Start a command. Its `type` sends it lines, through a pipe or a terminal."""
    started = []
    with ExitStack() as cleanup:

        def start(*arguments, terminal=False, program=PROGRAM):
            ours, theirs = pty.openpty() if terminal else os.pipe()[::-1]
            cleanup.callback(os.close, ours)
            command = [*program, *map(str, arguments)]
            running = Background(tmp_path / f"program-{len(started)}", command, theirs)
            os.close(theirs)
            running.type = lambda text: os.write(ours, text.encode())
            cleanup.callback(running.kill)
            started.append(running)
            return running

        yield start
