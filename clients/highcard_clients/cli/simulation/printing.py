"""Keeping what a strategy prints out of the results."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Final

_STDOUT: Final = 1
_STDERR: Final = 2


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Send there what Python code prints meanwhile, and all that others ever write to descriptor 1.

    A child process, a library in C and an exit handler may all write after the results are out,
    so those take another descriptor from here on.
    """
    is_real = sys.stdout and sys.stderr and sys.stdout is sys.__stdout__
    if is_real:
        sys.stdout = os.fdopen(
            os.dup(_STDOUT), "w", encoding="utf-8", errors="backslashreplace", newline="\n"
        )
        os.dup2(_STDERR, _STDOUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        if is_real:
            # The last to be registered runs first.
            atexit.register(_close_results)


def _close_results() -> None:
    results, sys.stdout = sys.stdout, sys.stderr
    results.close()
