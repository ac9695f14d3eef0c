"""The lists as a projection. Appends keep them up, so its position moves only in a rebuild."""

from collections.abc import Iterable, Sequence
from typing import Final

from sqlalchemy import Connection, delete

from highcard.store import list_rows, schema
from highcard.store.database import WriteConnection
from highcard.store.list_rows import Derived
from highcard.store.projection import Projection, Step
from highcard.store.reading import Span, next_span, read_span
from highcard.store.store import Store
from highcard.store.stored import DAMAGE, StoredStream

# The position is the last id that was rebuilt, and this sorts after every id.
_END: Final = "~"


def derive_all(streams: Iterable[StoredStream]) -> tuple[list[Derived], dict[str, str]]:
    """Return the rows of the sound streams, and what is wrong with each of the others."""
    listings, damaged = [], {}
    for stream in streams:
        try:
            listings.append(stream.due_rows())
        except DAMAGE as damage:
            damaged[stream.raw.id] = damage.message
    return listings, damaged


async def write_rows(store: Store, writer: WriteConnection, listings: Sequence[Derived]) -> None:
    for table in schema.LISTS:
        rows = [row for listing in listings for row in listing.get(table.name, ())]
        await store.database.insert(writer, table, rows)


async def _advance(store: Store, writer: WriteConnection, after: str) -> Step | None:
    """A damaged stream keeps the rows that it has, and a hidden one has none."""
    if after == _END:
        return None

    def next_page(connection: Connection) -> tuple[Span, list[StoredStream]]:
        span = next_span(connection, after)
        streams = read_span(connection, store.database, span, None, derived=False)
        return span, [stream for stream in streams if not stream.withdrawn]

    await store.database.exclude_writers(writer)
    span, streams = await store.database.read(next_page)
    listings, damaged = derive_all(streams)
    for table in schema.LISTS:
        outdated = span.holds(table.c[0]) & table.c[0].not_in(damaged)
        await writer.connection.execute(delete(table).where(outdated))
    await write_rows(store, writer, listings)
    games = sum("games" in listing for listing in listings)
    return Step(span.last or _END, games, list(damaged.values()))


LISTS: Final = Projection(
    list_rows.NAME, list_rows.VERSION, schema.LISTS, _advance, stays_whole=True
)
