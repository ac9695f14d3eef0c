"""JSON for standard output. An escape changes no value, so an archive still verifies."""

import json
import re
import sys
from collections.abc import Iterable
from typing import Final

from highcard_clients.cli.output import result

# What JSON may leave unescaped, but a terminal or a reader of lines would act on.
_ACTIVE: Final = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_NOT_ASCII: Final = re.compile("[^\x00-\x7e]")


def print_json_lines(lines: Iterable[bytes], *, exactly: bool = False) -> None:
    """Print lines that cannot steer a terminal, or else `exactly` as they are."""
    text = "".join(f"{line.decode()}\n" for line in lines)
    if sys.platform == "win32":
        # PowerShell's > reads a program's output in the console's code page, which spoils UTF-8.
        text = _NOT_ASCII.sub(_escaped, text)
    elif not exactly:
        text = _ACTIVE.sub(_escaped, text)
    result(text)


def _escaped(character: re.Match[str]) -> str:
    return json.dumps(character[0])[1:-1]
