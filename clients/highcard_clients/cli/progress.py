"""A service's progress as a bar on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress


class ProgressBar:
    """Use it in `with`, and give it to a service. It shows only on a terminal."""

    def __init__(self, *, wanted: bool = True) -> None:
        self._wanted = wanted and bool(sys.stderr) and sys.stderr.isatty()
        self._bar: Progress | None = None
        self._stage: tuple[str, int | None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()

    def __call__(self, doing: str, done: int, total: int | None) -> None:
        if self._wanted and (doing, total) != self._stage:
            self.clear()
            self._stage, self._bar = (doing, total), _started(doing, total)
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done, so_far=f"{done:,}")

    def clear(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = self._stage = None

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Make way for results on the same terminal."""
        in_the_way = self._bar if sys.stdout and sys.stdout.isatty() else None
        if in_the_way:
            in_the_way.stop()
        yield
        if in_the_way:
            in_the_way.start()


def _started(doing: str, total: int | None) -> "Progress":
    # Rich takes long to import, and a script has no need of it.
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        doing,
        progress.BarColumn(),
        progress.MofNCompleteColumn() if total else "{task.fields[so_far]}",
        progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    bar.add_task("", total=total, so_far="")
    bar.start()
    return bar
