"""What a game of format 2 costs: a move, taking it up after a restart, and a hand on disk."""

import asyncio
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from benchmarks.contest import BOARDGAME, cpu_of_play
from benchmarks.errors import require
from benchmarks.load import hearts
from benchmarks.load.crowd import PLAYS
from benchmarks.load.playing import flat_out, warm_up
from benchmarks.programs import bytes_stored, command
from benchmarks.run import OURS, Row, Run, Target
from benchmarks.servers import boardgame_server, highcard_server
from highcard.game.commands import Join, Move, Settings
from highcard.game.ruleset import Ruleset
from highcard.game.state import Game
from highcard.live.limits import Limits
from highcard.live.monitoring.metrics import Metrics
from highcard.live.tables.peers import Peers
from highcard.live.tables.registry import Registry
from highcard.rulesets.catalog import BUILT_IN
from highcard.store.opening import open_store
from highcard.store.stored import StoredStream
from highcard.streams.log import Log
from highcard.system.clock import timestamp
from highcard.system.collector import collect_rarely
from highcard.system.ids import new_dealer, new_game_id
from highcard.system.keyfile import load_signer

_CLASSIC: Final = "the classic game"
_GAMES: Final = {
    OURS: Settings(ruleset="hearts", seats=4, options={**hearts.ONE_HAND}),
    _CLASSIC: Settings(),
}


def measure(run: Run) -> list[Row]:
    tables, games = run.size((200, 1000), (20, 50))
    # As the server does before it takes games up.
    collect_rarely()
    _measure_moves(run, tables)
    for side in run.interleaved([OURS, _CLASSIC], 3):
        with tempfile.TemporaryDirectory(dir=run.folder) as folder:
            db = Path(folder, "games.db")
            run.record(side, take_up=asyncio.run(_take_up(db, _GAMES[side], games)) * 1e3)
    for side, flags in {OURS: ["--ruleset", "hearts", "--option", "hands=1"], _CLASSIC: []}.items():
        with tempfile.TemporaryDirectory(dir=run.folder) as folder:
            command("simulate", "--games", games, "--db", db := Path(folder, "games.db"), *flags)
            run.record(side, bytes=bytes_stored(db) / games)
    return [
        run.row(
            f"Moves of Hearts per server CPU-second, {tables} tables",
            "moves",
            BOARDGAME,
            Target(2, 3),
        ),
        run.row("A move's CPU, µs", "cost", _CLASSIC, Target(1.5, at_most=True)),
        run.row(
            f"Taking up {games:,} half-played games, ms",
            "take_up",
            _CLASSIC,
            Target(3, at_most=True),
        ),
        run.row("Bytes stored for a hand of Hearts", "bytes", _CLASSIC),
    ]


def _measure_moves(run: Run, tables: int) -> None:
    with ExitStack() as stack:
        ours = stack.enter_context(highcard_server(run.folder))
        sides = {OURS: ours._replace(host=partial(hearts.at_highcard, ours.port)), _CLASSIC: ours}
        if not run.only_ours:
            peer = stack.enter_context(boardgame_server())
            sides[BOARDGAME] = peer._replace(host=partial(hearts.at_boardgame, peer.port))
        for server in sides.values():
            warm_up(server.host, tables)
        for side in run.interleaved([*sides], 5):
            cost = cpu_of_play(sides[side], tables, 0, flat_out) / (tables * PLAYS)
            run.record(side, moves=1 / cost, cost=cost * 1e6)


async def _take_up(db: Path, settings: Settings, games: int) -> float:
    """Return the CPU seconds until every game is in memory and has decided its next move."""
    ruleset, signer = BUILT_IN.named(settings.ruleset), load_signer()
    async with open_store(db, write=True) as store:
        await store.append([_half_played(ruleset, settings) for _ in range(games)])
        registry = Registry(store, signer, BUILT_IN, Limits(), Metrics(), Peers())
        before = time.process_time()
        tables = await registry.load(await store.unfinished())
        for table in tables:
            game = table.log.state
            table.referee.decide(game, _next_move(game), game.at)
        seconds = time.process_time() - before
    require(len(tables) == games, f"{len(tables)} of {games} games were taken up")
    return seconds


def _half_played(ruleset: Ruleset, settings: Settings) -> StoredStream:
    dealer, at = new_dealer(), timestamp()
    recorder = ruleset.record(new_game_id(), settings, at, dealer)
    for name in "NESW"[: settings.seats]:
        recorder.run(Join(name), at)
    for _ in range(PLAYS // 2):
        recorder.run(_next_move(recorder.state), at)
    return replace(
        StoredStream.of(Log(recorder.state, recorder.entries)), secrets={1: dealer.secret}
    )


def _next_move(game: Game) -> Move:
    seat = game.to_move()[0]
    asked = game.asked(seat)
    choice = asked.choices[:1] if asked and asked.choices else 0
    return Move(seat, game.prompt_of(seat), choice, "player")
