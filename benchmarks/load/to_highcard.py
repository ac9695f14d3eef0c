"""Visitors who speak Highcard's protocol."""

import secrets
from collections.abc import Sequence
from typing import Any, Final

import msgspec

from benchmarks.errors import Invalid, require
from benchmarks.load.crowd import TURNS, Table, Visitor
from benchmarks.load.link import Link

# A clock runs, as by default, but the first table's must outlast the seating of all the others.
CLOCK_SECONDS: Final = 600


class _Event(msgspec.Struct, gc=False):
    seq: int
    type: str
    seat: int = -1
    slot: int = -1
    by: str = "player"


class _Message(msgspec.Struct, gc=False):
    ok: bool = False
    events: tuple[_Event, ...] = ()
    error: Any = None


_decode: Final = msgspec.json.Decoder(_Message).decode


class HighcardVisitor(Visitor):
    def __init__(self, link: Link, seat: int | None) -> None:
        super().__init__(link, seat)
        self.game = ""
        self.slots: set[int] = set()
        self.seq = 0
        self._unanswered = 0
        self._finished = False

    @property
    def is_done(self) -> bool:
        return self._finished and len(self.turn_times) == TURNS and not self._unanswered

    def ask(self, op: str, **fields: object) -> Any:
        self._unanswered += 1
        self.link.send(msgspec.json.encode({"id": 0, "op": op, **fields}))
        while self._unanswered:
            for message in self.link.receive():
                self.hear(message)
                if message.startswith(b'{"id"'):
                    reply = message
        return msgspec.json.decode(reply)

    def hear(self, message: bytes) -> None:
        heard = _decode(message)
        if heard.error:
            raise Invalid(f"Highcard answered {heard.error}")
        self._unanswered -= heard.ok
        for event in heard.events:
            self.seq += 1
            if event.seq != self.seq or event.by != "player":
                raise Invalid(f"expected event {self.seq}, and no play by the clock: {event}")
            if event.type == "turn_resolved":
                self.turn_times.append(self.link.arrived_at)
            elif event.type == "card_dealt" and event.seat == self.seat:
                self.slots.add(event.slot)
            elif event.type == "game_finished":
                self._finished = True

    def next_play(self) -> bytes:
        self._unanswered += 1
        self.slots.remove(slot := min(self.slots))
        turn = len(self.play_times) + 1
        request = {"id": turn, "op": "play", "game": self.game, "turn": turn, "slot": slot}
        return msgspec.json.encode(request)


def connect(port: int, seat: int | None = None, game: str = "") -> HighcardVisitor:
    return HighcardVisitor(Link(port, f"/v1?game={game}" if game else "/v1"), seat)


def open_table(ports: Sequence[int], spectators: int) -> Table:
    """Create a table through seat 0's port, and seat each player through its own, as pages do."""
    creator = connect(ports[0])
    with creator.link.socket:
        created = creator.ask("create", clock=CLOCK_SECONDS, request=secrets.token_hex(16))
    game = created["game"]
    players = [connect(port, seat, game) for seat, port in enumerate(ports)]
    watchers = [connect(ports[0], game=game) for _ in range(spectators)]
    for watcher in watchers:
        watcher.ask("watch", game=game)
    for player, name in zip(players, ("North", "South"), strict=True):
        player.game = game
        credentials = {"token": secrets.token_hex(16), "entropy": secrets.token_hex(16)}
        joined = player.ask(
            "join", game=game, name=name, commitment=created["commitment"], **credentials
        )
        require(joined["seat"] == player.seat, "a player got another seat than the lowest")
    for player in players:
        while not player.slots:
            player.read()
    return Table([*players], [*watchers])
