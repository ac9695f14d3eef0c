"""The process that stores a simulation's games.

Apart from the playing, it has a core of its own, and neither a slow strategy nor Ctrl-C can
catch it with a transaction open. It reads pickles from its parent, and answers with one.
"""

import asyncio
import os
import pickle
import signal
import sys
from contextlib import suppress
from queue import Queue
from threading import Thread
from typing import BinaryIO, Final

from msgspec import msgpack

from highcard.errors import HighcardError
from highcard.system.keyfile import load_signer
from highcard_clients.cli.collector import collect_rarely
from highcard_clients.cli.output import note
from highcard_clients.cli.simulation.storing import Batch, Failure, Opening
from highcard_clients.cli.simulation.tally import Tally

# A server that waits to write tries again every millisecond, and has to find the door open.
_PAUSE_SECONDS: Final = 0.002
# Lets the playing go on through the start-up, a checkpoint or a slow sync.
_BATCHES_AHEAD: Final = 8


async def _keep(opening: Opening, batches: Queue[Batch | None], tally: Tally) -> None:
    # Imported here, so that the playing need not wait for SQLAlchemy to load.
    from highcard.store.opening import open_store

    async with open_store(opening.db, write=True) as store:
        if warning := await store.key_warning(load_signer(opening.key_file)):
            note(f"warning: {warning}")
        collect_rarely()
        while batch := batches.get():
            if lost := await store.append([game for game, _ in batch]):
                raise HighcardError(f"the database refused game {min(lost)}")
            for game, scores in batch:
                if scores:
                    tally.add(scores, len(game.raw.rows))
            await asyncio.sleep(_PAUSE_SECONDS)


def _read_ahead(parent: BinaryIO, batches: Queue[Batch | None]) -> None:
    try:
        # A batch that an interruption cut short ends the input like any other end.
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                batches.put(msgpack.decode(pickle.load(parent), type=Batch))
    finally:
        batches.put(None)


def _answer(answer: object) -> None:
    with suppress(BrokenPipeError), os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as parent:
        pickle.dump(answer, parent)


def _main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Not sys.stdin, which Python cannot shut down while a thread is reading it.
    parent = os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
    opening: Opening = pickle.load(parent)
    batches: Queue[Batch | None] = Queue(_BATCHES_AHEAD)
    Thread(target=_read_ahead, args=(parent, batches), daemon=True).start()
    tally = Tally.empty(opening.seats)
    try:
        asyncio.run(_keep(opening, batches, tally))
    except Exception as error:
        _answer(Failure.of(error, tally.games))
    else:
        _answer(tally)


if __name__ == "__main__":
    _main()
