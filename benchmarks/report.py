"""The results as Markdown."""

from collections.abc import Iterable, Sequence
from statistics import median
from typing import Final

from benchmarks.run import Row, figure

_HEADINGS: Final = ("Work", "Highcard", "Beside", "Its figure", "Ratio", "Must reach", "Aim")


def markdown(rows: Iterable[Row]) -> str:
    lines = [_HEADINGS, ("---",) * len(_HEADINGS), *map(_cells, rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def is_missed(row: Row) -> bool:
    return bool(row.target and row.theirs and not row.target.reaches(_ratio(row), row.target.must))


def _cells(row: Row) -> tuple[str, ...]:
    if not row.theirs:
        return row.work, _spread(row.ours), "", "", "", "", ""
    must, aim = (row.target.must, row.target.aim) if row.target else (None, None)
    comparison = row.beside, _spread(row.theirs), f"{_ratio(row):.2f}x"
    return row.work, _spread(row.ours), *comparison, _verdict(row, must), _verdict(row, aim)


def _ratio(row: Row) -> float:
    return median(row.ours) / median(row.theirs)


def _spread(samples: Sequence[float]) -> str:
    middle, low, high = figure(median(samples)), figure(min(samples)), figure(max(samples))
    return middle if low == high else f"{middle} ({low} to {high})"


def _verdict(row: Row, bound: float | None) -> str:
    if not row.target or bound is None:
        return ""
    outcome = "met" if row.target.reaches(_ratio(row), bound) else "**missed**"
    return f"{'≤' if row.target.at_most else '≥'} {bound:g}x: {outcome}"
