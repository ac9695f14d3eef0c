"""A stream's log: read back and turned into state, and what a viewer may have of it."""

from collections.abc import Iterator, Sequence
from typing import Generic

from msgspec import Struct

from highcard.errors import Refusal
from highcard.streams.chain import GENESIS, BrokenChain, Entry, Row, canonical, read_chain
from highcard.streams.signing import Seal
from highcard.streams.stream import Event, FirstEvent, Kind, StreamT, TooNew


class RawLog(Struct, frozen=True):
    """A log as a database or an archive holds it. Nothing in it has been checked."""

    id: str
    rows: Sequence[Row]
    seal: Seal | None = None
    imported: bool = False

    def archive_lines(self) -> Iterator[bytes]:
        """Yield each event with its hash, and the last with the seal, as lines that end in LF."""
        for row in self.rows:
            yield _archive_line(*row[1:], self.seal if row is self.rows[-1] else None) + b"\n"


class Log(Struct, Generic[StreamT]):
    """Entries that chain, and the state that they build."""

    state: StreamT
    entries: list[Entry]
    seal: Seal | None = None
    imported: bool = False

    def raw(self) -> RawLog:
        rows = [(entry.event.seq, entry.body, entry.hash) for entry in self.entries]
        return RawLog(self.state.id, rows, self.seal, self.imported)

    def events(self, seat: int | None = None) -> list[Event]:
        """Return the events as a seat, or a spectator (None), may see them now."""
        if censor := self.state.censor(seat):
            return [censor(entry.event) for entry in self.entries]
        return [entry.event for entry in self.entries]

    def lines(self, seat: int | None = None, after: int = 0, limit: int = 2**31) -> list[bytes]:
        """Return the same as JSON. Once nothing is hidden, these are the archive's lines."""
        entries = self.entries[after : after + limit]
        if censor := self.state.censor(seat):
            return [
                entry.body if (shown := censor(entry.event)) is entry.event else canonical(shown)
                for entry in entries
            ]
        last, seal = self.entries[-1], self.seal
        return [_archive_line(one.body, one.hash, seal if one is last else None) for one in entries]

    def archive(self) -> bytes:
        if not self.state.ending:
            raise Refusal(
                "not_finished", f"game {self.state.id} has not ended, so it has no archive"
            )
        return b"\n".join(self.lines()) + b"\n"


def read_log(kind: Kind[StreamT], raw: RawLog) -> Log[StreamT]:
    """Check that the rows chain, and build their state. Only an audit checks the rules."""
    try:
        decode = kind.decoder_for(raw.rows[0][1] if raw.rows else b"")
        first = read_chain(raw.rows[:1], decode, 0, GENESIS)
    except (TooNew, BrokenChain) as fault:
        raise kind.corrupt(raw.id, str(fault)) from None
    created = first[0].event if first else None
    if not isinstance(created, FirstEvent) or created.id != raw.id:
        raise kind.corrupt(raw.id, f"it does not start with its own {kind.noun}_created")
    try:
        state = kind.begin(created)
    except ValueError:
        raise kind.corrupt(raw.id, f"its events do not make a {kind.noun}") from None
    state.head = first[0].hash
    entries = first + advance(kind, state, raw.rows[1:])
    if raw.seal and not state.ending:
        raise kind.corrupt(raw.id, "it is cut short")
    return Log(state, entries, raw.seal, raw.imported)


def advance(kind: Kind[StreamT], state: StreamT, rows: Sequence[Row]) -> list[Entry]:
    """Apply the stored rows that follow a state. If this raises, the state is of no use."""
    try:
        entries = read_chain(rows, kind.decoder_of(state), state.seq, state.head)
        state.evolve(*[entry.event for entry in entries])
    except BrokenChain as fault:
        raise kind.corrupt(state.id, str(fault)) from None
    except (LookupError, ValueError):
        raise kind.corrupt(state.id, f"its events do not make a {kind.noun}") from None
    if entries:
        state.head = entries[-1].hash
    return entries


def _archive_line(body: bytes, digest: bytes, seal: Seal | None) -> bytes:
    sealed = b',"seal":%b' % canonical(seal) if seal else b""
    return b'%b,"hash":"%b"%b}' % (body[:-1], digest.hex().encode(), sealed)
