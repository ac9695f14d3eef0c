"""Players and spectators, whichever server they visit."""

import select
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Final, NamedTuple, Self

from benchmarks.errors import require
from benchmarks.load.link import PATIENCE_SECONDS, Link

TURNS: Final = 26
PLAYS: Final = 2 * TURNS
# Longer than Highcard waits to announce who has come to a table.
_QUIET_SECONDS: Final = 0.6


class Visitor(ABC):
    def __init__(self, link: Link, seat: int | None) -> None:
        self.link = link
        self.seat = seat
        # When each turn's result arrived, and when each of its own plays left.
        self.turn_times: list[float] = []
        self.play_times: list[float] = []

    @property
    def may_play(self) -> bool:
        return self.seat is not None and len(self.play_times) == len(self.turn_times) < TURNS

    @property
    @abstractmethod
    def is_done(self) -> bool:
        """Whether all that the server owes it for a whole game has arrived."""

    @abstractmethod
    def hear(self, message: bytes) -> None:
        """Take in a message. Raise Invalid for an error or a gap."""

    @abstractmethod
    def next_play(self) -> bytes:
        """Return the message that plays the first card in the hand."""

    def play(self) -> None:
        message = self.next_play()
        self.play_times.append(time.time())
        self.link.send(message)

    def read(self) -> None:
        for message in self.link.receive():
            self.hear(message)


class Table(NamedTuple):
    players: list[Visitor]
    spectators: list[Visitor]


# Given a number of spectators, opens a table whose first turn is ready to be played.
Host = Callable[[int], Table]


class Crowd:
    """Tables that are seated and quiet, so that a measuring window holds only the play."""

    def __init__(self, host: Host, tables: int, spectators_each: int = 0) -> None:
        self.tables: list[Table] = []
        self.visitors: dict[int, Visitor] = {}
        self._poller = select.epoll()
        for _ in range(tables):
            self.tables.append(table := host(spectators_each))
            for visitor in table.players + table.spectators:
                self.visitors[visitor.link.socket.fileno()] = visitor
                self._poller.register(visitor.link.socket, select.EPOLLIN)
            self.read(0)
        settled_by = time.monotonic() + 3
        while self.read(_QUIET_SECONDS) and time.monotonic() < settled_by:
            pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._poller.close()
        for visitor in self.visitors.values():
            visitor.link.socket.close()

    def read(self, seconds: float) -> list[Visitor]:
        """Return those who got something, after waiting at most so long for the first."""
        ready = [self.visitors[number] for number, _ in self._poller.poll(seconds)]
        for visitor in ready:
            visitor.read()
        return ready

    def read_before(self, deadline: float) -> list[Visitor]:
        require(time.monotonic() < deadline, "a server did not finish its games in time")
        return self.read(PATIENCE_SECONDS)
