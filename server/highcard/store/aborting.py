"""Ending a table from outside its server, which finds out as it would from another server."""

from contextlib import suppress
from typing import Final

from highcard.errors import BadInput, CorruptGame, StorageFailed
from highcard.record.log import Log
from highcard.record.recorder import Recorder
from highcard.record.signing import Signer
from highcard.rules.commands import Abort
from highcard.rules.dealer import Dealer
from highcard.store import admin_log
from highcard.store.database import Conflict
from highcard.store.store import Store
from highcard.store.stored import StoredGame
from highcard.system.clock import timestamp

_REASON: Final = "the server's operator ended it"


async def abort_game(store: Store, game_id: str, signer: Signer) -> None:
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
    log = Log.read(stored.raw)
    game = log.game
    if game.ending:
        raise BadInput(f"game {game.id} has already ended")
    dealer = Dealer(str(stored.secrets.get(1, "")))
    if dealer.commitment(game.id) != game.created.commitment:
        raise CorruptGame(game.id, "its secret is missing, so no audit could pass its ending")
    recorder = Recorder(game, log.entries[-1].hash, dealer)
    recorder.run(Abort(_REASON), timestamp())
    return StoredGame.of(Log(game, recorder.entries, signer.seal(game.id, game.seq, recorder.head)))
