"""The checks that know nothing of cards: form, order, hashes, the seal and the commitment."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from hashlib import sha256
from itertools import count
from typing import Final, Protocol

import msgspec

from highcard.game.dealer import Dealer
from highcard.rulesets.highcard.events import TYPE_NAMES, Ending, Event, GameCreated
from highcard.streams.chain import GENESIS, Row, canonical, decode_event, too_new
from highcard.streams.differences import first_difference
from highcard.streams.log import RawLog
from highcard.streams.recorder import is_game_id
from highcard.streams.report import Check, failed, passed, skipped
from highcard.text.wording import counted

_TIME: Final = re.compile(r"\d{4}-\d\d-\d\dT([01]\d|2[0-3]):\d\d:\d\d\.\d{6}Z", re.ASCII)
_HEX_32: Final = re.compile("[0-9a-f]{64}")
_HEX_64: Final = re.compile("[0-9a-f]{128}")


class Stamped(Protocol):
    """An event of a game or of a tournament."""

    @property
    def seq(self) -> int: ...

    @property
    def at(self) -> str: ...


def read_events(rows: Sequence[Row]) -> tuple[list[Event], Check]:
    """Decode events until one cannot be, and check that each holds nothing but its own fields."""
    if rows and (reason := too_new(rows[0][1])):
        return [], Check("format", "failed", reason, 1)
    events: list[Event] = []
    fault = None
    for _, body, _ in rows:
        try:
            event = decode_event(body)
            if canonical(event) != body and not fault:
                fault = not_canonical(len(events) + 1, event, body)
        except (ValueError, TypeError, RecursionError) as error:
            found = f"{error}".replace("`", "")
            unreadable = failed("format", len(events) + 1, "it cannot be read", "an event", found)
            return events, fault or unreadable
        events.append(event)
    return events, fault or passed("format", "every event has its own fields, and no others")


def not_canonical(seq: int, event: Stamped, body: bytes) -> Check:
    ours, theirs = msgspec.json.decode(canonical(event)), msgspec.json.decode(body)
    if ours == theirs:
        return failed("format", seq, "it is spelled wrongly", "canonical JSON", body.decode())
    sealed = "seal" in theirs
    message = "its seal is malformed or misplaced" if sealed else "it has a field that it may not"
    return failed("format", seq, message, *first_difference(ours, theirs))


def check_sequence(raw: RawLog, events: Sequence[Event], *, must_end: bool) -> Check:
    if fault := _numbering_fault(raw, events) or time_fault(events):
        return fault
    if len(events) < len(raw.rows):
        return skipped("sequence", f"not checked from event {len(events) + 1} on")
    if not events:
        return Check("sequence", "failed", "the log has no events", 1)
    if must_end and not isinstance(events[-1], Ending):
        expected, found = "events up to game_finished or game_aborted", "the end of the log"
        return failed("sequence", len(events) + 1, "the log is cut short", expected, found)
    return passed("sequence", f"{counted(len(events), 'event')} in order, with no gap")


def _numbering_fault(raw: RawLog, events: Sequence[Event]) -> Check | None:
    for seq, row, event in zip(count(1), raw.rows, events, strict=False):
        if not seq == row[0] == event.seq:
            found = row[0] if event.seq == seq else event.seq
            message = "an event is missing, repeated or out of place"
            return failed("sequence", seq, message, f"seq {seq}", f"seq {found!r}")
    if not events:
        return None
    first = events[0]
    if not isinstance(first, GameCreated):
        found_type = TYPE_NAMES[type(first)]
        return failed("sequence", 1, "the log starts wrongly", "game_created", found_type)
    if not is_game_id(first.game):
        return failed("sequence", 1, "the id is malformed", "16 of a-z2-7", repr(first.game))
    if first.game != raw.id:
        return failed("sequence", 1, "the log is another game's", f"{raw.id}", first.game)
    return None


def time_fault(events: Sequence[Stamped]) -> Check | None:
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


def check_chain(rows: Sequence[Row]) -> Check:
    head = GENESIS
    for seq, (_, body, claimed) in enumerate(rows, 1):
        head = sha256(head + body).digest()
        if head != claimed:
            found = claimed.hex() if claimed else "no valid hash"
            return failed("chain", seq, "it does not match its hash", head.hex(), found)
    if not rows:
        return skipped("chain", "there is nothing to hash")
    return passed("chain", "every hash follows from its event and the hash before")


def check_seal(raw: RawLog, keys: Collection[str], *, must_end: bool) -> Check:
    seal, last = raw.seal, len(raw.rows)
    if seal is None and not must_end:
        return skipped("seal", "a game is sealed when it ends")
    if seal is None:
        return failed("seal", None, "the log is not sealed", "a seal on its last event", "none")
    if not (_HEX_32.fullmatch(seal.key) and _HEX_64.fullmatch(seal.signature)):
        found = f"{seal.key!r} and {seal.signature!r}"
        return failed("seal", None, "the seal is malformed", "a key and a signature in hex", found)
    if not (raw.rows and seal.covers(raw.id, last, raw.rows[-1][2])):
        expected = f"a signature over event {last} by {seal.key}"
        return failed("seal", None, "the seal does not fit this log", expected, "another")
    if keys and seal.key not in keys:
        message = "another key sealed it (an older game needs the key of its day)"
        return failed("seal", None, message, " or ".join(keys), seal.key)
    return passed("seal", f"signed by {'the pinned key ' if keys else ''}{seal.key}")


def check_commitment(created: GameCreated, secret: str, revealed_at: int | None) -> Check:
    """`revealed_at` is None for a running game, whose secret the database keeps apart."""
    if not _HEX_32.fullmatch(secret):
        if revealed_at is None:
            message = "the database has no secret for this unfinished game: it was cut short"
            return Check("commitment", "failed", message)
        expected = "64 hex digits"
        return failed("commitment", revealed_at, "the secret is malformed", expected, repr(secret))
    commitment = Dealer(secret).commitment(created.game)
    if commitment != created.commitment:
        message = "the secret is not the one that the server committed to"
        expected, found = f"commitment {created.commitment}", f"commitment {commitment}"
        return failed("commitment", revealed_at, message, expected, found)
    return passed("commitment", "the secret is the one that the server committed to at the start")
