"""Auditing a game where it is stored, with the rows that are derived from it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec

from highcard.record.audit import Custody, Report, audit
from highcard.record.audit.differences import first_difference
from highcard.record.audit.report import Check, failed, passed
from highcard.record.log import Log
from highcard.record.receipts import Note
from highcard.store.projections.game_list import Derived, derive
from highcard.store.stored import StoredGame


def audit_stored(
    stored: StoredGame, *, keys: Collection[str] = (), notes: Sequence[Note] = ()
) -> Report:
    derived = stored.derived or Derived(None, frozenset())
    secret = stored.secrets.get(1)
    custody = Custody(
        listed_as_ended=derived.game is not None and derived.game.ended_at is not None,
        secret=secret if isinstance(secret, str) else None,
        check_derived=partial(_check_derived, derived),
    )
    return audit(stored.raw, keys=keys, notes=notes, custody=custody)


def _check_derived(found: Derived, log: Log) -> Check:
    expected = derive(log)
    if found == expected:
        return passed("derived", "the rows that lists and searches read follow from the events")
    message = "the rows that lists read do not follow from the events (db rebuild repairs them)"
    return failed("derived", None, message, *first_difference(_tables(expected), _tables(found)))


def _tables(derived: Derived) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    if derived.game:
        tables["games"] = derived.game._asdict()
        with suppress(ValueError, TypeError, RecursionError):
            tables["games"]["summary"] = msgspec.json.decode(derived.game.summary)
    tables["players"] = [row._asdict() for row in sorted(derived.players, key=repr)]
    return tables
