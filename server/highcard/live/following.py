"""The games that one connection follows."""

from highcard.live.audience import Follower
from highcard.live.outbox import Outbox
from highcard.live.seat_orders import not_seated
from highcard.live.services import Services
from highcard.live.table import Table
from highcard.rules.events import PlayerJoined


class Following:
    __slots__ = ("_games", "_outbox", "_services")

    def __init__(self, outbox: Outbox, services: Services) -> None:
        self._outbox = outbox
        self._services = services
        self._games: dict[str, tuple[Table, Follower]] = {}

    def holder_in(self, game_id: str) -> PlayerJoined | None:
        return self._games[game_id][1].holder if game_id in self._games else None

    def seat_in(self, game_id: str) -> tuple[Table, PlayerJoined]:
        if holder := self.holder_in(game_id):
            return self._games[game_id][0], holder
        raise not_seated()

    def make_room_for(self, game_id: str) -> None:
        limits = self._services.limits
        if game_id in self._games or len(self._games) < limits.games_followed:
            return
        for table, _ in self._games.values():
            if table.log.game.ending:
                table.audience.flush()
                self.stop(table.id)
                return
        raise limits.reached("rate_limited", "games_followed", "unwatch a game first")

    async def start(self, table: Table, after: int, holder: PlayerJoined | None = None) -> int:
        """Send the history, go on following, and return the last seq so far."""
        if not self._outbox.is_open:
            return table.log.game.seq
        if table.id in self._games and self._games[table.id][0] is not table:
            self.stop(table.id)
        is_new = table.id not in self._games
        # Nothing more can come, and whoever browses the archive must not fill the memory with it.
        history_only = is_new and table.log.game.ending and not holder
        if is_new:
            self._games[table.id] = table, Follower(self._outbox)
        follower = self._games[table.id][1]
        if holder and table.log.game.entrants[holder.seat] == holder:
            table.audience.seat(follower, holder)
            table.player_returned(holder.seat)
            # The clock may have to run for this seat again.
            self._services.tables.writer.wake(table)
        elif is_new and not history_only:
            table.audience.spectators.add(follower)
            table.changed(only_the_crowd=True)
        await table.audience.catch_up(follower, after)
        if history_only:
            self._games.pop(table.id, None)
        return table.log.game.seq

    def stop(self, game_id: str) -> None:
        if game_id in self._games:
            table, follower = self._games.pop(game_id)
            was_watching = follower.holder is None
            table.audience.remove(follower)
            table.changed(only_the_crowd=was_watching)
            self._services.tables.review(table)

    def stop_all(self) -> None:
        for game_id in list(self._games):
            self.stop(game_id)
