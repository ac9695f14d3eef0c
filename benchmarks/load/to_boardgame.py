"""Visitors who speak boardgame.io's protocol: Socket.IO over a websocket."""

import secrets
from functools import cache
from typing import Any, Generic, TypeVar

import msgspec

from benchmarks.errors import Invalid
from benchmarks.load.crowd import PLAYS, TURNS, Table, Visitor
from benchmarks.load.link import Link

_OPENED, _PING, _PONG = b"0", b"2", b"3"

_G = TypeVar("_G")


class _State(msgspec.Struct, Generic[_G], rename={"game": "G", "moves": "_stateID"}):
    game: _G
    moves: int


class _Synced(msgspec.Struct, Generic[_G]):
    state: _State[_G]


class _Sync(msgspec.Struct, Generic[_G], array_like=True, tag="sync"):
    match: str
    synced: _Synced[_G]


class _Update(msgspec.Struct, Generic[_G], array_like=True, tag="update"):
    match: str
    state: _State[_G]


class _MatchData(msgspec.Struct, array_like=True, tag="matchData"):
    match: str


@cache
def _decoder(game: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(_Sync[game] | _Update[game] | _MatchData)


class SocketIoVisitor(Visitor, Generic[_G]):
    """It keeps the state of a game, of which `shape` is the part that it reads."""

    state: _State[_G]

    def __init__(
        self, port: int, name: str, shape: Any, match: str, seat: int | None, seats: int
    ) -> None:
        super().__init__(Link(port, "/socket.io/?EIO=4&transport=websocket"), seat)
        self.played_at = -1
        self._connect, self._event = f"40/{name},".encode(), f"42/{name},".encode()
        self._decode = _decoder(shape).decode
        self._match, self._seats = match, seats
        self._player_id = None if seat is None else str(seat)
        while not hasattr(self, "state"):
            self.read()

    def hear(self, message: bytes) -> None:
        if message.startswith(self._event):
            event = self._decode(message[len(self._event) :])
            if isinstance(event, _Update):
                self.advance(event.state)
            elif isinstance(event, _Sync):
                self.state = event.synced.state
        elif message == _PING:
            self.link.send(_PONG)
        elif message.startswith(_OPENED):
            self.link.send(self._connect)
        elif message.startswith(self._connect):
            self.link.send(self._framed("sync", self._match, self._player_id, None, self._seats))
        else:
            raise Invalid(f"boardgame.io sent {message!r}")

    def advance(self, state: _State[_G]) -> None:
        if state.moves != self.state.moves + 1:
            raise Invalid(f"boardgame.io sent move {state.moves} after {self.state.moves}")
        self.state = state

    def move(self, argument: int) -> bytes:
        self.played_at = self.state.moves
        move = {"type": "play", "args": [argument], "playerID": self._player_id}
        action = {"type": "MAKE_MOVE", "payload": move}
        return self._framed("update", action, self.state.moves, self._match, self._player_id)

    def _framed(self, *arguments: object) -> bytes:
        return self._event + msgspec.json.encode(arguments)


class _Player(msgspec.Struct, gc=False):
    hand: list[int | None]


class _Classic(msgspec.Struct, gc=False):
    turn: int
    players: dict[int, _Player]


class _AtClassic(SocketIoVisitor[_Classic]):
    @property
    def is_done(self) -> bool:
        return self.state.moves == PLAYS and len(self.turn_times) == TURNS

    def advance(self, state: _State[_Classic]) -> None:
        if state.game.turn > self.state.game.turn:
            self.turn_times.append(self.link.arrived_at)
        super().advance(state)

    def next_play(self) -> bytes:
        hand = self.state.game.players[self.seat or 0].hand
        return self.move(next(slot for slot, card in enumerate(hand) if card is not None))


def open_table(port: int, spectators: int) -> Table:
    match = secrets.token_hex(8)
    visitors: list[Visitor] = [
        _AtClassic(port, "highcard", _Classic, match, seat, 2)
        for seat in (0, 1, *[None] * spectators)
    ]
    return Table(visitors[:2], visitors[2:])
