"""Results go to standard output, and everything else to standard error."""

import os
import sys

from highcard.errors import HighcardError
from highcard.record.wording import inert


def result(text: str) -> None:
    """Write text exactly as it is, at once. If the reader has gone, stop quietly."""
    if sys.stdout is None:
        raise HighcardError("standard output is closed")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output as it exits, which would fail once more.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(0) from None


def note(message: str) -> None:
    print(inert(message), file=sys.stderr, flush=True)
