"""What the contests with boardgame.io share: the servers, and the measuring window."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Final

from benchmarks.load.crowd import Crowd
from benchmarks.run import RELEASE, Run, note
from benchmarks.servers import Server, boardgame_server, cpu_seconds, highcard_server

BOARDGAME: Final = "boardgame.io"


@contextmanager
def contestants(run: Run) -> Iterator[list[tuple[str, Server]]]:
    """They last for all the rounds, so that Node's compiler stays warm."""
    with ExitStack() as stack:
        sides = [
            (side, stack.enter_context(highcard_server(run.folder, side=side)))
            for side in run.sides(RELEASE)
        ]
        note(f"  highcard serve is process {sides[0][1].pid}")
        if not run.only_ours:
            sides.append((BOARDGAME, stack.enter_context(boardgame_server())))
        yield sides


def cpu_of_play(
    server: Server, tables: int, spectators_each: int, play: Callable[[Crowd], None]
) -> float:
    """Return the server's CPU seconds from the first play to the last delivery."""
    with Crowd(server.host, tables, spectators_each) as crowd:
        before = cpu_seconds(server.pid)
        play(crowd)
        return cpu_seconds(server.pid) - before
