"""What the worker that stores games does.

Apart from the playing, it has a core of its own, and neither a slow strategy nor Ctrl-C can
catch it with a transaction open.
"""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from msgspec import msgpack

from highcard.errors import HighcardError
from highcard.store.stored import StoredGame
from highcard.streams.log import RawLog
from highcard.system.collector import collect_rarely
from highcard.system.keyfile import load_signer
from highcard_clients.cli.output import note

if TYPE_CHECKING:
    from highcard.store.store import Store

# A server that waits to write tries again every millisecond, and has to find the lock free.
_PAUSE_SECONDS: Final = 0.002
_SECONDS_BETWEEN_LEDGER_UPDATES: Final = 1
_decode_game: Final = msgpack.Decoder(StoredGame).decode


class Keeper:
    """The store is imported in the methods, so that the playing process never waits for that."""

    store: "Store"

    def __init__(self) -> None:
        self.runner = asyncio.Runner()
        self.has_failed = False
        self._open = AsyncExitStack()
        self._ledger_updated_at = time.monotonic()

    async def open(self, db: str | None, key_file: Path | None) -> None:
        from highcard.store.opening import open_store

        self.store = await self._open.enter_async_context(open_store(db, write=True))
        if warning := await self.store.key_warning(load_signer(key_file)):
            note(f"warning: {warning}")
        collect_rarely()

    async def add_games(self, games: list[bytes]) -> None:
        from highcard.store.ledger.upkeep import settle

        if lost := await self.store.append(list(map(_decode_game, games))):
            raise HighcardError(f"the database refused game {min(lost)}")
        if time.monotonic() - self._ledger_updated_at >= _SECONDS_BETWEEN_LEDGER_UPDATES:
            await settle(self.store)
            self._ledger_updated_at = time.monotonic()
        await asyncio.sleep(_PAUSE_SECONDS)

    async def add_tournament(self, tournament: RawLog) -> None:
        from highcard.store.tournaments.writing import add_tournament

        await add_tournament(self.store, tournament)

    async def close(self) -> None:
        await self._open.aclose()


_keeper: Final = Keeper()


def perform(task: Callable[..., Coroutine[Any, Any, None]], *arguments: object) -> None:
    """Run a method of the worker's Keeper. After a failure, pass over all but `close`."""
    if _keeper.has_failed and task is not Keeper.close:
        return
    _keeper.has_failed = True
    _keeper.runner.run(task(_keeper, *arguments))
    _keeper.has_failed = False
