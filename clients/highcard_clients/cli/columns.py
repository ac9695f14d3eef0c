"""Rows of text as aligned columns."""

from collections.abc import Sequence

from rich.cells import cell_len


def columns(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """Return the lines. `alignments` has a < or a > for each column."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(_padded, row, widths, alignments)).rstrip() for row in rows]


def _padded(cell: str, width: int, alignment: str) -> str:
    padding = " " * (width - cell_len(cell))
    return cell + padding if alignment == "<" else padding + cell
