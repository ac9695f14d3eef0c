"""Auditing a game where it is stored, with the rows that are derived from it."""

import unicodedata
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec

from highcard.audit import Custody
from highcard.game.folding import folded
from highcard.store.projections.game_list import (
    SEAT_FIELDS,
    SUMMARY_FIELDS,
    Derived,
    SearchRow,
    derive,
)
from highcard.store.stored import StoredGame
from highcard.streams.differences import first_difference
from highcard.streams.log import Log
from highcard.streams.report import Check, failed, passed

_NO_ROWS = Derived(None, frozenset())


def custody_of(stored: StoredGame) -> Custody:
    derived = stored.derived or _NO_ROWS
    secret = stored.secrets.get(1)
    is_listed_as_ended = derived.game is not None and derived.game.ended_at is not None
    return Custody(
        listed_as_ended=is_listed_as_ended or bool(stored.withdrawn),
        secret=secret if isinstance(secret, str) else None,
        check_derived=partial(_check_derived, derived, bool(stored.withdrawn)),
    )


def _check_derived(found: Derived, is_withdrawn: bool, log: Log) -> Check:
    expected = _NO_ROWS if is_withdrawn else derive(log)
    if found.searches is not None:
        expected = expected._replace(searches=_searches(found))
    if found != expected and found != _as_released(expected):
        due, stored = _tables(expected), _tables(found)
        _overlook_newer_fields(due, stored)
        _overlook_other_folding(due, stored, log)
        if due != stored:
            message = "the rows that lists read do not follow from the events"
            difference = first_difference(due, stored)
            return failed("derived", None, f"{message} (db rebuild repairs them)", *difference)
    return passed("derived", "the rows that lists and searches read follow from the events")


def _as_released(derived: Derived) -> Derived:
    """A short cut for the rows of release 0.1.0, which an upgraded database is full of."""
    game = derived.game
    older = game and game._replace(summary=game.summary.replace(',"verified":false', ""))
    return derived._replace(game=older)


def _searches(derived: Derived) -> frozenset[SearchRow]:
    game = derived.game
    if game is None or game.unlisted:
        return frozenset()
    return frozenset(
        SearchRow(game.game, folded(str(row.folded_name)), game.status, *game[3:5])
        for row in derived.players
    )


def _tables(derived: Derived) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    if derived.game:
        tables["games"] = derived.game._asdict()
        with suppress(ValueError, TypeError, RecursionError):
            tables["games"]["summary"] = msgspec.json.decode(derived.game.summary)
    tables["players"] = [row._asdict() for row in sorted(derived.players, key=repr)]
    tables["player_games"] = [row._asdict() for row in sorted(derived.searches or (), key=repr)]
    return tables


def _overlook_newer_fields(due: dict[str, Any], stored: dict[str, Any]) -> None:
    """A summary need not hold the fields that came after it. Those that it holds must be true."""

    def trim(ours: dict[str, Any], theirs: object, required: frozenset[str]) -> None:
        if isinstance(theirs, dict):
            for field in ours.keys() - theirs.keys() - required:
                del ours[field]

    with suppress(KeyError, TypeError):
        ours, theirs = due["games"]["summary"], stored["games"]["summary"]
        trim(ours, theirs, SUMMARY_FIELDS)
        for our_seat, their_seat in zip(ours["players"], theirs["players"], strict=False):
            trim(our_seat, their_seat, SEAT_FIELDS)


def _overlook_other_folding(due: dict[str, Any], stored: dict[str, Any], log: Log) -> None:
    """Release 0.1.0 folded a name as its Python did. All Pythons agree only on old characters."""
    names = {entrant.name for entrant in log.state.entrants if entrant}
    is_new = {
        folded(name): any(unicodedata.ucd_3_2_0.category(char) == "Cn" for char in name)
        for name in names
    }
    ours = {tuple(row.values()) for row in due["players"]}
    theirs = {
        (row["game"], folded(str(row["folded_name"])), row["created_at"])
        for row in stored["players"]
    }
    lacking, extra = ours - theirs, theirs - ours
    only_names_differ = [row[::2] for row in extra] == [row[::2] for row in lacking]
    if only_names_differ and all(is_new[name] for _, name, _ in lacking):
        due["players"] = stored["players"]
