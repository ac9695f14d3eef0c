"""The games that one connection follows, and the seats that it has held."""

from highcard.game.events import PlayerJoined
from highcard.live.limits import Limits
from highcard.live.sending.outbox import Outbox
from highcard.live.tables.attendance import Follower
from highcard.live.tables.commands import not_seated
from highcard.live.tables.registry import Registry
from highcard.live.tables.table import Table


class Following:
    __slots__ = ("_followers", "_limits", "_outbox", "_registry", "_tokens")

    def __init__(self, outbox: Outbox, registry: Registry, limits: Limits) -> None:
        self._outbox = outbox
        self._registry = registry
        self._limits = limits
        # By game. A table may dismiss a follower, which then no longer `is_attending`.
        self._followers: dict[str, Follower] = {}
        # By game: the hash of the token that this connection last joined with.
        self._tokens: dict[str, str] | None = None

    def follows(self, game_id: str) -> bool:
        return game_id in self._followers and self._followers[game_id].is_attending

    def holder_in(self, game_id: str) -> PlayerJoined | None:
        return self._followers[game_id].holder if game_id in self._followers else None

    def seat_in(self, game_id: str) -> tuple[Table, PlayerJoined]:
        follower = self._followers.get(game_id)
        if follower and follower.holder:
            return self._registry.by_id[game_id], follower.holder
        raise not_seated()

    def token_in(self, game_id: str) -> str | None:
        return self._tokens.get(game_id) if self._tokens else None

    def make_room_for(self, game_id: str) -> None:
        limits = self._limits
        if game_id in self._followers or len(self._followers) < limits.games_followed:
            return
        for other in self._followers:
            table = self._registry.by_id[other] if self.follows(other) else None
            if not table or table.log.state.ending:
                if table:
                    table.pushes.flush()
                self.stop(other)
                return
        raise limits.reached("rate_limited", "games_followed", "unwatch a game first")

    def start(self, table: Table, holder: PlayerJoined | None = None) -> Follower:
        """Attend a table, in this seat if it is still the holder's."""
        if table.failure:
            raise table.failure
        if not self._outbox.is_open:
            return Follower(self._outbox)
        if not self.follows(table.id):
            self._followers[table.id] = Follower(self._outbox)
        follower = self._followers[table.id]
        if holder and table.log.state.entrants[holder.seat] == holder:
            table.seat(follower, holder)
            self._remember_token(table.id, table.secrets[holder.seq])
        elif not follower.is_attending:
            table.add_spectator(follower)
        return follower

    def stop(self, game_id: str) -> None:
        follower = self._followers.pop(game_id, None)
        if follower and follower.is_attending:
            table = self._registry.by_id[game_id]
            table.remove(follower)
            self._registry.review(table)

    def stop_all(self) -> None:
        for game_id in list(self._followers):
            self.stop(game_id)

    def _remember_token(self, game_id: str, token: str) -> None:
        tokens = self._tokens = self._tokens or {}
        tokens.pop(game_id, None)
        tokens[game_id] = token
        if len(tokens) > self._limits.games_followed:
            del tokens[next(iter(tokens))]
