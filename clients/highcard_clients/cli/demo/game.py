"""`highcard demo`: one game, streamed, stored, replayed and reviewed; then more to watch."""

import shutil
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Final

from highcard.errors import HighcardError
from highcard.live.app import PortUnavailable, Server
from highcard.rulesets.formats import rebuild, transcript
from highcard.rulesets.highcard.game_file import MAX_GAME_FILE_BYTES
from highcard.rulesets.highcard.review import review
from highcard.rulesets.highcard.review.words import headline
from highcard.rulesets.highcard.strategies import HIGHEST
from highcard.services.database_source import open_database
from highcard.system.shell import command_line
from highcard_clients.cli.demo.hearts import Tables, keep_tables, open_tables
from highcard_clients.cli.demo.tournament import hold_tournaments, running_tournament
from highcard_clients.cli.hosting.embedded import embedded_server, with_spares
from highcard_clients.cli.hosting.serving import stop_signal
from highcard_clients.cli.output import note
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
        turns = await _replay(db, game, streamed)
        _suggest_commands(server, game)
        if stays:
            stop, client = stop_signal(), await stack.enter_async_context(Client(server.url))
            tournament = await running_tournament(client)
            hearts = await open_tables(client)
            _suggest_sights(client, tournament, f"{client.address.link(game)}?turn={turns}", hearts)
            for upkeep in (hold_tournaments(client, tournament), keep_tables(client)):
                stack.callback(server.spawn(upkeep).cancel)
            await server.run_until(stop)


async def _stream(server: Server, pace: float) -> tuple[str, str]:
    names, seed = read_game_file(_GAME_FILE, MAX_GAME_FILE_BYTES)
    async with Client(server.url) as client:
        game = await client.create(bots=[(HIGHEST, n) for n in names], seed=seed, pace=pace)
        note(f"Streaming cardgame.txt ({' against '.join(names)}, seed {seed}) over a websocket.")
        note(f"Watch it in a browser: {client.address.link(game)}\n")
        return game, await print_live(await client.watch(game))


async def _replay(db: str | None, game: str, streamed: str) -> int:
    """Return the number of turns."""
    async with open_database(db) as database:
        events = (await database.view(game)).events
    if transcript(events) != streamed:
        raise HighcardError(f"the replay of game {game} differs from what was streamed")
    note(
        f"\nReplayed from the {len(events)} events in the database: "
        f"the replay and the stream agree, all {len(streamed.encode())} bytes."
    )
    note(f"Why it went so: {headline(review(events))}")
    return rebuild(events).turns


def _suggest_commands(server: Server, game: str) -> None:
    note("\nReplay it, audit it, and read its review:")
    note(_command("replay", game, "--db", server.database))
    note(_command("audit", game, "--db", server.database, "--key", server.public_key))
    note(_command("review", game, "--db", server.database))


def _suggest_sights(client: Client, tournament: str, review_link: str, hearts: Tables) -> None:
    address = client.address
    note("\nIn a browser:")
    note(f"  Hearts, to watch     {address.link(hearts.to_watch)}")
    note(f"  Hearts, to join      {address.link(hearts.to_join)}")
    note(f"  a tournament, live   {address.tournament_link(tournament)}")
    note(f"  this game's review   {review_link}")
    note(f"  the lobby, to play   {address}/")
    note("\nOr in another terminal:")
    note(_command("watch", address.tournament_link(tournament)))
    note(_command("play", address.link(hearts.to_join)))
    note(_command("play", "--server", str(address)))
    note("\nCtrl-C stops the server.")


def _command(*words: str) -> str:
    return f"  {command_line(*_program(), *words)}"


def _program() -> list[str]:
    """Return how to start this program again: `make demo` has not put it on the PATH."""
    started = Path(sys.argv[0]).absolute()
    if started.suffix == ".py":
        return [sys.executable, "-m", "highcard_clients.cli"]
    on_path = shutil.which("highcard")
    return ["highcard" if on_path and Path(on_path).parent == started.parent else str(started)]
