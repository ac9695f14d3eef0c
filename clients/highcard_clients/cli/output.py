"""Results go to standard output, and everything else to standard error."""

import errno
import os
import sys

from highcard.errors import HighcardError
from highcard.text.wording import inert


def result(text: str) -> None:
    """Write text exactly as it is, at once. If the reader has gone, stop quietly."""
    if sys.stdout is None:
        raise HighcardError("standard output is closed")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
        if not (isinstance(error, BrokenPipeError) or on_windows):
            raise
        # Python flushes standard output as it exits, which would fail once more.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(0) from None


def command_line(*words: str) -> str:
    """Spell a command so that it can be pasted into this system's shell."""
    import shlex
    import subprocess

    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def command_on(db: str | None, *words: str) -> str:
    """Spell one of our commands for a database. A URL is left out, as it may hold a password."""
    flag = ["--db", "URL" if "://" in db else db] if db else []
    return command_line("highcard", *words, *flag)


def note(message: str) -> None:
    print(inert(message), file=sys.stderr, flush=True)
