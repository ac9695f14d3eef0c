"""The process that stores a simulation's games.

Apart from the playing, it has a core of its own, and neither a slow strategy nor Ctrl-C can
catch it with a transaction open. It reads pickles from its parent, and answers with two.
"""

import asyncio
import pickle
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from msgspec import msgpack

from highcard.errors import HighcardError
from highcard.store.keyfile import load_signer
from highcard.store.opening import open_store
from highcard_clients.cli.simulation.storing import Batch, Failure, Opening
from highcard_clients.cli.simulation.tally import Tally

# A server that waits to write tries again every millisecond, and has to find the door open.
_PAUSE_SECONDS: Final = 0.002


async def _keep(opening: Opening, tally: Tally) -> None:
    async with open_store(opening.db, write=True) as store:
        _answer(await store.key_warning(load_signer(opening.key_file)))
        resume = 0.0
        for batch in _batches():
            await asyncio.sleep(resume - time.monotonic())
            if lost := await store.append([game for game, _ in batch]):
                raise HighcardError(f"the database refused game {min(lost)}")
            resume = time.monotonic() + _PAUSE_SECONDS
            for game, scores in batch:
                if scores:
                    tally.add(scores, len(game.raw.rows))


def _batches() -> Iterator[Batch]:
    # A batch that an interruption cut short ends the input like any other end.
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield msgpack.decode(pickle.load(sys.stdin.buffer), type=Batch)


def _answer(answer: object) -> None:
    with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as parent:
        pickle.dump(answer, parent)


def _main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    opening: Opening = pickle.load(sys.stdin.buffer)
    tally = Tally.empty(opening.seats)
    try:
        asyncio.run(_keep(opening, tally))
    except Exception as error:
        _answer(Failure.of(error, tally.games))
    else:
        _answer(tally)


if __name__ == "__main__":
    _main()
