"""How long an ordinary player waits beside one client's heavy but legal requests."""

import select
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from statistics import median
from typing import Final

import msgspec

from benchmarks.archives import archive_of
from benchmarks.errors import require
from benchmarks.load.link import PATIENCE_SECONDS, Link
from benchmarks.load.to_highcard import HighcardVisitor, connect
from benchmarks.run import OURS, RELEASE, Row, Run, Target
from benchmarks.servers import highcard_server

_IDLE: Final = "an idle server"
_STEADY: Final = "50 tables of `steady` bots at Hearts"
_SECONDS_BETWEEN_PLAYS: Final = 0.02
_TEN_COUNTERS: Final = [{"strategy": "counter", "name": f"Bot{name}"} for name in "ABCDEFGHJK"]


class _Load:
    """Connections that each send a request again as soon as one is answered."""

    def __init__(self, port: int, cleanup: ExitStack) -> None:
        self.port = port
        self.answered = 0
        self._cleanup = cleanup
        self._requests: dict[Link, bytes] = {}

    def visitor(self) -> HighcardVisitor:
        visitor = connect(self.port)
        self._cleanup.enter_context(closing(visitor.link.socket))
        return visitor

    def repeat(self, connections: int, at_once: int, op: str, **fields: object) -> None:
        request = msgspec.json.encode({"id": 0, "op": op, **fields})
        for _ in range(connections):
            link = self.visitor().link
            self._requests[link] = request
            for _ in range(at_once):
                link.send(request)

    def run_until(self, moment: float, awaited: Link | None = None) -> None:
        """Keep the load up until a moment, or until the awaited link has something to read."""
        links = {link.socket: link for link in [*self._requests, *filter(None, [awaited])]}
        while (seconds := moment - time.monotonic()) > 0:
            for ready in select.select(list(links), [], [], seconds)[0]:
                if (link := links[ready]) is awaited:
                    return
                for message in link.receive():
                    if message.startswith(b'{"id"'):
                        self.answered += message.startswith(b'{"id":0,"ok":true')
                        link.send(self._requests[link])

    def check(self) -> None:
        require(self.answered or not self._requests, "none of the load's requests was answered")


def _searches(load: _Load) -> None:
    load.repeat(6, 1, "list", status="ended", order="ended", player="highest")


def _transcripts(load: _Load) -> None:
    host = load.visitor()
    game = host.ask("create", bots=[{"strategy": "highest"}], packs=6, seed=1, clock=0)["game"]
    _play(_seated(host, game), 150, _Load(load.port, ExitStack()), pause=0)
    load.repeat(2, 200, "transcript", game=game)


def _bots(load: _Load) -> None:
    host = load.visitor()
    for _ in range(50):
        host.ask("create", seats=10, packs=6, bots=_TEN_COUNTERS, pace=0)


def _steady_bots(load: _Load) -> None:
    host, bots = load.visitor(), [{"strategy": "steady", "name": name} for name in "NESW"]
    for _ in range(50):
        host.ask("create", ruleset="hearts", options={"target": 300}, bots=bots, pace=0)


def _histories(load: _Load) -> None:
    host = load.visitor()
    bots = [{"strategy": "highest", "name": name} for name in ("North", "South")]
    game = host.ask("create", bots=bots, packs=6, pace=0)["game"]
    while host.ask("get", game=game)["table"]["status"] != "finished":
        time.sleep(0.05)
    load.repeat(10, 100, "watch", game=game)


_LOADS: Final[dict[str, Callable[[_Load], None]]] = {
    _IDLE: lambda load: None,
    "six searches at once": _searches,
    "400 requests for a long transcript": _transcripts,
    "50 tables of ten `counter` bots": _bots,
    _STEADY: _steady_bots,
    "1,000 requests to follow a long, ended game": _histories,
}


def measure(run: Run) -> list[Row]:
    games, plays = run.size((100_000, 150), (500, 40))
    archive = archive_of(run, games)
    for side in run.interleaved([*_LOADS, *run.sides(RELEASE)[1:]], 3):
        # Each of the others gets a new database, or one load's tables would outlast it.
        start = _LOADS.get(side, _LOADS[_IDLE])
        db, program = archive if start is _searches else None, OURS if side in _LOADS else side
        with highcard_server(run.folder, db, program) as server, ExitStack() as cleanup:
            waits = _waits_beside(_Load(server.port, cleanup), start, plays)
        run.record(side, median=median(waits) * 1e3, worst=max(waits) * 1e3)
    work = "A play's median wait on an idle server, ms"
    idle = run.row(work, "median", RELEASE, Target(1.05, at_most=True), ours=_IDLE)
    return [idle] + [
        run.row(f"A play's {name} wait beside {side}, ms", name, _IDLE, target, ours=side)
        for side in _LOADS
        if side != _IDLE
        for name, target in {
            "median": Target(3, 1.5, True) if side == _STEADY else Target(10, at_most=True),
            "worst": Target(50, at_most=True),
        }.items()
    ]


def _waits_beside(load: _Load, start: Callable[[_Load], None], plays: int) -> list[float]:
    player = load.visitor()
    game = player.ask("create", bots=[{"strategy": "highest"}], packs=6, clock=0)["game"]
    _play(_seated(player, game), 1, load, pause=0)
    start(load)
    waits = _play(player, plays, load, _SECONDS_BETWEEN_PLAYS)
    load.check()
    return waits


def _seated(player: HighcardVisitor, game: str) -> HighcardVisitor:
    # `ask` takes a play by a bot for a fault, so from here on only replies are read.
    player.game = game
    _call(player.link, "join", game=game, name="Cy", token="a token for the benchmark")
    return player


def _play(player: HighcardVisitor, count: int, load: _Load, pause: float) -> list[float]:
    """Play so many turns, and return the seconds from each play to its acknowledgement."""
    waits = []
    for _ in range(count):
        load.run_until(time.monotonic() + pause)
        player.play_times.append(time.time())
        turn = len(player.play_times)
        _call(player.link, "play", load, game=player.game, turn=turn, slot=0)
        waits.append(player.link.arrived_at - player.play_times[-1])
    return waits


def _call(link: Link, op: str, load: _Load | None = None, **fields: object) -> None:
    link.send(msgspec.json.encode({"id": 0, "op": op, **fields}))
    while True:
        if load:
            load.run_until(time.monotonic() + PATIENCE_SECONDS, link)
        for message in link.receive():
            if message.startswith(b'{"id"'):
                require(b'"ok":true' in message, f"Highcard answered {message!r}")
                return
