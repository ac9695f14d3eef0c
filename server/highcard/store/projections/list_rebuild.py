"""The game list as a projection. Appends keep it up, so its position moves only in a rebuild."""

from collections.abc import Iterable, Sequence
from typing import Final

from sqlalchemy import Connection, delete

from highcard.errors import CorruptGame
from highcard.store import schema
from highcard.store.database import WriteConnection
from highcard.store.projections import game_list, list_indexes
from highcard.store.projections.projection import Projection, Step
from highcard.store.reading import Span, next_span, read_span
from highcard.store.store import Store
from highcard.store.stored import StoredGame
from highcard.streams.log import read_game

# The position is the last id that was rebuilt, and this sorts after every id.
_END: Final = "~"


def derive_all(games: Iterable[StoredGame]) -> tuple[list[game_list.Derived], dict[str, str]]:
    """Return the rows of the sound games, and what is wrong with each of the others."""
    listings, damaged = [], {}
    for game in games:
        try:
            listings.append(game_list.derive(read_game(game.raw)))
        except CorruptGame as damage:
            damaged[game.raw.id] = damage.message
    return listings, damaged


async def write_rows(
    store: Store, writer: WriteConnection, listings: Sequence[game_list.Derived]
) -> None:
    games = [listing.game for listing in listings if listing.game]
    players = [row for listing in listings for row in listing.players]
    await store.database.insert(writer, schema.games, games)
    await store.database.insert(writer, schema.players, players)


async def _advance(store: Store, writer: WriteConnection, after: str) -> Step | None:
    """A damaged game keeps the rows that it has, and a hidden one has none."""
    if after == _END:
        return None

    def next_page(connection: Connection) -> tuple[Span, list[StoredGame]]:
        span = next_span(connection, after)
        games = read_span(connection, store.database, span, derived=False, is_current=True)
        return span, [game for game in games if not game.withdrawn]

    await store.database.exclude_writers(writer)
    span, games = await store.database.read(next_page)
    listings, damaged = derive_all(games)
    for table in (schema.games, schema.players, schema.player_games):
        outdated = span.holds(table.c.game) & table.c.game.not_in(damaged)
        await writer.connection.execute(delete(table).where(outdated))
    await write_rows(store, writer, listings)
    return Step(span.last or _END, len(listings), list(damaged.values()))


GAME_LIST: Final = Projection(
    game_list.NAME,
    game_list.VERSION,
    (schema.games, schema.players),
    _advance,
    stays_whole=True,
    equip=list_indexes.equip,
)
