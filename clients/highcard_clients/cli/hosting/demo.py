"""`highcard demo`: one game, streamed, stored and replayed."""

import shutil
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Final

from highcard.errors import HighcardError
from highcard.live.app import PortUnavailable, Server
from highcard.rules.turns import HOUSE_RULE
from highcard.store.opening import open_store
from highcard.text.game_file import MAX_GAME_FILE_BYTES
from highcard.text.transcript import transcript
from highcard_clients.cli.hosting.embedded import embedded_server, with_spares
from highcard_clients.cli.hosting.serving import stop_signal
from highcard_clients.cli.output import command_line, note
from highcard_clients.cli.running import read_game_file
from highcard_clients.cli.tables.watching import print_live
from highcard_clients.sdk import Client

_GAME_FILE: Final = Path(__file__).with_name("cardgame.txt")
_EXHIBITIONS: Final = 4


async def demo(db: str | None, port: int, pace: float) -> None:
    stays = sys.stdout.isatty()
    databases = with_spares(db)
    async with AsyncExitStack() as stack:

        async def start(port: int) -> tuple[Server, str | None]:
            exhibitions = _EXHIBITIONS if stays else 0
            return await stack.enter_async_context(embedded_server(databases, port, exhibitions))

        try:
            server, db = await start(port)
        except PortUnavailable:
            server, db = await start(0)
        if server.key_warning:
            note(f"warning: {server.key_warning}")
        game, streamed = await _stream(server, pace)
        await _replay(db, game, streamed)
        _suggest(server, game, stays=stays)
        if stays:
            await server.run_until(stop_signal())


async def _stream(server: Server, pace: float) -> tuple[str, str]:
    names, seed = read_game_file(_GAME_FILE, MAX_GAME_FILE_BYTES)
    async with Client(server.url) as client:
        game = await client.create(bots=[(HOUSE_RULE, n) for n in names], seed=seed, pace=pace)
        note(f"Streaming cardgame.txt ({' against '.join(names)}, seed {seed}) over a websocket.")
        note(f"Watch it in a browser: {client.address.link(game)}\n")
        return game, await print_live(await client.watch(game))


async def _replay(db: str | None, game: str, streamed: str) -> None:
    async with open_store(db) as store:
        log = await store.log(game)
    if transcript(log.events()) != streamed:
        raise HighcardError(f"the replay of game {game} differs from what was streamed")
    note(
        f"\nReplayed from the {len(log.entries)} events in the database: "
        f"the replay and the stream agree, all {len(streamed.encode())} bytes."
    )


def _suggest(server: Server, game: str, *, stays: bool) -> None:
    def command(*words: str) -> str:
        return f"  {command_line(*_program(), *words)}"

    note("\nReplay it, and audit it:")
    note(command("replay", game, "--db", server.database))
    note(command("audit", game, "--db", server.database, "--key", server.public_key))
    if stays:
        note(f"\nMore tables are playing at {server.url}/ or, in another terminal:")
        note(command("watch", "--server", server.url))
        note(command("play", "--bot", "counter", "--server", server.url))
        note("\nCtrl-C stops the server.")


def _program() -> list[str]:
    """Return how to start this program again: `make demo` has not put it on the PATH."""
    started = Path(sys.argv[0]).absolute()
    if started.suffix == ".py":
        return [sys.executable, "-m", "highcard_clients.cli"]
    on_path = shutil.which("highcard")
    return ["highcard" if on_path and Path(on_path).parent == started.parent else str(started)]
