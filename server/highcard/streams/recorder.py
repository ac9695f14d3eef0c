"""The one way through: command, decide, chain, evolve."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any, Generic, Self

from highcard.streams.chain import GENESIS, Entry, canonical
from highcard.streams.log import Log
from highcard.streams.signing import Signer
from highcard.streams.stream import Event, StreamT

# Given a state, a command and the time, it returns the next events or raises a Refusal.
Decide = Callable[[StreamT, Any, str], Sequence[Event]]


class Recorder(Generic[StreamT]):
    """Advances a stream, and holds the entries that it has written for storing."""

    __slots__ = ("_decide", "entries", "state")

    def __init__(self, state: StreamT, decide: Decide[StreamT]) -> None:
        self.state = state
        self.entries: list[Entry] = []
        self._decide: Decide[StreamT] = decide

    @classmethod
    def starting(cls, state: StreamT, decide: Decide[StreamT]) -> Self:
        """Begin a new stream, by writing the first event of its state."""
        recorder = cls(state, decide)
        state.head = GENESIS
        recorder._write([state.created])
        return recorder

    def run(self, command: object, at: str) -> Sequence[Event]:
        state = self.state
        # A log's times never go back, even when a wall clock does.
        events = self._decide(state, command, at if at > state.at else state.at)
        self._write(events)
        state.evolve(*events)
        return events

    def written(self, signer: Signer) -> Log[StreamT]:
        """Return the entries, with a seal if they end the stream."""
        state = self.state
        seal = signer.seal(state.id, state.seq, state.head) if state.ending else None
        return Log(state, self.entries, seal)

    def _write(self, events: Sequence[Event]) -> None:
        head, entries = self.state.head, self.entries
        for event in events:
            body = canonical(event)
            head = sha256(head + body).digest()
            entries.append(Entry(event, body, head))
        self.state.head = head
