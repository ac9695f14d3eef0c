"""A progress bar on standard error, which makes way for results on the same terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress


class Bar:
    def __init__(self, progress: "Progress | None") -> None:
        self._progress = progress
        self._done = 0

    def advance(self, games: int = 1) -> None:
        self._done += games
        if progress := self._progress:
            progress.update(progress.task_ids[0], completed=self._done, so_far=f"{self._done:,}")

    @contextmanager
    def aside(self) -> Iterator[None]:
        in_the_way = self._progress if sys.stdout and sys.stdout.isatty() else None
        if in_the_way:
            in_the_way.stop()
        yield
        if in_the_way:
            in_the_way.start()


@contextmanager
def progress_bar(doing: str, games: int | None, *, wanted: bool = True) -> Iterator[Bar]:
    """Show a bar if standard error is a terminal. Only then is Rich imported, which takes long."""
    if not (wanted and sys.stderr and sys.stderr.isatty()):
        yield Bar(None)
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TimeElapsedColumn,
        TimeRemainingColumn,
    )

    with Progress(
        doing,
        BarColumn(),
        MofNCompleteColumn() if games else "{task.fields[so_far]}",
        TimeRemainingColumn() if games else TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as progress:
        progress.add_task("", total=games, so_far="")
        yield Bar(progress)
