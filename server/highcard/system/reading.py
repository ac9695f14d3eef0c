"""Reading a file that a user names, within a limit on its size."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Final

from highcard.errors import BadInput

STANDARD_INPUT: Final = "-"


class NoSuchFile(BadInput):
    """The path names nothing."""


def shown_name(name: str | Path) -> str:
    return "standard input" if name == STANDARD_INPUT else str(name)


@contextmanager
def opened(name: str | Path) -> Iterator[BinaryIO]:
    """Open a file, or standard input for the string `-`. A failure to read it is BadInput."""
    try:
        if name == STANDARD_INPUT:
            yield sys.stdin.buffer if sys.stdin else io.BytesIO()
        else:
            with Path(name).open("rb") as file:
                yield file
    except OSError as error:
        kind = NoSuchFile if isinstance(error, FileNotFoundError) else BadInput
        raise kind(f"cannot read {shown_name(name)}: {error.strerror or error}") from None


def read_limited(name: str | Path, max_bytes: int, flag: str | None = None) -> bytes:
    """Return a file's bytes, or raise BadInput. `flag` is the option that raises the limit."""
    with opened(name) as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise BadInput(f"{shown_name(name)} is {over_the_limit(max_bytes, flag)}")
    return data


def over_the_limit(max_bytes: int, flag: str | None) -> str:
    size, unit = next(unit for unit in _UNITS if max_bytes % unit[0] == 0)
    return f"larger than the limit of {max_bytes // size} {unit}" + (f" ({flag})" if flag else "")


_UNITS: Final = ((2**20, "MiB"), (2**10, "KiB"), (1, "bytes"))
