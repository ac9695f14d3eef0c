"""The rows that are derived from a tournament: its place in the list, and which games are its."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from sqlalchemy import delete, insert, select, update

from highcard.store.database import WriteConnection
from highcard.store.projections.projection import Projection, Step
from highcard.store.store import Store
from highcard.store.tournaments import tables
from highcard.store.tournaments.reading import id_after, read_stored
from highcard.streams.chain import canonical
from highcard.tournaments.log import CorruptTournament, read_tournament
from highcard.tournaments.state import Round, Tournament
from highcard.tournaments.view import summarize


class ListRow(NamedTuple):
    tournament: str
    seq: int
    status: str
    unlisted: bool
    created_at: str
    summary: str


def list_row(tournament: Tournament) -> ListRow:
    summary = summarize(tournament)
    text = canonical(summary).decode()
    return ListRow(
        summary.id, tournament.seq, summary.status, summary.unlisted, summary.created_at, text
    )


def games_of(rounds: Iterable[Round]) -> set[str]:
    return {pairing.game for played in rounds for pairing in played.pairings if pairing.game}


async def write_rows(
    store: Store, writer: WriteConnection, tournament: Tournament, new_games: Iterable[str]
) -> None:
    values, listed = list_row(tournament)._asdict(), tables.tournaments
    changing = update(listed).where(listed.c.tournament == tournament.id).values(values)
    if not (await writer.connection.execute(changing)).rowcount:
        await writer.connection.execute(insert(listed).values(values))
    rows = [(tournament.id, game_id) for game_id in sorted(new_games)]
    await store.database.insert(writer, tables.games, rows)


async def _derive_next(store: Store, writer: WriteConnection, after: str) -> Step | None:
    connection, listed, games = writer.connection, tables.tournaments.c, tables.games.c
    tournament_id = await connection.run_sync(id_after, after)
    if tournament_id is None:
        return None
    # Every append changes this row, so none can come between the reading and the writing.
    ours = select(listed.seq).where(listed.tournament == tournament_id)
    await connection.execute(ours.with_for_update())
    stored = await connection.run_sync(read_stored, store.database, tournament_id)
    try:
        tournament = read_tournament(stored.raw)
    except CorruptTournament as damage:
        return Step(tournament_id, 0, [damage.message])
    await connection.execute(delete(tables.games).where(games.tournament == tournament_id))
    await write_rows(store, writer, tournament, games_of(tournament.rounds))
    return Step(tournament_id, 0)


TOURNAMENT_LIST: Final = Projection(
    "tournament_list", 1, (tables.tournaments, tables.games), _derive_next, stays_whole=True
)
