"""What an operator can change about players, and what a mirror and a profile therefore tell."""

from itertools import pairwise

from sqlalchemy import Connection, func, select

from highcard.ledger.entries import name_hash
from highcard.protocol.players import Handover
from highcard.store.ledger import queries
from highcard.store.players.schema import holdings, ratings, results
from highcard.store.players.standings import Player, decode_standing


def ratings_at(connection: Connection, size: int) -> dict[Player, int]:
    """Return each rating as it was after the games among the ledger's first entries."""
    who, position = [results.c[field] for field in Player._fields], results.c.position
    rated = select(*who, func.max(position).label("last")).group_by(*who)
    last = rated.where(position < size, results.c.standing.is_not(None)).subquery()
    latest = select(*who, results.c.standing).where(
        *(column == last.c[column.name] for column in who), position == last.c.last
    )
    return {
        Player(row.name, row.key, row.ruleset): round(decode_standing(row.standing).rating.mean)
        for row in connection.execute(latest)
    }


def handovers_of(connection: Connection, name: str) -> list[Handover]:
    holders = select(holdings.c.since, holdings.c.key).filter_by(name_hash=name_hash(name))
    return [
        Handover(claim.at, old.key, new.key)
        for old, new in pairwise(connection.execute(holders.order_by(holdings.c.since)).all())
        if old.key != new.key
        for _, claim in queries.entries(connection, new.since, new.since + 1)
        if claim
    ]


def handovers_since(connection: Connection, position: int) -> list[tuple[str | None, str, str]]:
    """Return each name that another key has claimed from an entry on, and the old and new key.

    The ledger holds only a name's hash, so one that has no rated game is None.
    """
    earlier = holdings.alias()
    old_key = (
        select(earlier.c.key)
        .where(earlier.c.name_hash == holdings.c.name_hash, earlier.c.since < holdings.c.since)
        .order_by(earlier.c.since.desc())
        .limit(1)
        .scalar_subquery()
    )
    name = select(func.min(ratings.c.name)).where(ratings.c.name_hash == holdings.c.name_hash)
    changed = select(name.scalar_subquery(), old_key, holdings.c.key).where(
        holdings.c.since >= position, old_key != holdings.c.key
    )
    return [
        (row[0], row[1], row[2]) for row in connection.execute(changed.order_by(holdings.c.since))
    ]
