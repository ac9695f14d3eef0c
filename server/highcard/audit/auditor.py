"""Running every check over one game."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from highcard.audit.decisions import check_rules
from highcard.audit.receipts import check_receipts
from highcard.audit.seats import check_seats, proven_seats
from highcard.audit.unproven import unproven
from highcard.game.dealer import Dealer
from highcard.game.events import Ending, GameCreated
from highcard.game.receipts import Note
from highcard.game.state import GameLog
from highcard.rulesets.catalog import BUILT_IN, Catalog
from highcard.rulesets.formats import GAMES
from highcard.streams.chain import Entry
from highcard.streams.checks import Examined, examine
from highcard.streams.log import Log, RawLog
from highcard.streams.report import Check, Report, failed, passed, skipped
from highcard.streams.stream import is_game_id


class KeptBeside(NamedTuple):
    """What a database holds of a game besides its log. Only there may a game be unfinished."""

    listed_as_ended: bool
    # The shuffle secret, which a running game's events do not hold yet.
    secret: str | None
    check_derived: Callable[[GameLog], Check]


def audit(
    raw: RawLog,
    *,
    keys: Collection[str] = (),
    notes: Sequence[Note] = (),
    beside: KeptBeside | None = None,
    rulesets: Catalog = BUILT_IN,
) -> Report:
    """Verify a log. `keys` may have sealed it, and `notes` are a player's receipts file.

    Whatever the log holds, this reports and does not raise.
    """
    found = examine(GAMES, raw, keys, must_end=beside is None or beside.listed_as_ended)
    events = found.events
    secret, commitment = _secret(found, beside)
    secret_known = commitment.status == "passed"
    game, rules, rules_checked = check_rules(events, len(raw.rows), secret, secret_known, rulesets)
    checks = [*found.checks, commitment, *rules]
    log = None
    if game and found.is_sound:
        _, bodies, heads = zip(*raw.rows, strict=True)
        game.head = heads[-1]
        log = Log(game, list(map(Entry, events, bodies, heads)), raw.seal, raw.imported)
    seats = proven_seats(log.state) if log else []
    if seats:
        checks.append(check_seats(seats))
    if notes:
        checks.append(check_receipts(raw, events, secret if secret_known else None, notes))
    if beside and log:
        checks.append(beside.check_derived(log))
    elif beside:
        checks.append(skipped("derived", "there is no sound log to derive them from"))
    # A damaged list may call a running game ended, so only the log itself lifts the secrecy.
    if beside and not (found.ending or raw.seal):
        checks = [check.withheld() for check in checks]
    sound = game if log else None
    return Report(
        game=raw.id if is_game_id(raw.id) else None,
        events=len(raw.rows),
        ended=found.ending is not None,
        signer=found.signer,
        imported=bool(raw.imported),
        checks=checks,
        unproven=list(unproven(sound, found.signer, keys, notes, seats, rules_checked)),
        log=log,
        seats=seats,
        rules_checked=rules_checked,
    )


def _secret(found: Examined, beside: KeptBeside | None) -> tuple[str, Check]:
    """Find the game's secret, and check it against the commitment."""
    created, ending = found.events[0] if found.events else None, found.ending
    if isinstance(created, GameCreated) and isinstance(ending, Ending):
        return ending.secret, _check_commitment(created, ending.secret, ending.seq)
    if isinstance(created, GameCreated) and beside and not found.must_end:
        secret = beside.secret or ""
        return secret, _check_commitment(created, secret, None)
    return "", skipped("commitment", "the log lacks the commitment or the secret")


def _check_commitment(created: GameCreated, secret: str, revealed_at: int | None) -> Check:
    """`revealed_at` is None for a running game, whose secret the database keeps apart."""
    if not re.fullmatch("[0-9a-f]{64}", secret):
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
