"""What a stream is: an id, events, and the state that they build. A `Kind` brings the rest."""

import base64
import re
from collections.abc import Callable, Iterable
from typing import Any, Final, Generic, Literal, TypeVar

from msgspec import Struct

from highcard.errors import BadInput, Refusal

ID_BYTES: Final = 10
_ID: Final = re.compile("[a-z2-7]{16}")

Status = Literal["waiting", "playing", "finished", "aborted"]


def is_game_id(text: object) -> bool:
    """Whether this has the form of a game's id, which a tournament's shares."""
    return isinstance(text, str) and bool(_ID.fullmatch(text))


def game_id_from(random_bytes: bytes) -> str:
    return base64.b32encode(random_bytes[:ID_BYTES]).decode().lower()


class Event(Struct, tag_field="type", frozen=True, omit_defaults=True, gc=False):
    """A field that defaults to None is left out of the JSON when it is unset or hidden."""

    seq: int
    at: str

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class FirstEvent(Event, frozen=True):
    @property
    def id(self) -> str:
        raise NotImplementedError


class LastEvent(Event, frozen=True):
    """Nothing follows it, and the seal covers it."""


# Takes an event, and gives the very same object back unless something in it is hidden.
Censor = Callable[[Any], Event]


class Stream(Struct, kw_only=True):
    """The state after some prefix of a log, as far as the reader of that log may see it."""

    created: FirstEvent
    seq: int
    at: str
    status: Status = "waiting"
    ending: LastEvent | None = None
    # The hash of the last event, where the events came from a chain.
    head: bytes = b""

    @property
    def id(self) -> str:
        return self.created.id

    def evolve(self, *events: Any) -> None:
        """Apply the next events in place, checking no rule.

        Raise LookupError or ValueError at one that no rules could have produced.
        """
        raise NotImplementedError

    def censor(self, seat: int | None) -> Censor | None:
        """Return what hides events from a seat, or a spectator (None), if anything is hidden."""
        return None


StreamT = TypeVar("StreamT", bound=Stream)
Decoder = Callable[[bytes], Event]


class TooNew(BadInput):
    """A later release wrote this log."""


class Kind(Struct, Generic[StreamT], frozen=True, kw_only=True):
    # Its events are called NOUN_created, NOUN_finished and NOUN_aborted.
    noun: str
    # Given a first event, it returns the decoder of that log's version, or raises TooNew.
    decoder_for: Callable[[bytes], Decoder]
    # Given any log's state, it returns the same decoder.
    decoder_of: Callable[[StreamT], Decoder]
    begin: Callable[[Any], StreamT]
    # The error for an id and a cause.
    corrupt: Callable[[str, str], Refusal]
    # Without a limit, a file of tiny lines is slow to refuse.
    max_events: int

    def rebuild(self, events: Iterable[Event]) -> StreamT:
        """Return the state after a log, or any prefix of one."""
        log = iter(events)
        created = next(log, None)
        if not isinstance(created, FirstEvent):
            raise ValueError(f"a log starts with {self.noun}_created")
        state = self.begin(created)
        state.evolve(*log)
        return state
