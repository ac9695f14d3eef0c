"""Ending a table or a tournament from outside its server, as another server might."""

from contextlib import suppress
from typing import Final

from highcard.errors import BadInput, CorruptGame, StorageFailed
from highcard.game.commands import Abort
from highcard.game.dealer import Dealer
from highcard.store import admin_log
from highcard.store.database import Conflict
from highcard.store.store import Store
from highcard.store.stored import StoredGame
from highcard.store.tournaments.reading import StoredTournament, fetch, fetch_stored
from highcard.store.tournaments.writing import append
from highcard.streams.log import Log, read_game
from highcard.streams.recorder import Recorder
from highcard.streams.signing import Signer
from highcard.system.clock import timestamp
from highcard.tournaments.commands import Cancel
from highcard.tournaments.log import TournamentRecorder, read_tournament

_REASON: Final = "the server's operator ended it"
_TRIES: Final = 20


async def abort(store: Store, record_id: str, signer: Signer) -> str:
    """End a game or a tournament, and return which it was."""
    if (await fetch_stored(store, record_id, most=1)).raw.rows:
        await _cancel_tournament(store, record_id, signer)
        return "tournament"
    await _abort_game(store, record_id, signer)
    return "game"


async def _cancel_tournament(store: Store, tournament_id: str, signer: Signer) -> None:
    for _ in range(_TRIES):
        recorder = TournamentRecorder(read_tournament(await fetch(store, tournament_id)))
        if recorder.tournament.ending:
            raise BadInput(f"tournament {tournament_id} has already ended")
        recorder.run(Cancel(_REASON), timestamp())
        if await append(store, StoredTournament(recorder.written(signer)), recorder.tournament):
            async with store.database.writing() as writer:
                return await admin_log.record(store, writer, "abort", [tournament_id])
    raise StorageFailed("the tournament keeps changing; try again")


async def _abort_game(store: Store, game_id: str, signer: Signer) -> None:
    with suppress(Conflict):
        async with store.database.writing() as writer:
            await admin_log.lock(writer)
            # However fast the table plays, it cannot get in between this read and this write.
            await store.database.exclude_writers(writer)
            ending = _ending(await store.history(game_id), signer)
            if not await store.write(writer, [ending]):
                return await admin_log.record(store, writer, "abort", [game_id])
    raise StorageFailed("it refuses this game's events")


def _ending(stored: StoredGame, signer: Signer) -> StoredGame:
    log = read_game(stored.raw)
    game = log.state
    if game.ending:
        raise BadInput(f"game {game.id} has already ended")
    dealer = Dealer(str(stored.secrets.get(1, "")))
    if dealer.commitment(game.id) != game.created.commitment:
        raise CorruptGame(game.id, "its secret is missing, so no audit could pass its ending")
    recorder = Recorder(game, log.entries[-1].hash, dealer)
    recorder.run(Abort(_REASON), timestamp())
    return StoredGame.of(Log(game, recorder.entries, signer.seal(game.id, game.seq, recorder.head)))
