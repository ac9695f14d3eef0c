"""Visitors to the bare relay. It knows no game, so its players send what spectators should get."""

import secrets
from typing import Final

import msgspec

from benchmarks.load.crowd import TURNS, Table
from benchmarks.load.link import Link
from benchmarks.load.to_highcard import HighcardVisitor

# About what Highcard writes to a spectator for a turn's first play, and for its last.
_BYTES_BY_SEAT: Final = (150, 1050)


class RelayVisitor(HighcardVisitor):
    """It reads and checks pushes as a visitor to Highcard does, so that both loads cost alike."""

    @property
    def is_done(self) -> bool:
        return len(self.turn_times) == TURNS

    @property
    def may_play(self) -> bool:
        # Only the order of arrival numbers the events here, so the seats take turns.
        return super().may_play and self.seq % 2 == self.seat

    def next_play(self) -> bytes:
        assert self.seat is not None
        event = {"seq": self.seq + 1, "type": ("card_played", "turn_resolved")[self.seat]}
        return msgspec.json.encode({"events": [event]}).ljust(_BYTES_BY_SEAT[self.seat])


def open_table(port: int, spectators: int) -> Table:
    room = f"/{secrets.token_hex(8)}"
    return Table(
        [RelayVisitor(Link(port, room), seat) for seat in (0, 1)],
        [RelayVisitor(Link(port, room), None) for _ in range(spectators)],
    )
