"""Auditing a stream where it is stored, with the rows that are derived from it."""

from contextlib import suppress
from typing import Any

import msgspec

from highcard.audit import KeptBeside
from highcard.store import schema
from highcard.store.list_rows import Derived, GameRow, derive
from highcard.store.stored import StoredStream
from highcard.streams.differences import first_difference
from highcard.streams.report import Check, failed, passed


def kept_beside(stored: StoredStream) -> KeptBeside:
    secret, listed = stored.secrets.get(1), (stored.derived or {}).get("games", ())
    return KeptBeside(
        listed_as_ended=bool(stored.withdrawn) or any(GameRow(*row).ended_at for row in listed),
        secret=secret if isinstance(secret, str) else None,
        check_derived=lambda log: check_derived(stored, derive(log)),
    )


def check_derived(stored: StoredStream, if_shown: Derived) -> Check:
    due, found = {} if stored.withdrawn else if_shown, stored.derived or {}
    if due != found and (ours := _spelled_out(due)) != (theirs := _spelled_out(found)):
        message = "the rows that lists read do not follow from the events (db rebuild repairs them)"
        return failed("derived", None, message, *first_difference(ours, theirs))
    return passed("derived", "the rows that lists and searches read follow from the events")


def _spelled_out(derived: Derived) -> dict[str, list[dict[str, Any]]]:
    """Name each value, so that a difference can be pointed at, and put the rows in order."""
    tables = {}
    for table in schema.LISTS:
        rows = sorted(derived.get(table.name, ()), key=lambda row: str(row[1]))
        tables[table.name] = [dict(zip(table.c.keys(), row, strict=True)) for row in rows]
        for named in tables[table.name]:
            with suppress(KeyError, ValueError, TypeError, RecursionError):
                named["summary"] = msgspec.json.decode(named["summary"])
    return tables
