"""Results go to standard output, and everything else to standard error."""

import errno
import json
import os
import re
import sys
from collections.abc import Iterable
from typing import Final

from highcard.errors import HighcardError
from highcard.system.shell import command_line
from highcard.text.wording import inert

_IS_WINDOWS: Final = sys.platform == "win32"
# What JSON may leave unescaped, but a terminal or a reader of lines would act on.
_ACTIVE: Final = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_NOT_ASCII: Final = re.compile("[^\x00-\x7e]")


def result(text: str) -> None:
    """Write text exactly as it is, at once. If the reader has gone, stop quietly."""
    if sys.stdout is None:
        raise HighcardError("standard output is closed")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        on_windows = _IS_WINDOWS and error.errno == errno.EINVAL
        if not (isinstance(error, BrokenPipeError) or on_windows):
            raise
        # Python flushes standard output as it exits, which would fail once more.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(0) from None


def print_json_lines(lines: Iterable[bytes], *, exactly: bool = False) -> None:
    """Print lines that cannot steer a terminal, or else `exactly` as they are.

    An escape changes no value, so an archive still verifies.
    """
    text = "".join(f"{line.decode()}\n" for line in lines)
    if _IS_WINDOWS:
        # PowerShell's > reads a program's output in the console's code page, which spoils UTF-8.
        text = _NOT_ASCII.sub(_escaped, text)
    elif not exactly:
        text = _ACTIVE.sub(_escaped, text)
    result(text)


def _escaped(character: re.Match[str]) -> str:
    return json.dumps(character[0])[1:-1]


def command_on(db: str | None, *words: str) -> str:
    """Spell one of our commands for a database. A URL is left out, as it may hold a password."""
    flag = ["--db", "URL" if "://" in db else db] if db else []
    return command_line("highcard", *words, *flag)


def show_qr(link: str) -> None:
    """Draw a link for a phone's camera, if someone is looking."""
    if sys.stderr.isatty():
        from rich.console import Console

        from highcard_clients.qr import qr_code

        Console(stderr=True).print(*qr_code(link), sep="\n")


def note(message: str) -> None:
    print(inert(message), file=sys.stderr, flush=True)
