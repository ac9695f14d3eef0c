"""Who is at a table: the followers on this server, and what other servers say of theirs."""

import time

from highcard.game.events import PlayerJoined
from highcard.game.state import Game
from highcard.live.sending.frames import frame
from highcard.live.sending.outbox import Outbox
from highcard.live.tables.presence import Presence
from highcard.protocol.messages import UnseatedPush


class Follower:
    """One connection at one table."""

    __slots__ = ("caught_up", "holder", "is_attending", "outbox", "seated_at", "seq")

    def __init__(self, outbox: Outbox) -> None:
        self.outbox = outbox
        self.is_attending = False
        self.holder: PlayerJoined | None = None
        self.seated_at = 0.0
        # The last event sent.
        self.seq = 0
        self.caught_up = False


class Attendance:
    __slots__ = ("_game_id", "elsewhere", "seated", "spectators")

    def __init__(self, game_id: str) -> None:
        self.seated: dict[int, Follower] = {}
        # In the order of arrival, which is that of their memory, and so the quickest to push in.
        self.spectators: dict[Follower, None] = {}
        # By server.
        self.elsewhere: dict[str, Presence] = {}
        self._game_id = game_id

    def __len__(self) -> int:
        return len(self.seated) + len(self.spectators)

    def everyone(self) -> list[Follower]:
        return [*self.seated.values(), *self.spectators]

    def add_spectator(self, follower: Follower) -> None:
        follower.is_attending = True
        self.spectators[follower] = None

    def seat(self, follower: Follower, holder: PlayerJoined) -> None:
        if self.seated.get(holder.seat, follower) is not follower:
            self._unseat(holder.seat)
        self.spectators.pop(follower, None)
        follower.is_attending, follower.holder, follower.seated_at = True, holder, time.time()
        self.seated[holder.seat] = follower

    def remove(self, follower: Follower) -> None:
        if follower.holder:
            self._stand_up(follower.holder.seat)
        follower.is_attending = False
        self.spectators.pop(follower, None)

    def release_vacated_seats(self, game: Game) -> None:
        for seat, follower in list(self.seated.items()):
            if game.entrants[seat] != follower.holder:
                self._stand_up(seat)

    def hear_from(self, others: dict[str, Presence]) -> None:
        self.elsewhere = others
        for other in others.values():
            for seat, seated_at in other.seated.items():
                if (ours := self.seated.get(seat)) and ours.seated_at < seated_at:
                    self._unseat(seat)

    def count(self) -> tuple[list[int], int]:
        """Return the remote seats whose player is here, and the spectators, on all servers."""
        seats, watching = sorted(self.seated), len(self.spectators)
        for other in self.elsewhere.values():
            seats = sorted({*seats, *other.seated})
            watching += other.watching
        return seats, watching

    def _unseat(self, seat: int) -> None:
        """Tell a seat's connection that a newer one has it."""
        self._stand_up(seat).outbox.send(frame(UnseatedPush(self._game_id, seat)))

    def _stand_up(self, seat: int) -> Follower:
        follower = self.seated.pop(seat)
        follower.holder = None
        self.spectators[follower] = None
        return follower
