"""A throwaway PostgreSQL cluster on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

from tests.support.template import own_origin

PASSWORD = "sesame-4711"


def programs_folder():
    """Return where initdb is, or None. Debian keeps it off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = debian[-1] if debian else shutil.which("initdb")
    return Path(found).resolve().parent if found else None


class Postgres:
    def __init__(self, *, fsync=True):
        self.fsync = fsync
        self.programs = programs_folder()
        self.folder = Path(tempfile.mkdtemp(prefix="highcard-postgres-"))
        self.numbers = count(1)
        self.databases = []
        self.template = None
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def __enter__(self):
        password = self.folder / "password"
        password.write_text(PASSWORD)
        password.chmod(0o644)
        self._run(
            *("initdb", "--pgdata=data", "--username=highcard", f"--pwfile={password}"),
            *("--auth=password", "--encoding=UTF8", "--no-locale", "--no-sync"),
        )
        self.start()
        return self

    def __exit__(self, *_):
        try:
            self.stop()
        finally:
            shutil.rmtree(self.folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync={self.fsync}"
        self._run("pg_ctl", "start", "--pgdata=data", "--log=log", "--wait", "-o", options)

    def stop(self):
        """Stop as a crash would."""
        self._run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate", "--wait")

    @property
    def pid(self):
        return int((self.folder / "data" / "postmaster.pid").read_text().split()[0])

    def make_template(self):
        """Return the URL of the database of which new ones are copies from now on."""
        self.template = "migrated"
        self._run("psql", self.url("postgres"), "--command", f"CREATE DATABASE {self.template}")
        return self.url(self.template)

    def new_database(self, *, empty=False):
        """Return the URL of a database with no games. An `empty` one has no tables either."""
        name = f"games{next(self.numbers)}"
        commands = [f"CREATE DATABASE {name}"]
        if self.template and not empty:
            commands = [
                f"{commands[0]} TEMPLATE {self.template}",
                rf"\connect {name}",
                own_origin(),
            ]
        self._run("psql", self.url("postgres"), *(f"--command={one}" for one in commands))
        self.databases.append(name)
        return self.url(name)

    def drop_databases(self):
        while self.databases:
            drop = f"DROP DATABASE {self.databases.pop()} WITH (FORCE)"
            self._run("psql", self.url("postgres"), "--command", drop)

    def cut_connections(self):
        ours = "FROM pg_stat_activity WHERE application_name = 'highcard'"
        cut = f"SELECT pg_terminate_backend(pid, 1000) {ours}"
        self._run("psql", self.url("postgres"), "--command", cut)

    def url(self, name):
        return f"postgresql://highcard:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self.programs / program, *arguments],
            cwd=self.folder,
            user=self.user,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
