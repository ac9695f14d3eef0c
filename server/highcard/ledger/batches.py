"""Many sealed logs in one download. Hashes are left out, since the reader must work them out."""

from collections.abc import Iterator, Mapping
from itertools import accumulate, count
from typing import Annotated, Final, NamedTuple

import msgspec
from msgspec import Meta, Struct

from highcard.ledger.entries import GameSealed, Sealing, listed_id
from highcard.streams.chain import GENESIS, canonical, link
from highcard.streams.log import RawLog
from highcard.streams.signing import Seal


class _Start(Struct):
    # The first position that the batch does not cover.
    next: int


class _AnySeal(Struct):
    """A malformed seal fails its own record's audit, and not the whole batch."""

    key: str
    signature: str


class _Heading(Struct):
    position: int
    bytes: Annotated[int, Meta(ge=0)]
    seal: _AnySeal


_decode_heading: Final = msgspec.json.Decoder(_Heading).decode


class Packed(NamedTuple):
    """A log as a batch holds it: its events as they were hashed, one a line."""

    events: bytes
    seal: Seal

    @classmethod
    def of(cls, raw: RawLog, seal: Seal) -> "Packed":
        return cls(b"\n".join(body for _, body, _ in raw.rows), seal)

    def log(self, entry: Sealing) -> RawLog:
        """Return the log, under the id that its entry gives it. Nothing has been checked."""
        bodies = self.events.split(b"\n")
        hashes = list(accumulate(bodies, link, initial=GENESIS))[1:]
        imported = isinstance(entry, GameSealed) and entry.imported
        return RawLog(listed_id(entry) or "", [*zip(count(1), bodies, hashes)], self.seal, imported)


def pack(logs: Mapping[int, Packed], next_position: int) -> bytes:
    return b"\n".join([canonical(_Start(next_position)), *_lines(logs), b""])


def unpack(data: bytes) -> tuple[dict[int, Packed], int]:
    """Return the logs by position, and where to go on from. Raise ValueError for anything else."""
    logs, start = {}, data.index(b"\n") + 1
    next_position = msgspec.json.decode(data[:start], type=_Start).next
    while start < len(data):
        first_event = data.index(b"\n", start) + 1
        heading = _decode_heading(data[start:first_event])
        start = first_event + heading.bytes
        if not first_event < start <= len(data):
            raise ValueError("it is cut short")
        seal = Seal(heading.seal.key, heading.seal.signature)
        logs[heading.position] = Packed(data[first_event : start - 1], seal)
    return logs, next_position


def _lines(logs: Mapping[int, Packed]) -> Iterator[bytes]:
    for position, (events, seal) in sorted(logs.items()):
        yield canonical(_Heading(position, len(events) + 1, _AnySeal(seal.key, seal.signature)))
        yield events
