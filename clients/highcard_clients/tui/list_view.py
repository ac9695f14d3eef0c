"""A list that changes under the user's cursor."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from rich.text import Text
from textual.widgets import DataTable

from highcard_clients.tui.drawing import fit

_SCROLL_BAR: Final = 2


class Listing(NamedTuple):
    # Each column's heading and width. The one of width 0 takes the room that is left.
    columns: Sequence[tuple[str, int]]
    # By id.
    rows: dict[str, list[Text]]


class ListView(DataTable[Text]):
    def __init__(self, *, fitted: bool = False) -> None:
        super().__init__(cursor_type="row", cursor_foreground_priority="css")
        self._is_fitted = fitted
        self._ids: list[str] = []

    @property
    def selected(self) -> str | None:
        return self._ids[self.cursor_row] if self._ids else None

    def show(self, listing: Listing, width: int, preferred: str | None = None) -> None:
        """Replace the rows, and keep the cursor on its row as others come and go."""
        selected, scrolled = self.selected, self.scroll_y
        spare = max(10, width - sum(size + 2 for _, size in listing.columns) - _SCROLL_BAR)
        widths = [size or spare for _, size in listing.columns]
        self.clear(columns=True)
        for (heading, _), size in zip(listing.columns, widths, strict=True):
            self.add_column(heading, width=size)
        for cells in listing.rows.values():
            self.add_row(*map(fit, cells, widths))
        self._ids = list(listing.rows)
        if self._is_fitted:
            # An automatic height would collapse, and flicker, each time that the rows are cleared.
            self.styles.height = len(self._ids) + 1
        self.scroll_y = scrolled
        rows = (self._ids.index(one) for one in (selected, preferred) if one in self._ids)
        self.move_cursor(row=next(rows, 0))
