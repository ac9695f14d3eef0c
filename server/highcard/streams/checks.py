"""The checks that every stream shares: form, order, hashes and the seal."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from hashlib import sha256
from itertools import compress, count
from operator import ne
from typing import Any, Final, NamedTuple

import msgspec

from highcard.streams.chain import GENESIS, Row, canonical
from highcard.streams.differences import first_difference
from highcard.streams.log import RawLog
from highcard.streams.report import Check, failed, passed, skipped
from highcard.streams.stream import (
    Event,
    FirstEvent,
    Kind,
    LastEvent,
    TooNew,
    is_game_id,
)
from highcard.text.wording import counted

_TIME: Final = re.compile(r"\d{4}-\d\d-\d\dT([01]\d|2[0-3]):\d\d:\d\d\.\d{6}Z", re.ASCII)
_HEX_32: Final = re.compile("[0-9a-f]{64}")
_HEX_64: Final = re.compile("[0-9a-f]{128}")


class Examined(NamedTuple):
    # Those that could be decoded, up to the first that could not.
    events: list[Event]
    ending: LastEvent | None
    must_end: bool
    checks: list[Check]
    # Whether all the events could be read, are in order, and match their hashes.
    is_sound: bool
    # The key of a seal that verifies.
    signer: str | None


def examine(kind: Kind[Any], raw: RawLog, keys: Collection[str], *, must_end: bool) -> Examined:
    """Run the checks. `keys` may have sealed the log. Whatever it holds, this does not raise."""
    events, form = _read_events(kind, raw.rows)
    ending = next((event for event in reversed(events) if isinstance(event, LastEvent)), None)
    must_end = bool(must_end or ending or raw.seal)
    sequence = _check_sequence(kind.noun, raw, events, must_end=must_end)
    chain, seal = _check_chain(raw.rows), _check_seal(kind.noun, raw, keys, must_end=must_end)
    is_sound = form.status == sequence.status == chain.status == "passed"
    signer = raw.seal.key if raw.seal and seal.status == "passed" else None
    return Examined(events, ending, must_end, [form, sequence, chain, seal], is_sound, signer)


def _read_events(kind: Kind[Any], rows: Sequence[Row]) -> tuple[list[Event], Check]:
    """Decode events until one cannot be, and check that each holds nothing but its own fields."""
    try:
        decode = kind.decoder_for(rows[0][1] if rows else b"")
    except TooNew as reason:
        return [], Check("format", "failed", str(reason), 1)
    events: list[Event] = []
    bodies, fault = [row[1] for row in rows], None
    try:
        events.extend(map(decode, bodies))
    except (ValueError, TypeError, RecursionError) as error:
        found = f"{error}".replace("`", "")
        fault = failed("format", len(events) + 1, "it cannot be read", "an event", found)
    for index in compress(count(), map(ne, map(canonical, events), bodies)):
        return events, _not_canonical(index + 1, events[index], bodies[index])
    return events, fault or passed("format", "every event has its own fields, and no others")


def _not_canonical(seq: int, event: Event, body: bytes) -> Check:
    ours, theirs = msgspec.json.decode(canonical(event)), msgspec.json.decode(body)
    if ours == theirs:
        return failed("format", seq, "it is spelled wrongly", "canonical JSON", body.decode())
    sealed = "seal" in theirs
    message = "its seal is malformed or misplaced" if sealed else "it has a field that it may not"
    return failed("format", seq, message, *first_difference(ours, theirs))


def _check_sequence(noun: str, raw: RawLog, events: Sequence[Event], *, must_end: bool) -> Check:
    if fault := _numbering_fault(noun, raw, events) or _time_fault(events):
        return fault
    if len(events) < len(raw.rows):
        return skipped("sequence", f"not checked from event {len(events) + 1} on")
    if not events:
        return Check("sequence", "failed", "the log has no events", 1)
    if must_end and not isinstance(events[-1], LastEvent):
        expected, found = f"events up to {noun}_finished or {noun}_aborted", "the end of the log"
        return failed("sequence", len(events) + 1, "the log is cut short", expected, found)
    return passed("sequence", f"{counted(len(events), 'event')} in order, with no gap")


def _numbering_fault(noun: str, raw: RawLog, events: Sequence[Event]) -> Check | None:
    for seq, row, event in zip(count(1), raw.rows, events, strict=False):
        if not seq == row[0] == event.seq:
            found = row[0] if event.seq == seq else event.seq
            message = "an event is missing, repeated or out of place"
            return failed("sequence", seq, message, f"seq {seq}", f"seq {found!r}")
    if not events:
        return None
    first = events[0]
    if not isinstance(first, FirstEvent):
        return failed("sequence", 1, "the log starts wrongly", f"{noun}_created", first.type)
    if not is_game_id(first.id):
        return failed("sequence", 1, "the id is malformed", "16 of a-z2-7", repr(first.id))
    if first.id != raw.id:
        return failed("sequence", 1, f"the log is another {noun}'s", f"{raw.id}", first.id)
    return None


def _time_fault(events: Sequence[Event]) -> Check | None:
    latest = None
    for event in events:
        if event.at == latest:
            continue
        if not _is_time(event.at):
            example = "one like 2026-01-02T03:04:05.000000Z"
            return failed("sequence", event.seq, "its time is malformed", example, repr(event.at))
        if latest and event.at < latest:
            return failed("sequence", event.seq, "time goes back", f"{latest} or later", event.at)
        latest = event.at
    return None


def _is_time(at: str) -> bool:
    try:
        return bool(_TIME.fullmatch(at) and datetime.fromisoformat(at))
    except ValueError:
        return False


def _check_chain(rows: Sequence[Row]) -> Check:
    head = GENESIS
    for seq, (_, body, claimed) in enumerate(rows, 1):
        head = sha256(head + body).digest()
        if head != claimed:
            found = claimed.hex() if claimed else "no valid hash"
            return failed("chain", seq, "it does not match its hash", head.hex(), found)
    if not rows:
        return skipped("chain", "there is nothing to hash")
    return passed("chain", "every hash follows from its event and the hash before")


def _check_seal(noun: str, raw: RawLog, keys: Collection[str], *, must_end: bool) -> Check:
    seal, last = raw.seal, len(raw.rows)
    if seal is None and not must_end:
        return skipped("seal", f"a {noun} is sealed when it ends")
    if seal is None:
        return failed("seal", None, "the log is not sealed", "a seal on its last event", "none")
    if not (_HEX_32.fullmatch(seal.key) and _HEX_64.fullmatch(seal.signature)):
        found = f"{seal.key!r} and {seal.signature!r}"
        return failed("seal", None, "the seal is malformed", "a key and a signature in hex", found)
    if not (raw.rows and seal.covers(raw.id, last, raw.rows[-1][2])):
        expected = f"a signature over event {last} by {seal.key}"
        return failed("seal", None, "the seal does not fit this log", expected, "another")
    if keys and seal.key not in keys:
        message = f"another key sealed it (an older {noun} needs the key of its day)"
        return failed("seal", None, message, " or ".join(keys), seal.key)
    return passed("seal", f"signed by {'the pinned key ' if keys else ''}{seal.key}")
