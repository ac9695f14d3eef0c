"""Running every check over one log."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from highcard.audit import decisions
from highcard.audit.receipt_checks import check_receipts
from highcard.audit.seat_checks import check_seats, proven_seats
from highcard.audit.unproven import unproven
from highcard.game.dealer import Dealer
from highcard.game.receipts import Note
from highcard.rulesets.highcard.events import Ending, Event, GameCreated
from highcard.rulesets.highcard.state import Game
from highcard.streams import checks as integrity
from highcard.streams.chain import Entry
from highcard.streams.log import Log, RawLog
from highcard.streams.recorder import is_game_id
from highcard.streams.report import Check, Report, skipped


class Custody(NamedTuple):
    """What a database holds of a game besides its log. Only there may a game be unfinished."""

    listed_as_ended: bool
    # The shuffle secret, which a running game's events do not hold yet.
    secret: str | None
    check_derived: Callable[[Log], Check]


def audit(
    raw: RawLog,
    *,
    keys: Collection[str] = (),
    notes: Sequence[Note] = (),
    custody: Custody | None = None,
) -> Report:
    """Verify a log. `keys` may have sealed it, and `notes` are a player's receipts file.

    Whatever the log holds, this reports and does not raise.
    """
    events, form = integrity.read_events(raw.rows)
    ending = next((event for event in reversed(events) if isinstance(event, Ending)), None)
    must_end = bool(custody is None or custody.listed_as_ended or raw.seal or ending)
    sequence = integrity.check_sequence(raw, events, must_end=must_end)
    chain = integrity.check_chain(raw.rows)
    seal = integrity.check_seal(raw, keys, must_end=must_end)
    secret, commitment = _secret(events, ending, None if must_end else custody)
    secret_known = commitment.status == "passed"
    game, rules = _decide_again(events, len(raw.rows), secret, secret_known=secret_known)
    checks = [form, sequence, chain, seal, commitment, *rules]

    log = None
    if game and form.status == sequence.status == chain.status == "passed":
        _, bodies, heads = zip(*raw.rows, strict=True)
        log = Log(game, list(map(Entry, events, bodies, heads)), raw.seal, raw.imported)
    seats = proven_seats(log.state) if log else []
    if seats:
        checks.append(check_seats(seats))
    if notes:
        checks.append(check_receipts(raw, events, secret if secret_known else None, notes))
    if custody and log:
        checks.append(custody.check_derived(log))
    elif custody:
        checks.append(skipped("derived", "there is no sound log to derive them from"))
    # A damaged list may call a running game ended, so only the log itself lifts the secrecy.
    if custody and not (ending or raw.seal):
        checks = [check.withheld() for check in checks]

    signer = raw.seal.key if raw.seal and seal.status == "passed" else None
    return Report(
        game=raw.id if is_game_id(raw.id) else None,
        events=len(raw.rows),
        ended=ending is not None,
        signer=signer,
        imported=bool(raw.imported),
        checks=checks,
        unproven=list(unproven(game if log else None, signer, keys, notes, seats)),
        log=log,
        seats=seats,
    )


def _secret(
    events: Sequence[Event], ending: Ending | None, running: Custody | None
) -> tuple[str, Check]:
    """Find the game's secret, and check it against the commitment."""
    created = events[0] if events else None
    if isinstance(created, GameCreated) and ending:
        return ending.secret, integrity.check_commitment(created, ending.secret, ending.seq)
    if isinstance(created, GameCreated) and running:
        secret = running.secret or ""
        return secret, integrity.check_commitment(created, secret, None)
    return "", skipped("commitment", "the log lacks the commitment or the secret")


def _decide_again(
    events: list[Event], rows: int, secret: str, *, secret_known: bool
) -> tuple[Game | None, list[Check]]:
    if not events:
        return None, decisions.rules_stopped(1, None)
    dealer = Dealer(secret) if secret_known else decisions.TrustingDealer(secret, events)
    try:
        game = decisions.decide_again(events, dealer)
    except decisions.Broken as broken:
        seq = broken.check.seq or 1
        # An event that cannot be read is not missing, and the format check has reported it.
        unreadable = len(events) < rows and seq > len(events)
        return None, decisions.rules_stopped(seq, None if unreadable else broken.check)
    if len(events) < rows:
        return None, decisions.rules_stopped(len(events) + 1, None)
    return game, decisions.rules_held(game, events, secret_known=secret_known)
