"""The `highcard` program in the test's own process, which is many times quicker to start."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest.mock import patch

from highcard_clients.cli.main import main


def highcard(*arguments, stdin=b"", status=0):
    """Run a command to its end, and check its exit status."""
    out, err = io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", ["highcard", *map(str, arguments)]),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    done = SimpleNamespace(stdout=out.getvalue(), stderr=err.getvalue())
    assert code == status, done
    assert "internal error" not in done.stderr
    return done
