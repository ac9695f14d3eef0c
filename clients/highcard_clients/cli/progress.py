"""A progress bar on standard error, which makes way for results on the same terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn


class Bar:
    def __init__(self, progress: Progress, total: int | None) -> None:
        self._progress = progress
        self._task = progress.add_task("", total=total)
        self._shares_screen = not progress.disable and sys.stdout.isatty()

    def advance(self, games: int = 1) -> None:
        self._progress.advance(self._task, games)

    @contextmanager
    def aside(self) -> Iterator[None]:
        if self._shares_screen:
            self._progress.stop()
        yield
        if self._shares_screen:
            self._progress.start()


@contextmanager
def progress_bar(doing: str, games: int | None) -> Iterator[Bar]:
    console = Console(stderr=True)
    with Progress(
        doing,
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=console,
        disable=not console.is_terminal,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as progress:
        yield Bar(progress, games)
