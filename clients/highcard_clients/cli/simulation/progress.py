"""The progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn


@contextmanager
def tracked(games: int) -> Iterator[Callable[[], None]]:
    """Give a function to call after each game. Off a terminal, only the last state is printed."""
    with Progress(
        "Playing",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        refresh_per_second=4,
    ) as progress:
        yield partial(progress.advance, progress.add_task("", total=games))
