"""How long work tells its caller how far it has got."""

from collections.abc import Callable

# It is given what is being done, how many are done, and of how many, if that is known.
Progress = Callable[[str, int, int | None], None]


def unwatched(doing: str, done: int, total: int | None) -> None:
    """The progress of a caller that does not care."""


class Stage:
    """One stage of the work, which it reports as it is counted off."""

    def __init__(self, progress: Progress, doing: str, total: int | None = None) -> None:
        self._progress = progress
        self._doing = doing
        self._total = total
        self._done = 0
        self.advance(0)

    def advance(self, more: int = 1) -> None:
        self._done += more
        self._progress(self._doing, self._done, self._total)
