"""Visitors who speak boardgame.io's protocol: Socket.IO over a websocket."""

import secrets
from typing import Any, Final

import msgspec

from benchmarks.errors import Invalid
from benchmarks.load.crowd import PLAYS, TURNS, Table, Visitor
from benchmarks.load.link import Link

_OPENED, _PING, _PONG = b"0", b"2", b"3"
_CONNECT: Final = b"40/highcard,"
_EVENT: Final = b"42/highcard,"


class _Player(msgspec.Struct, gc=False):
    hand: list[int | None]


class _Game(msgspec.Struct, gc=False):
    turn: int
    players: dict[int, _Player]


class _State(msgspec.Struct, gc=False, rename={"game": "G", "moves": "_stateID"}):
    game: _Game
    moves: int


class _Synced(msgspec.Struct, gc=False):
    state: _State


class _Sync(msgspec.Struct, array_like=True, tag="sync"):
    match: str
    synced: _Synced


class _Update(msgspec.Struct, array_like=True, tag="update"):
    match: str
    state: _State


class _MatchData(msgspec.Struct, array_like=True, tag="matchData"):
    match: str


_decode: Final = msgspec.json.Decoder[Any](_Sync | _Update | _MatchData).decode


class BoardgameVisitor(Visitor):
    def __init__(self, port: int, match: str, seat: int | None) -> None:
        super().__init__(Link(port, "/socket.io/?EIO=4&transport=websocket"), seat)
        self._match = match
        self._player_id = None if seat is None else str(seat)
        self._state = _State(_Game(0, {}), -1)
        while self._state.moves < 0:
            self.read()

    @property
    def is_done(self) -> bool:
        return self._state.moves == PLAYS and len(self.turn_times) == TURNS

    def hear(self, message: bytes) -> None:
        if message.startswith(_EVENT):
            event = _decode(message[len(_EVENT) :])
            if isinstance(event, _Update):
                self._advance(event.state)
            elif isinstance(event, _Sync):
                self._state = event.synced.state
        elif message == _PING:
            self.link.send(_PONG)
        elif message.startswith(_OPENED):
            self.link.send(_CONNECT)
        elif message.startswith(_CONNECT):
            self.link.send(_event("sync", self._match, self._player_id, None, 2))
        else:
            raise Invalid(f"boardgame.io sent {message!r}")

    def next_play(self) -> bytes:
        assert self.seat is not None
        hand = self._state.game.players[self.seat].hand
        slot = next(slot for slot, card in enumerate(hand) if card is not None)
        move = {"type": "play", "args": [slot], "playerID": self._player_id}
        action = {"type": "MAKE_MOVE", "payload": move}
        return _event("update", action, self._state.moves, self._match, self._player_id)

    def _advance(self, state: _State) -> None:
        if state.moves != self._state.moves + 1:
            raise Invalid(f"boardgame.io sent move {state.moves} after {self._state.moves}")
        if state.game.turn > self._state.game.turn:
            self.turn_times.append(self.link.arrived_at)
        self._state = state


def open_table(port: int, spectators: int) -> Table:
    match = secrets.token_hex(8)
    return Table(
        [BoardgameVisitor(port, match, seat) for seat in (0, 1)],
        [BoardgameVisitor(port, match, None) for _ in range(spectators)],
    )


def _event(*arguments: object) -> bytes:
    return _EVENT + msgspec.json.encode(arguments)
