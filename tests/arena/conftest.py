from textwrap import dedent

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in the working folder, which is the test's own."""
    monkeypatch.chdir(tmp_path)

    def write(name, source):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(dedent(source).lstrip("\n"))

    return write
