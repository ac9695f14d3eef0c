"""Release 0.2.0, in the environment of its own that the Makefile installs."""

import tarfile
from pathlib import Path
from typing import NamedTuple

from tests.support import ROOT


class Release(NamedTuple):
    folder: Path

    @property
    def python(self):
        # Isolated, so that today's code cannot reach it through the working folder or PYTHONPATH.
        return [str(self.folder / "bin" / "python"), "-I"]

    @property
    def program(self):
        return [*self.python, "-m", "highcard_clients.cli"]

    def is_installed(self):
        return (self.folder / "installed").exists()

    def text_of(self, path):
        """Return a file of the release's repository, such as a page of its manual."""
        with tarfile.open(self.folder / "source.tar.gz") as source:
            return source.extractfile(f"highcard/{path}").read().decode()


RELEASE = Release(ROOT / ".venv" / "release")
