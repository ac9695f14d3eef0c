"""A tournament that a client follows, and one that it has entered."""

import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, Protocol

import msgspec
from msgspec.structs import replace

from highcard.errors import HighcardError, Refusal
from highcard.game.strategies import AnyStrategy
from highcard.protocol import tournaments as p
from highcard.protocol.base import Done
from highcard.protocol.masks import stand_in
from highcard.tournaments.view import RoundView, Standing, TournamentView
from highcard_clients.sdk.channel import Channel, Frame
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.errors import Unreachable
from highcard_clients.sdk.follower import Followed, Follower
from highcard_clients.sdk.seat import Seat
from highcard_clients.sdk.tournament_tokens import EntryLock, forget


class Join(Protocol):
    async def __call__(self, game: str, name: str, *, token: str, ruleset: str) -> Seat[Any]: ...


class TournamentFollower(Follower):
    view: TournamentView

    def __init__(self, connection: Connection, tournament_id: str) -> None:
        super().__init__(connection, tournament_id)
        # The rounds so far. They may be ahead of `view` while a long history arrives.
        self._rounds: list[RoundView] = []
        self._latest: TournamentView | None = None

    async def close(self) -> None:
        await self.stop()
        if not self.connection.listeners_to(self.subject):
            await self._unsubscribe(p.UnwatchTournament(0, self.subject))

    async def _follow_on(self, channel: Channel) -> None:
        # The last round that is here may have changed since.
        watch = p.WatchTournament(0, self.subject, max(0, len(self._rounds) - 1))
        await channel.call(watch, Done)
        if self._latest is None:
            raise HighcardError(f"the server did not send tournament {self.subject}")
        self.view, self.channel = self._latest, channel
        self.changed.fire()
        await self.changed.until(lambda: not channel.is_open)

    def _read_push(self, push: str, frame: Frame) -> None:
        if push != "tournament":
            return
        view = msgspec.json.decode(frame, type=p.TournamentPush).view
        rounds = {one.round: one for one in [*self._rounds, *view.rounds]}
        self._rounds = [rounds[number] for number in sorted(rounds) if number <= view.round]
        self._latest, self._clocks_at = replace(view, rounds=self._rounds), time.monotonic()
        if self.online and len(self._rounds) == view.round:
            self.view = self._latest


class Tournament(Followed[TournamentFollower]):
    """`view` keeps itself up to date until this is closed."""

    @property
    def view(self) -> TournamentView:
        return self._follower.view

    @property
    def forfeit_in(self) -> float | None:
        """The seconds until whoever has not sat down forfeits, if anyone is being waited for."""
        return self._follower.counted_down(self.view.forfeit_in)

    @property
    def next_round_in(self) -> float | None:
        return self._follower.counted_down(self.view.next_round_in)

    async def changes(self) -> AsyncIterator[TournamentView]:
        """Yield the view now, and whenever it or `online` changes, until this is closed."""
        async for _ in self._follower.updates():
            yield self.view

    async def ended(self) -> TournamentView:
        await self._follower.until(lambda: self.view.ended_at)
        return self.view


class Entry(Tournament):
    """Closing it does not withdraw: entering again resumes it."""

    def __init__(
        self, follower: TournamentFollower, name: str, lock: EntryLock, join: Join
    ) -> None:
        super().__init__(follower)
        self.name = name
        # The operator may mask it at any time.
        self._shown_as = {name, stand_in(name)}
        self._lock = lock
        self._join = join
        self._seat: Seat[Any] | None = None

    @property
    def standing(self) -> Standing | None:
        """None after a withdrawal or a removal before the start."""
        return next((one for one in self.view.standings if one.name in self._shown_as), None)

    @property
    def game(self) -> str | None:
        """The id of the game that this entrant is due at now."""
        pairings = self.view.rounds[-1].pairings if self.view.rounds else []
        ours = (pairing for pairing in pairings if self._shown_as & {*pairing.names})
        return next((one.game for one in ours if one.status in ("waiting", "playing")), None)

    async def games(self) -> AsyncIterator[Seat[Any]]:
        """Sit down at each game, once, until the tournament ends or this entrant is out of it.

        A seat stays open until the next is taken. After a missed game, this comes back by itself,
        but not from `sit_out`.
        """
        done: set[str | None] = {None}
        while True:
            await self._follower.until(
                lambda: self._is_out or self._is_away or self.game not in done
            )
            if self._is_away and not self._is_out:
                with suppress(Unreachable):
                    await self.come_back()
                continue
            if self._is_out or not (game := self.game):
                return
            try:
                seat = await self._join(
                    game, self.name, token=self._lock.saved.token, ruleset=self.view.ruleset
                )
            except Unreachable:
                continue
            except Refusal as refusal:
                # It was forfeited, or a house bot took the seat, just before.
                if refusal.code not in ("game_over", "table_full"):
                    raise
            else:
                if self.standing and self.standing.readmitted:
                    seat.share()
                await self._close_seat()
                self._seat = seat
                yield seat
            done.add(game)

    async def play_with(self, strategy: AnyStrategy) -> TournamentView:
        """Let a function play every game, and return the view as it is after the last."""
        async for seat in self.games():
            await seat.play_with(strategy)
        return self.view

    async def sit_out(self) -> None:
        """Be left out of the rounds to come, until `come_back`. A game under way goes on."""
        await self._follower.connection.request(p.SitOut(0, self.id, self._lock.saved.token), Done)

    async def come_back(self) -> None:
        missed_in, token = self.view.round, self._lock.saved.token
        request = p.Enter(0, self.id, token, self.name, ruleset=self.view.ruleset)
        await self._follower.connection.request(request, p.Entered)
        await self._follower.until(
            lambda: self._is_out or not self._is_away or self.view.round > missed_in
        )

    async def withdraw(self) -> None:
        """After the start this is final, and resigns the seat that `games` last gave."""
        request = p.Withdraw(0, self.id, self._lock.saved.token)
        await self._follower.connection.request(request, Done)
        if self._seat and self._seat.game.status == "playing":
            # The game may have just ended, or the seat been closed. Then the clock plays it out.
            with suppress(HighcardError):
                await self._seat.resign()
        await self._follower.until(lambda: self._is_out)
        self._forget_if_never_in()

    async def close(self) -> None:
        self._lock.release()
        self._forget_if_never_in()
        await self._close_seat()
        await super().close()

    def _forget_if_never_in(self) -> None:
        if not self.standing:
            forget(self._lock.saved)

    async def _close_seat(self) -> None:
        if self._seat:
            await self._seat.close()

    @property
    def _is_away(self) -> bool:
        return bool((standing := self.standing) and standing.away and not standing.resting)

    @property
    def _is_out(self) -> bool:
        standing = self.standing
        return bool(self.view.ended_at or not standing or standing.withdrawn)
