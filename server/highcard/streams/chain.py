"""Canonical JSON, and the hash chain over it."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Final

import msgspec

from highcard.streams.stream import Decoder, Event

GENESIS: Final = bytes(32)

# With ASCII keys and no floats, which is all that events hold, this is RFC 8785.
canonical: Final = msgspec.json.Encoder(order="sorted").encode

# An event as it is stored: its seq, its canonical JSON and its hash. Not yet trusted.
Row = tuple[int, bytes, bytes]


class Entry(msgspec.Struct, frozen=True, gc=False):
    """An event, with the bytes that were hashed and its place in the chain."""

    event: Event
    body: bytes
    hash: bytes


class BrokenChain(Exception):
    pass


def link(previous: bytes, body: bytes) -> bytes:
    return sha256(previous + body).digest()


def read_chain(rows: Sequence[Row], decode: Decoder, seq: int, head: bytes) -> list[Entry]:
    """Decode the rows that follow the event with this seq and hash, and check that they chain."""
    entries = []
    for due, (number, body, claimed) in enumerate(rows, seq + 1):
        if number != due:
            raise BrokenChain(f"event {due} is missing")
        head = sha256(head + body).digest()
        if head != claimed:
            raise BrokenChain(f"event {due} does not match its hash")
        try:
            event = decode(body)
        except (ValueError, RecursionError):
            raise BrokenChain(f"event {due} cannot be read") from None
        if event.seq != due:
            raise BrokenChain(f"event {due} has another's number")
        entries.append(Entry(event, body, head))
    return entries
