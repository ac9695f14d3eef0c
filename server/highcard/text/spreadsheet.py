"""CSV that a spreadsheet opens as it was meant: UTF-8, with no cell taken for a formula."""

import re
from collections.abc import Iterable, Sequence
from typing import Final

from highcard.text.wording import one_line

Cell = str | int | float | None

# Without it, Excel reads a file in the system's code page.
BYTE_ORDER_MARK: Final = "\ufeff"

# Where the separator is a semicolon, a cell starts after each one, whatever the quotes say.
# An apostrophe counts as active too, so that dropping one at each of these places undoes this.
_ACTIVE_START: Final = re.compile("(?:^|(?<=;))(?=[\\s\"]*[-=+@'\uff1d\uff0b\uff0d\uff20])")


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    """Return lines of CSV. A file starts with BYTE_ORDER_MARK and a row of headings."""
    # The csv module can quote all text only if it quotes None too, which databases then misread.
    return "".join(",".join(map(_cell, row)) + "\n" for row in rows)


def _cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    text = _ACTIVE_START.sub("'", one_line(cell)).replace('"', '""')
    return f'"{text}"'
