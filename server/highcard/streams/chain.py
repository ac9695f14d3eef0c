"""Canonical JSON, and the hash chain over it."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Final

import msgspec

from highcard.errors import CorruptGame
from highcard.rulesets.highcard.events import Event, GameCreated
from highcard.rulesets.highcard.versions import Versions, why_too_new

GENESIS: Final = bytes(32)

# With ASCII keys and no floats, which is all that events hold, this is RFC 8785.
canonical: Final = msgspec.json.Encoder(order="sorted").encode
decode_event: Final = msgspec.json.Decoder[Event](Event).decode
_decode_versions: Final = msgspec.json.Decoder(Versions).decode

# An event as it is stored: its seq, its canonical JSON and its hash. Not yet trusted.
Row = tuple[int, bytes, bytes]


class Entry(msgspec.Struct, frozen=True, gc=False):
    """An event, with the bytes that were hashed and its place in the chain."""

    event: Event
    body: bytes
    hash: bytes


def link(previous: bytes, body: bytes) -> bytes:
    return sha256(previous + body).digest()


def too_new(first_body: bytes) -> str | None:
    """Read a log's versions alone, since a later format may spell everything else otherwise."""
    try:
        return why_too_new(_decode_versions(first_body))
    except (ValueError, TypeError, RecursionError):
        return None


def read_chain(game_id: str, rows: Sequence[Row], after: Entry | None = None) -> list[Entry]:
    """Decode the rows that follow an entry, or that start a log, and check that they chain."""
    if after is None and rows and (reason := too_new(rows[0][1])):
        raise CorruptGame(game_id, reason)
    first, head = (after.event.seq + 1, after.hash) if after else (1, GENESIS)
    entries = []
    for due, (seq, body, claimed) in enumerate(rows, first):
        if seq != due:
            raise CorruptGame(game_id, f"event {due} is missing")
        head = sha256(head + body).digest()
        if head != claimed:
            raise CorruptGame(game_id, f"event {due} does not match its hash")
        try:
            event = decode_event(body)
        except (ValueError, RecursionError):
            raise CorruptGame(game_id, f"event {due} cannot be read") from None
        if event.seq != due:
            raise CorruptGame(game_id, f"event {due} has another's number")
        entries.append(Entry(event, body, head))
    if after is None:
        created = entries[0].event if entries else None
        if not isinstance(created, GameCreated) or created.game != game_id:
            raise CorruptGame(game_id, "it does not start with its own game_created")
    return entries
