"""CSV that a spreadsheet opens as it was meant: UTF-8, with no cell taken for a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Final

from highcard.text.wording import one_line

Cell = str | int | float | None

# Without it, Excel reads a file in the system's code page.
BYTE_ORDER_MARK: Final = "\ufeff"

# An apostrophe is on the list too, so that dropping one from a cell's start always undoes this.
_ACTIVE_STARTS: Final = tuple("=+-@'\uff1d\uff0b\uff0d\uff20")


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    """Return lines of CSV. A file starts with BYTE_ORDER_MARK and a row of headings."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def _as_text(cell: str) -> str:
    cell = one_line(cell)
    return f"'{cell}" if cell.lstrip().startswith(_ACTIVE_STARTS) else cell
