"""Holding a log to a player's own notes, which catch what a server with the key could rewrite."""

from collections.abc import Iterator, Sequence
from typing import Final

from msgspec.structs import replace

from highcard.game import events as e
from highcard.game import receipts as r
from highcard.streams.log import RawLog
from highcard.streams.report import Check, failed, passed, skipped
from highcard.streams.signing import blind
from highcard.streams.stream import Event
from highcard.text.wording import counted

# Only a receipt bears the server's signature. Any other note is just its writer's word.
_UNSIGNED: Final = "and only the player and the server know which is right"


def check_receipts(
    raw: RawLog, events: Sequence[Event], secret: str | None, notes: Sequence[r.Note]
) -> Check:
    notes = list(dict.fromkeys(notes))
    signed = [*_receipt_faults(raw, secret, notes)]
    faults = signed.copy()
    for note in notes:
        if note.game != raw.id:
            return failed("receipts", None, "they are another game's", raw.id, note.game)
        if isinstance(note, r.CommitmentSeen):
            faults += _commitment_faults(note, events)
        elif isinstance(note, r.Seated):
            faults += _seat_faults(note, events, notes)
        elif isinstance(note, r.MoveNote) and note.seq is not None:
            faults += _accepted_move_faults(note, note.seq, events)
    if faults:
        # A receipt only bounds the change, so at the same event a note says more.
        first = min(reversed(faults), key=lambda fault: (fault.seq is None, fault.seq))
        if proof := next((fault for fault in signed if fault.seq), None):
            return replace(first, message=first.message.replace(_UNSIGNED, f"and {proof.message}"))
        return first
    if secret is None:
        return skipped("receipts", "they cannot be checked without the right secret")
    last = min(stopping_points(notes).values(), default=None)
    early = "" if last is None else f"; the file stops early, at event {last}"
    return passed("receipts", f"the log agrees with {_inventory(notes)}{early}")


def stopping_points(notes: Sequence[r.Note]) -> dict[int, int]:
    """For each seat whose notes were saved before the end: the last event that they speak of."""
    stops = {note.seat: 0 for note in notes if isinstance(note, r.Unfinished)}
    for note in notes:
        if isinstance(note, r.Unfinished | r.MoveNote) and note.seat in stops:
            stops[note.seat] = max(stops[note.seat], note.seq or 0)
    return stops


def signing_keys(notes: Sequence[r.Note]) -> set[str]:
    """Return the keys that the server showed to the player."""
    shown = {note.key for note in notes if isinstance(note, r.CommitmentSeen) and note.key}
    return shown | {note.receipt.key for note in notes if isinstance(note, r.ReceiptGiven)}


def _inventory(notes: Sequence[r.Note]) -> str:
    kinds = [type(note) for note in notes]
    plays = {(note.seat, note.prompt) for note in notes if isinstance(note, r.MoveNote)}
    parts = ["the commitment seen"] if r.CommitmentSeen in kinds else []
    parts += ["the entropy sent"] if r.Seated in kinds else []
    parts.append(f"{counted(len(plays), 'play')} sent")
    return f"{', '.join(parts)} and {counted(kinds.count(r.ReceiptGiven), 'receipt')}"


def _receipt_faults(raw: RawLog, secret: str | None, notes: Sequence[r.Note]) -> Iterator[Check]:
    receipts = [note.receipt for note in notes if isinstance(note, r.ReceiptGiven)]
    agreed = 0
    for receipt in sorted(receipts, key=lambda receipt: receipt.seq):
        seq = receipt.seq
        if seq < 1 or not receipt.is_signed(raw.id):
            message = f"the receipt for event {seq} is damaged, and proves nothing"
            yield failed("receipts", None, message, f"a signature by {receipt.key}", "another")
        elif seq > len(raw.rows):
            message = "the server signed for events that the log lacks"
            expected, found = f"events up to {seq}", "the end of the log"
            yield failed("receipts", len(raw.rows) + 1, message, expected, found)
        elif secret and (head := blind(secret, seq, raw.rows[seq - 1][2])) != receipt.head:
            message = f"the server signed another history of events {min(agreed + 1, seq)} to {seq}"
            yield failed("receipts", seq, message, f"head {receipt.head}", f"head {head}")
        else:
            agreed = seq


def _commitment_faults(seen: r.CommitmentSeen, events: Sequence[Event]) -> Iterator[Check]:
    created = events[0] if events else None
    if isinstance(created, e.GameCreated) and created.commitment != seen.commitment:
        message = f"the file has another commitment than the log, {_UNSIGNED}"
        yield failed("receipts", 1, message, seen.commitment, created.commitment)


def _seat_faults(
    seated: r.Seated, events: Sequence[Event], notes: Sequence[r.Note]
) -> Iterator[Check]:
    """Check all that the log says the player did, from taking the seat to giving it up."""
    game, seat = seated.game, seated.seat
    of_seat = [event for event in events if getattr(event, "seat", None) == seat]
    joins = [event for event in of_seat if isinstance(event, e.PlayerJoined)]
    # Anyone can leave and come back with the same entropy, so the last such join is the player's.
    ours = next((join for join in reversed(joins) if join.entropy == seated.entropy), None)
    if ours is None:
        seq, found = (joins[-1].seq, repr(joins[-1].entropy)) if joins else (None, "no join")
        message = f"the file has other entropy for seat {seat} than the log, {_UNSIGNED}"
        yield failed("receipts", seq, message, repr(seated.entropy), found)
        return
    sent = [note for note in notes if isinstance(note, r.MoveNote) and note.seat == seat]
    last = stopping_points(notes).get(seat)
    for event in of_seat[of_seat.index(ours) :]:
        if last is not None and event.seq > last:
            return
        if isinstance(event, e.Moved) and event.by == "player":
            yield from _move_faults(event, event.note(game), sent)
        elif isinstance(event, e.PlayerResigned) and r.ResignSent(game, seat) not in notes:
            yield _denied(event, "resigned")
        elif isinstance(event, e.PlayerLeft):
            if r.LeaveSent(game, seat) not in notes:
                yield _denied(event, "left")
            return


def _denied(event: e.PlayerLeft | e.PlayerResigned, done: str) -> Check:
    message = f"the file says that seat {event.seat} never {done}, {_UNSIGNED}"
    return Check("receipts", "failed", message, event.seq)


def _move_faults(moved: e.Moved, logged: r.MoveNote, sent: Sequence[r.MoveNote]) -> Iterator[Check]:
    # More than one may have been sent, if a reply was lost. Any of them may have arrived first.
    answers = [note for note in sent if note.prompt == logged.prompt]
    if not any(note.agrees_with(logged) for note in answers):
        expected = " or ".join(dict.fromkeys(map(str, answers))) or "no play by the player"
        yield failed("receipts", moved.seq, _disagreement(logged, moved), expected, str(logged))


def _accepted_move_faults(sent: r.MoveNote, seq: int, events: Sequence[Event]) -> Iterator[Check]:
    event = events[seq - 1] if 0 < seq <= len(events) else None
    if not isinstance(event, e.Moved):
        found = event.type if event else "no such event"
    elif sent.agrees_with(logged := event.note(sent.game)) and event.by == "player":
        return
    else:
        found = f"{logged} by {event.by} for seat {event.seat} {logged.when}"
    yield failed("receipts", seq, _disagreement(sent, event), str(sent), found)


def _disagreement(note: r.MoveNote, logged: Event | None) -> str:
    differs = f"the file has another play for seat {note.seat} {note.when} than the log"
    if isinstance(logged, e.Moved) and logged.signature:
        return f"{differs}, whose play bears that seat's own signature"
    return f"{differs}, {_UNSIGNED}"
