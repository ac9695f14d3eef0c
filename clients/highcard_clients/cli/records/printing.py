"""JSON for standard output."""

import re
from collections.abc import Iterable
from typing import Final

from highcard_clients.cli.output import result

# What JSON may leave unescaped, but a terminal or a reader of lines would act on.
_ACTIVE: Final = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def print_json_lines(lines: Iterable[bytes]) -> None:
    text = "".join(f"{line.decode()}\n" for line in lines)
    result(_ACTIVE.sub(lambda active: f"\\u{ord(active[0]):04x}", text))
