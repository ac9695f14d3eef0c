"""What this server knows of the others, and what it has yet to tell them."""

import asyncio
import time
from collections.abc import Iterable, Sequence

from highcard.live.cluster.roster import Roster
from highcard.live.tables.peers import Peers
from highcard.store.backends.postgres import PostgresDatabase
from highcard.store.database import Database


class ClusterPeers(Peers):
    shared = True

    def __init__(self, database: Database, public_key: str) -> None:
        assert isinstance(database, PostgresDatabase)
        self.roster = Roster(database, public_key)
        self.servers: set[str] = set()
        self.leased_until = 0.0
        # Set when there is something to exchange.
        self.wanted = asyncio.Event()
        # By game: the server that runs it. A table not yet compared with others is missing.
        self._runners: dict[str, str] = {}
        self._heads: dict[str, int] = {}
        self._to_tell: set[str] = set()
        self._to_ask: set[str] = set()
        # Games that another server holds too.
        self._split: set[str] = set()
        # Games appended to since the last poll, which the key has just shown to be up to date.
        self._in_step: set[str] = set()

    def runs(self, game_id: str) -> bool:
        is_ours = self._runners.get(game_id) == self.roster.server
        return is_ours and time.monotonic() < self.leased_until

    def is_run_elsewhere(self, game_id: str) -> bool:
        return self._runners.get(game_id) not in (None, self.roster.server)

    def opened(self, game_id: str, *, created: bool) -> None:
        if created:
            self._runners[game_id] = self.roster.server
        else:
            self._runners.pop(game_id, None)
            self._to_ask.add(game_id)
        self.changed(game_id)

    def changed(self, game_id: str) -> None:
        self._to_tell.add(game_id)
        if game_id in self._split:
            # Who runs the table may change with who is at it.
            self._to_ask.add(game_id)
        if self.servers or self._to_ask:
            self.wanted.set()

    def appended(self, game_id: str, seq: int) -> None:
        self._in_step.add(game_id)
        self.hint_at(game_id, seq)

    async def seats_elsewhere(self, game_ids: Sequence[str]) -> dict[str, set[int]]:
        presence = await self.roster.read_presence(game_ids) if self.servers else {}
        return {
            game_id: {seat for other in others.values() for seat in other.seated}
            for game_id, others in presence.items()
        }

    def hint_at(self, game_id: str, seq: int) -> None:
        if game_id in self._split:
            self._heads[game_id] = seq
            self.wanted.set()

    def ask_about(self, game_ids: Iterable[str]) -> None:
        self._to_ask.update(game_ids)

    def compared(self, game_id: str, runner: str, *, is_split: bool) -> str | None:
        """Note who runs a table now, and return who did before."""
        before, self._runners[game_id] = self._runners.get(game_id), runner
        (self._split.add if is_split else self._split.discard)(game_id)
        return before

    def forget(self, game_id: str) -> None:
        self._runners.pop(game_id, None)
        self._split.discard(game_id)

    def start_over(self, game_ids: Iterable[str]) -> None:
        self._runners.clear()
        self._to_tell.update(game_ids)
        self._to_ask.update(self._to_tell)

    def take_news(self) -> tuple[dict[str, int], set[str], set[str]]:
        """Return the heads to hint at, the games to tell of, and the games to ask about."""
        news = self._heads, self._to_tell, self._to_ask
        self._heads, self._to_tell, self._to_ask = {}, set(), set()
        return news

    def take_in_step(self) -> set[str]:
        in_step, self._in_step = self._in_step, set()
        return in_step
