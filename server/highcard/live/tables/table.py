"""A game that is live in this server. Its state changes only through these methods."""

import time
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Final

from highcard.errors import CorruptGame, Refusal
from highcard.game.dealer import Dealer
from highcard.game.events import PlayerJoined
from highcard.game.state import Game, GameLog
from highcard.live.limits import Limits
from highcard.live.sending.frames import error_of, frame
from highcard.live.tables.attendance import Attendance, Follower
from highcard.live.tables.peers import Peers
from highcard.live.tables.presence import Presence
from highcard.live.tables.pushes import Pushes
from highcard.live.tables.status import RematchOffer, Status, tournament_of
from highcard.live.tables.timekeeper import Timekeeper, from_epoch
from highcard.protocol.messages import ErrorPush
from highcard.rulesets.catalog import Catalog
from highcard.rulesets.formats import GAMES
from highcard.store.reservations import Reservation
from highcard.streams.chain import Row
from highcard.streams.log import advance
from highcard.streams.signing import Seal, Signer

_SOON: Final = 0.02
# A crowd that arrives one by one must not cost a push to everyone for each of them.
_CROWD_SECONDS: Final = 0.5


def changes_seating(before: Game, after: Game) -> bool:
    # `evolve` replaces these, and never changes them in place.
    return before.entrants is not after.entrants or before.resigned is not after.resigned


class Table:
    def __init__(
        self,
        log: GameLog,
        secrets: Mapping[int, str],
        reservation: Reservation | None,
        signer: Signer,
        rulesets: Catalog,
        limits: Limits,
        peers: Peers,
    ) -> None:
        game = log.state
        self.id = game.id
        self.log = log
        self.secrets = dict(secrets)
        self.reservation = reservation
        self.tournament = tournament_of(reservation)
        dealer = Dealer(game.ending.secret if game.ending else secrets.get(1, ""))
        if not game.ending and dealer.commitment(self.id) != game.created.commitment:
            raise CorruptGame(self.id, "its shuffle secret is missing or wrong")
        self.ruleset = rulesets.of(game.created)
        self.referee = self.ruleset.referee(dealer)
        self.clock = Timekeeper(game, limits, for_tournament=self.tournament is not None)
        self.attendance = Attendance(self.id)
        # Why the table can no longer be used, once that is so.
        self.failure: Refusal | None = None
        self._status = Status(self.attendance, self.clock, reservation)
        self.pushes = Pushes(log, self.attendance, self._status, signer, dealer.secret)
        self._peers = peers
        self._here = Presence(since=time.time())

    def apply(self, written: GameLog, secrets: Mapping[int, str]) -> None:
        """Become what a commit has made the store."""
        log = self.log
        before, log.state, log.seal = log.state, written.state, written.seal
        log.entries += written.entries
        self._advanced(before, secrets)

    def absorb(self, rows: Sequence[Row], seal: Seal | None, secrets: Mapping[int, str]) -> None:
        """Take in events that were stored without this table's knowledge."""
        before = copy(self.log.state)
        self.log.entries += advance(GAMES, self.log.state, rows)
        self.log.seal = seal
        self._advanced(before, secrets)

    def holders(self) -> dict[str, PlayerJoined]:
        """Return each remote player, by the hash of their token."""
        entrants = filter(None, self.log.state.entrants)
        return {self.secrets[e.seq]: e for e in entrants if e.seq in self.secrets}

    def add_spectator(self, follower: Follower) -> None:
        self.attendance.add_spectator(follower)
        self._changed(_CROWD_SECONDS)

    def seat(self, follower: Follower, holder: PlayerJoined) -> None:
        self.attendance.seat(follower, holder)
        self.player_returned(holder.seat)

    def remove(self, follower: Follower) -> None:
        delay = _SOON if follower.holder else _CROWD_SECONDS
        self.attendance.remove(follower)
        self._changed(delay)

    def dismiss_everyone(self) -> None:
        self.pushes.flush()
        for follower in self.attendance.everyone():
            self.attendance.remove(follower)

    def fail(self, failure: Refusal) -> None:
        """Tell the followers that the game can no longer be followed here, and let them go."""
        self.failure = failure
        message = frame(ErrorPush(self.id, error_of(failure)))
        for follower in self.attendance.everyone():
            follower.outbox.send(message)
            self.attendance.remove(follower)

    def player_returned(self, seat: int) -> None:
        self._here.returned[seat] = self.log.state.seq
        self.clock.player_returned(seat, self.log.state.seq)
        self._changed()

    def restart_clock(self) -> None:
        self._here.clock_restarted = time.time()
        self.clock.restart(time.monotonic())
        self._changed()

    def show_rematch(self, offer: RematchOffer) -> None:
        if offer.version > self._status.rematch.version:
            self._status.rematch = offer
            self._changed()

    def withdraw_rematch(self, game_id: str) -> None:
        if self._status.rematch.game == game_id:
            self.show_rematch(RematchOffer(self._status.rematch.version + 1))

    def presence(self) -> Presence:
        here, attendance = self._here, self.attendance
        here.seated = {seat: follower.seated_at for seat, follower in attendance.seated.items()}
        here.watching = len(attendance.spectators)
        here.rematch_version, here.rematch = self._status.rematch
        return here

    def take_up_anew(self) -> None:
        """Count as the last of the servers to have come to this table."""
        self._here.since = time.time()

    def hear_from(self, others: dict[str, Presence]) -> None:
        """Take in what the other servers that hold this table say of it."""
        self.attendance.hear_from(others)
        for other in others.values():
            for seat, seq in other.returned.items():
                self.clock.player_returned(seat, seq)
            self.clock.restart(from_epoch(other.clock_restarted))
            self.show_rematch(RematchOffer(other.rematch_version, other.rematch))
        self._changed()

    def _advanced(self, before: Game, secrets: Mapping[int, str]) -> None:
        game = self.log.state
        if changes_seating(before, game):
            self.secrets.update(secrets)
            self.attendance.release_vacated_seats(game)
            self._changed()
        self.pushes.note(new_turn=self.clock.advanced(game))

    def _changed(self, delay: float = _SOON) -> None:
        """Note that the `table` push is out of date."""
        if self.attendance:
            self.pushes.announce_status(delay)
        self._peers.changed(self.id)
