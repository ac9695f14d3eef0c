"""The real `highcard` program, in processes of its own."""

import re
import signal
import subprocess
import sys
import time
import urllib.request

PROGRAM = [sys.executable, "-m", "highcard_clients.cli"]


def highcard(*arguments, program=PROGRAM, stdin="", status=0, timeout=120, **options):
    """Run a command to its end, and check its exit status. Output is decoded untranslated."""
    done = subprocess.run(
        [*program, *map(str, arguments)],
        input=stdin.encode(),
        capture_output=True,
        timeout=timeout,
        **options,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    assert "internal error" not in done.stderr
    return done


def wait_until(condition, what, seconds=30):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return outcome


class ServerProcess:
    """`highcard serve` on a free loopback port, which it keeps when it is started again."""

    def __init__(self, db, log_path, *flags, program=PROGRAM, **popen_options):
        self.db, self.log_path, self.flags = db, log_path, flags
        self.program, self.popen_options = program, popen_options
        self.port = 0
        self.process = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self.log_path.read_text()

    def launch(self):
        command = [*self.program, "serve", "--db", self.db, "--port", self.port, *self.flags]
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **self.popen_options,
            )

    def wait_until_listening(self):
        def port():
            assert self.process.poll() is None, self.log
            return re.search(r"http://127\.0\.0\.1:(\d+)", self.log)

        self.port = int(wait_until(port, "the server to listen")[1])

    def start(self):
        self.launch()
        self.wait_until_listening()
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def terminate(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(timeout=30)

    def get(self, path):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.url + path, timeout=30) as response:
            return response.read().decode()
