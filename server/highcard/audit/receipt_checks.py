"""Holding a log to a player's own notes, which catch what a server with the key could rewrite."""

from collections.abc import Iterator, Sequence

from highcard.game import receipts as r
from highcard.rulesets.highcard import events as e
from highcard.streams.log import RawLog
from highcard.streams.report import Check, failed, passed, skipped
from highcard.streams.signing import blind
from highcard.text.wording import counted


def check_receipts(
    raw: RawLog, events: Sequence[e.Event], secret: str | None, notes: Sequence[r.Note]
) -> Check:
    notes = list(dict.fromkeys(notes))
    faults = [*_receipt_faults(raw, secret, notes)]
    for note in notes:
        if note.game != raw.id:
            return failed("receipts", None, "they are another game's", raw.id, note.game)
        if isinstance(note, r.CommitmentSeen):
            faults += _commitment_faults(note, events)
        elif isinstance(note, r.Seated):
            faults += _seat_faults(note, events, notes)
        elif isinstance(note, r.PlaySent) and note.seq is not None:
            faults += _accepted_play_faults(note, note.seq, events)
    if faults:
        # A receipt only bounds the change, so at the same event a note says more.
        return min(reversed(faults), key=lambda fault: (fault.seq is None, fault.seq))
    if secret is None:
        return skipped("receipts", "they cannot be checked without the right secret")
    last = min(stopping_points(notes).values(), default=None)
    early = "" if last is None else f"; the file stops early, at event {last}"
    return passed("receipts", f"the log agrees with {_inventory(notes)}{early}")


def stopping_points(notes: Sequence[r.Note]) -> dict[int, int]:
    """For each seat whose notes were saved before the end: the last event that they speak of."""
    stops = {note.seat: 0 for note in notes if isinstance(note, r.Unfinished)}
    for note in notes:
        if isinstance(note, r.Unfinished | r.PlaySent) and note.seat in stops:
            stops[note.seat] = max(stops[note.seat], note.seq or 0)
    return stops


def signing_keys(notes: Sequence[r.Note]) -> set[str]:
    """Return the keys that the server showed to the player."""
    shown = {note.key for note in notes if isinstance(note, r.CommitmentSeen) and note.key}
    return shown | {note.receipt.key for note in notes if isinstance(note, r.ReceiptGiven)}


def _inventory(notes: Sequence[r.Note]) -> str:
    kinds = [type(note) for note in notes]
    plays = {(note.seat, note.turn) for note in notes if isinstance(note, r.PlaySent)}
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


def _commitment_faults(seen: r.CommitmentSeen, events: Sequence[e.Event]) -> Iterator[Check]:
    created = events[0] if events else None
    if isinstance(created, e.GameCreated) and created.commitment != seen.commitment:
        message = "the server changed its secret after the player had seen the commitment"
        yield failed("receipts", 1, message, seen.commitment, created.commitment)


def _seat_faults(
    seated: r.Seated, events: Sequence[e.Event], notes: Sequence[r.Note]
) -> Iterator[Check]:
    """Check all that the log says the player did, from taking the seat to giving it up."""
    game, seat = seated.game, seated.seat
    of_seat = [event for event in events if getattr(event, "seat", None) == seat]
    joins = [event for event in of_seat if isinstance(event, e.PlayerJoined)]
    # Anyone can leave and come back with the same entropy, so the last such join is the player's.
    ours = next((join for join in reversed(joins) if join.entropy == seated.entropy), None)
    if ours is None:
        seq, found = (joins[-1].seq, repr(joins[-1].entropy)) if joins else (None, "no join")
        message = f"the entropy sent for seat {seat} was not used"
        yield failed("receipts", seq, message, repr(seated.entropy), found)
        return
    sent = [note for note in notes if isinstance(note, r.PlaySent) and note.seat == seat]
    last = stopping_points(notes).get(seat)
    for event in of_seat[of_seat.index(ours) :]:
        if last is not None and event.seq > last:
            return
        if isinstance(event, e.CardPlayed) and event.by == "player":
            yield from _play_faults(event, [play for play in sent if play.turn == event.turn])
        elif isinstance(event, e.PlayerResigned) and r.ResignSent(game, seat) not in notes:
            yield Check("receipts", "failed", f"seat {seat} never resigned", event.seq)
        elif isinstance(event, e.PlayerLeft):
            if r.LeaveSent(game, seat) not in notes:
                yield Check("receipts", "failed", f"seat {seat} never left", event.seq)
            return


def _play_faults(played: e.CardPlayed, sent: Sequence[r.PlaySent]) -> Iterator[Check]:
    # More than one may have been sent, if a reply was lost. Any of them may have arrived first.
    if not any(_is_play(play, played) for play in sent):
        message = f"seat {played.seat} did not send this play in turn {played.turn}"
        expected = " or ".join(dict.fromkeys(map(_spelled, sent))) or "no play by the player"
        yield failed("receipts", played.seq, message, expected, _spelled(played))


def _accepted_play_faults(play: r.PlaySent, seq: int, events: Sequence[e.Event]) -> Iterator[Check]:
    event = events[seq - 1] if 0 < seq <= len(events) else None
    if not isinstance(event, e.CardPlayed):
        found = e.TYPE_NAMES[type(event)] if event else "no such event"
    elif event.by == "player" and _is_play(play, event):
        return
    else:
        found = f"{_spelled(event)} by {event.by} for seat {event.seat} in turn {event.turn}"
    message = f"the server accepted another play from seat {play.seat} in turn {play.turn}"
    yield failed("receipts", seq, message, _spelled(play), found)


def _is_play(sent: r.PlaySent, played: e.CardPlayed) -> bool:
    same_slot = (sent.seat, sent.turn, sent.slot) == (played.seat, played.turn, played.slot)
    return same_slot and sent.card in (None, played.card)


def _spelled(play: r.PlaySent | e.CardPlayed) -> str:
    return f"slot {play.slot} ({play.card})" if play.card else f"slot {play.slot}"
