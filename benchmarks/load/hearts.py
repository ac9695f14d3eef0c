"""Four players of one hand of Hearts with no pass, on either server. Each plays its first card."""

import secrets
from typing import Any, Final

import msgspec

from benchmarks.errors import Invalid
from benchmarks.load.crowd import PLAYS, Table, Visitor
from benchmarks.load.link import Link
from benchmarks.load.to_boardgame import SocketIoVisitor
from benchmarks.load.to_highcard import CLOCK_SECONDS, connect

ONE_HAND: Final = {"hands": 1, "passing": False}


class _Event(msgspec.Struct, gc=False):
    seq: int
    type: str
    by: str = "player"


class _Message(msgspec.Struct, gc=False):
    push: str = ""
    events: tuple[_Event, ...] = ()
    prompt: int = 0
    choices: tuple[str, ...] = ()
    error: Any = None


_decode: Final = msgspec.json.Decoder(_Message).decode


class _AtHighcard(Visitor):
    def __init__(self, port: int, game: str, seat: int) -> None:
        super().__init__(Link(port, f"/v1?game={game}"), seat)
        self._game, self._seq, self._unanswered, self._finished = game, 0, 1, False
        self._asked: _Message | None = None
        secret = {"token": secrets.token_hex(16), "entropy": secrets.token_hex(16)}
        join = {"id": 0, "op": "join", "game": game, "name": "NESW"[seat], "ruleset": "hearts"}
        self.link.send(msgspec.json.encode(join | secret))
        while self._unanswered:
            self.read()

    @property
    def may_play(self) -> bool:
        return self._asked is not None

    @property
    def is_done(self) -> bool:
        return self._finished and len(self.play_times) == PLAYS // 4 and not self._unanswered

    def hear(self, message: bytes) -> None:
        heard = _decode(message)
        if heard.error:
            raise Invalid(f"Highcard answered {heard.error}")
        self._unanswered -= not heard.push
        self._asked = heard if heard.push == "prompt" else self._asked
        for event in heard.events:
            self._seq += 1
            if event.seq != self._seq or event.by != "player":
                raise Invalid(f"expected event {self._seq}, and no move by the clock: {event}")
            self._finished = event.type == "game_finished"

    def next_play(self) -> bytes:
        assert self._asked
        asked, self._asked, self._unanswered = self._asked, None, self._unanswered + 1
        move = {"game": self._game, "prompt": asked.prompt, "choice": asked.choices[:1]}
        return msgspec.json.encode({"id": 1, "op": "move", **move})


class _Hand(msgspec.Struct, gc=False):
    legal: list[int]


class _Hearts(msgspec.Struct, gc=False):
    players: dict[int, _Hand]


class _AtBoardgame(SocketIoVisitor[_Hearts]):
    @property
    def may_play(self) -> bool:
        return self.played_at != self.state.moves and bool(self._legal)

    @property
    def is_done(self) -> bool:
        return self.state.moves == PLAYS

    @property
    def _legal(self) -> list[int]:
        return self.state.game.players[self.seat or 0].legal

    def next_play(self) -> bytes:
        return self.move(self._legal[0])


def at_highcard(port: int, spectators: int) -> Table:
    creator = connect(port)
    with creator.link.socket:
        game = creator.ask("create", ruleset="hearts", options=ONE_HAND, clock=CLOCK_SECONDS)
    return Table([_AtHighcard(port, game["game"], seat) for seat in range(4)], [])


def at_boardgame(port: int, spectators: int) -> Table:
    match = secrets.token_hex(8)
    return Table([_AtBoardgame(port, "hearts", _Hearts, match, seat, 4) for seat in range(4)], [])
