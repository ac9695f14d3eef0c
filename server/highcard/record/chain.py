"""Canonical JSON, and the hash chain over it."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from operator import add, attrgetter, itemgetter
from typing import Final

import msgspec

from highcard.errors import CorruptGame
from highcard.rules.events import FORMAT_VERSION, RULES_VERSION, Event, GameCreated

GENESIS: Final = bytes(32)
_digest: Final = type(sha256()).digest

# With ASCII keys and no floats, which is all that events hold, this is RFC 8785.
canonical: Final = msgspec.json.Encoder(order="sorted").encode
decode_event: Final = msgspec.json.Decoder[Event](Event).decode

# An event as it is stored: its seq, its canonical JSON and its hash. Not yet trusted.
Row = tuple[int, bytes, bytes]


class Entry(msgspec.Struct, frozen=True, gc=False):
    """An event, with the bytes that were hashed and its place in the chain."""

    event: Event
    body: bytes
    hash: bytes


def link(previous: bytes, body: bytes) -> bytes:
    return sha256(previous + body).digest()


def _links(previous: Iterable[bytes], bodies: Iterable[bytes]) -> tuple[bytes, ...]:
    """`link` for many events, with no call into Python for each."""
    return tuple(map(_digest, map(sha256, map(add, previous, bodies))))


def newer_version(format_version: int, rules_version: int) -> str | None:
    """Say why this release cannot read a game of these versions, if it cannot."""
    if format_version <= FORMAT_VERSION and rules_version <= RULES_VERSION:
        return None
    return (
        f"it has format {format_version} and rules {rules_version}, and this release reads up to "
        f"format {FORMAT_VERSION} and rules {RULES_VERSION}; upgrade Highcard"
    )


def read_chain(game_id: str, rows: Sequence[Row], after: Entry | None = None) -> list[Entry]:
    """Decode the rows that follow an entry, or that start a log, and check that they chain."""
    first, head = (after.event.seq + 1, after.hash) if after else (1, GENESIS)
    due = tuple(range(first, first + len(rows)))
    # Column by column, which keeps the loops out of the interpreter.
    seqs, bodies, hashes = (tuple(map(itemgetter(column), rows)) for column in range(3))

    def require(found: tuple[object, ...], expected: tuple[object, ...], fault: str) -> None:
        if found != expected:
            wrong = next(seq for seq, a, b in zip(due, found, expected, strict=True) if a != b)
            raise CorruptGame(game_id, f"event {wrong} {fault}")

    require(seqs, due, "is missing")
    require(hashes, _links((head, *hashes), bodies), "does not match its hash")
    events: list[Event] = []
    try:
        events.extend(map(decode_event, bodies))
    except (ValueError, RecursionError):
        raise CorruptGame(game_id, f"event {first + len(events)} cannot be read") from None
    require(tuple(map(attrgetter("seq"), events)), due, "has another's number")
    entries = list(map(Entry, events, bodies, hashes))
    if after is None:
        _check_start(game_id, entries)
    return entries


def _check_start(game_id: str, entries: list[Entry]) -> None:
    created = entries[0].event if entries else None
    if not isinstance(created, GameCreated) or created.game != game_id:
        raise CorruptGame(game_id, "it does not start with its own game_created")
    if reason := newer_version(created.format, created.rules):
        raise CorruptGame(game_id, reason)
