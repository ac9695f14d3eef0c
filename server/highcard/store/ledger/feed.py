"""The feed, a page at a time. A cursor holds all that is known of its reader.

A cursor is a number of entries, the root of their tree, and the ledger's origin. The root shows
whether this ledger starts with the same entries, and the origin where a restore parted from them.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Connection, Text, bindparam, cast, func, select

from highcard.errors import Refusal
from highcard.game.commands import ANY
from highcard.game.folding import folded, folded_query
from highcard.ledger.entries import (
    GameSealed,
    LedgerEntry,
    LedgerRestored,
    RecordRestored,
    RecordWithdrawn,
    Sealing,
    listed_id,
    ref_of,
)
from highcard.ledger.tree import Frontier, leaf_hash, subtrees
from highcard.protocol.feed import BEGINNING, EventName, FeedEvent, FeedQuery, Reset, Withdrawal
from highcard.protocol.masks import Masks
from highcard.protocol.summary import Summary
from highcard.store import schema
from highcard.store.ledger import queries
from highcard.store.store import Store
from highcard.tournaments.view import TournamentSummary

_PAGE: Final = 128
_CURSOR: Final = re.compile("([0-9]{1,15})-([0-9a-f]{16})-([0-9a-f]{8})")

_games, _tournaments = schema.games.c, schema.tournaments.c
_seats, _paired = schema.player_games.c, schema.tournament_games.c
_entries, _awaited = schema.ledger_entries.c, schema.ledger_awaited.c
_IDS: Final = bindparam("ids", type_=schema.KEY, expanding=True)
_SUMMARIES: Final = {
    Summary: select(_games.game, _games.summary).where(_games.game.in_(_IDS)),
    TournamentSummary: select(_tournaments.tournament, _tournaments.summary).where(
        _tournaments.tournament.in_(_IDS)
    ),
}
_PLAYED_IN: Final = (
    select(_seats.folded_name)
    .distinct()
    .where(_paired.tournament == bindparam("id"), _seats.game == _paired.game)
)
_RESTORES: Final = select(_entries.position, cast(_entries.body, Text)).where(
    _entries.subject.is_(None), _entries.body.contains(str(LedgerRestored.__struct_config__.tag))
)
_FIRST_AWAITED: Final = select(func.min(_awaited.position)).where(
    _awaited.position >= bindparam("start"), ~_awaited.withheld
)


class _Item(NamedTuple):
    event: FeedEvent
    # Folded, and not masked.
    players: frozenset[str] = frozenset()


class FeedPage(NamedTuple):
    items: list[_Item]
    cursor: str
    is_last: bool
    masks: Masks

    def events(self, query: FeedQuery) -> Iterator[FeedEvent]:
        """Nothing is known of a withdrawn record any more, so no filter holds that back."""
        player = None if query.player is None else folded_query(self.masks.behind(query.player))
        for event, players in self.items:
            if isinstance(event.data, Withdrawal | Reset) or (
                query.ruleset in (ANY, event.data.ruleset) and (player is None or player in players)
            ):
                yield event


async def feed_page(store: Store, after: str | None) -> FeedPage:
    """Return what follows a cursor. With none, return only the cursor of the present."""

    def read(connection: Connection) -> FeedPage:
        store.require_whole_lists(connection)
        status = queries.status(connection)
        origin, masks, items = _mark_of(status.origin), store.masks, []
        frontier, is_reset = _resume(connection, status.size, after)
        if is_reset:
            reset = Reset(from_beginning=not frontier.size)
            items.append(_Item(FeedEvent(_cursor(frontier, origin), "reset", reset)))
        end = status.size
        # A mirror has an entry before it has the record, and must not run ahead of that.
        if status.mirror_of:
            awaited = connection.scalar(_FIRST_AWAITED, {"start": frontier.size})
            end = end if awaited is None else awaited
        entries: dict[str, LedgerEntry | None] = {}
        for body in queries.bodies(connection, frontier.size, min(frontier.size + _PAGE, end)):
            entry = queries.decoded(body, f"entry {frontier.size}")
            frontier.append(leaf_hash(body))
            entries[_cursor(frontier, origin)] = entry
        items += _items(connection, entries, masks)
        return FeedPage(items, _cursor(frontier, origin), frontier.size >= end, masks)

    return await store.database.read(read)


def _cursor(frontier: Frontier, origin: str) -> str:
    return f"{frontier.size}-{_root_of(frontier)}-{origin}"


def _root_of(frontier: Frontier) -> str:
    return frontier.root[:8].hex()


def _mark_of(origin: str) -> str:
    return sha256(origin.encode()).hexdigest()[:8]


def _resume(connection: Connection, size: int, after: str | None) -> tuple[Frontier, bool]:
    """Return where to go on from, and whether the cursor is of another history."""

    def first(count: int) -> Frontier:
        return Frontier(count, queries.hashes(connection, subtrees(0, count)))

    if after in (None, BEGINNING):
        return first(size if after is None else 0), False
    if not (cursor := _CURSOR.fullmatch(after or "")):
        raise Refusal("bad_request", "bad request: `after` is neither 0 nor the id of an event")
    seen, root, origin = int(cursor[1]), cursor[2], cursor[3]
    if seen <= size and _root_of(frontier := first(seen)) == root:
        return frontier, False
    for position, text in connection.execute(_RESTORES).all():
        entry = queries.decoded(text.encode(), f"entry {position}")
        if isinstance(entry, LedgerRestored) and _mark_of(entry.origin) == origin:
            return first(position if position < seen else 0), True
    return first(0), True


def _items(
    connection: Connection, entries: dict[str, LedgerEntry | None], masks: Masks
) -> Iterator[_Item]:
    """Only a sealing names its record, and then only a listed one."""
    changed = [
        one.ref for one in entries.values() if isinstance(one, RecordWithdrawn | RecordRestored)
    ]
    earlier = [one.entry for about in queries.about(connection, changed).values() for one in about]
    ids: dict[str | None, str | None] = {
        one.ref: listed_id(one) for one in (*entries.values(), *earlier) if isinstance(one, Sealing)
    }
    summaries = _summaries(connection, [*filter(None, ids.values())])
    for cursor, entry in entries.items():
        if not (record_id := ids.get(ref_of(entry))):
            continue
        if isinstance(entry, RecordWithdrawn):
            yield _Item(FeedEvent(cursor, "withdrawn", Withdrawal(record_id)))
        # A record that is withdrawn by now has no summary.
        elif summary := summaries.get(record_id):
            name: EventName = "restored"
            if isinstance(entry, Sealing):
                name = "game_ended" if isinstance(entry, GameSealed) else "tournament_ended"
            yield _Item(FeedEvent(cursor, name, masks.over(summary)), _players(connection, summary))


def _summaries(connection: Connection, ids: list[str]) -> dict[str, Summary | TournamentSummary]:
    found: dict[str, Summary | TournamentSummary] = {}
    for kind, statement in _SUMMARIES.items():
        wanted = [one for one in ids if one not in found]
        for record_id, text in connection.execute(statement, {"ids": wanted}) if wanted else ():
            # As in a list, a damaged row does not hold up the rest. An audit reports it.
            with suppress(ValueError):
                found[record_id] = msgspec.json.decode(text, type=kind)
    return found


def _players(connection: Connection, summary: Summary | TournamentSummary) -> frozenset[str]:
    if isinstance(summary, Summary):
        return frozenset(folded(seat.name) for seat in summary.players)
    return frozenset(connection.scalars(_PLAYED_IN, {"id": summary.id}))
