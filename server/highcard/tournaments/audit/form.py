"""The checks that know nothing of tournaments' rules: the events' form and order."""

from collections.abc import Sequence

from highcard.streams.chain import Row, canonical
from highcard.streams.checks import not_canonical, time_fault
from highcard.streams.log import RawLog
from highcard.streams.recorder import is_game_id
from highcard.streams.report import Check, failed, passed, skipped
from highcard.text.wording import counted
from highcard.tournaments.events import Ending, Event, TournamentCreated
from highcard.tournaments.log import decode_event, too_new


def read_events(rows: Sequence[Row]) -> tuple[list[Event], Check]:
    """Decode events until one cannot be, or holds more than its own fields."""
    if rows and (reason := too_new(rows[0][1])):
        return [], Check("format", "failed", reason, 1)
    events: list[Event] = []
    for seq, (_, body, _) in enumerate(rows, 1):
        try:
            event = decode_event(body)
            if canonical(event) != body:
                return events, not_canonical(seq, event, body)
        except (ValueError, TypeError, RecursionError) as error:
            found = f"{error}".replace("`", "")
            return events, failed("format", seq, "it cannot be read", "an event", found)
        events.append(event)
    return events, passed("format", "every event has its own fields, and no others")


def check_sequence(raw: RawLog, events: Sequence[Event], *, must_end: bool) -> Check:
    for seq, (row, event) in enumerate(zip(raw.rows, events, strict=False), 1):
        if not seq == row[0] == event.seq:
            message = "an event is missing, repeated or out of place"
            return failed("sequence", seq, message, f"seq {seq}", f"seq {event.seq}")
    if fault := time_fault(events):
        return fault
    if len(events) < len(raw.rows):
        return skipped("sequence", f"not checked from event {len(events) + 1} on")
    first = events[0] if events else None
    named = first.tournament if isinstance(first, TournamentCreated) else None
    if not (is_game_id(named) and named == raw.id):
        return Check("sequence", "failed", "it does not start with its own tournament_created", 1)
    if must_end and not isinstance(events[-1], Ending):
        expected = "events up to tournament_finished or tournament_aborted"
        return failed("sequence", len(events) + 1, "the log is cut short", expected, "its end")
    return passed("sequence", f"{counted(len(events), 'event')} in order, with no gap")
