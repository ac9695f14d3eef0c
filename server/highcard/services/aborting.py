"""Ending a table or a tournament from outside its server, as another server might."""

from contextlib import suppress
from typing import Final

from highcard.errors import BadInput, CorruptGame, StorageFailed
from highcard.game.commands import RESTORED, Abort
from highcard.game.dealer import Dealer
from highcard.rulesets.catalog import BUILT_IN
from highcard.rulesets.formats import read_game
from highcard.store import admin_log
from highcard.store.database import Conflict
from highcard.store.store import Store
from highcard.store.stored import StoredStream
from highcard.streams.recorder import Recorder
from highcard.streams.signing import Signer
from highcard.system.clock import timestamp
from highcard.tournaments.commands import Cancel
from highcard.tournaments.decide import decide
from highcard.tournaments.log import read_tournament

_BY_OPERATOR: Final = "the server's operator ended it"


async def abort(store: Store, record_id: str, signer: Signer, reason: str = _BY_OPERATOR) -> str:
    """End a game or a tournament, and return which it was."""
    with suppress(Conflict):
        async with store.database.writing() as writer:
            await admin_log.lock(writer)
            # However fast the table plays, it cannot get in between this read and this write.
            await store.database.exclude_writers(writer)
            stored = await store.history(record_id, None)
            if stored.raw.seal:
                raise BadInput(f"{stored.kind} {record_id} has already ended")
            end = _aborted if stored.kind == "game" else _cancelled
            if not await store.write(writer, [end(stored, signer, reason)]):
                await admin_log.record(store, writer, "abort", [record_id])
                return stored.kind
    raise StorageFailed(f"it refuses the events of {record_id}")


async def abort_exposed(store: Store, signer: Signer) -> None:
    """End the games that were running when the database went back in time."""
    for game_id in await store.exposed():
        # Another server may have got there first, and a damaged game cannot be played anyway.
        with suppress(BadInput, CorruptGame):
            await abort(store, game_id, signer, RESTORED)


def _cancelled(stored: StoredStream, signer: Signer, reason: str) -> StoredStream:
    recorder = Recorder(read_tournament(stored.raw), decide)
    recorder.run(Cancel(reason), timestamp())
    return StoredStream.of_tournament(recorder.written(signer))


def _aborted(stored: StoredStream, signer: Signer, reason: str) -> StoredStream:
    game = read_game(stored.raw).state
    dealer = Dealer(str(stored.secrets.get(1, "")))
    if dealer.commitment(game.id) != game.created.commitment:
        raise CorruptGame(game.id, "its secret is missing, so no audit could pass its ending")
    recorder = Recorder(game, BUILT_IN.of(game.created).referee(dealer).decide)
    recorder.run(Abort(reason), timestamp())
    return StoredStream.of(recorder.written(signer))
