"""What waits for the commit loop: commands, new games, and tables whose bots or clock are due."""

import asyncio
from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Final

from highcard.errors import Refusal
from highcard.live.limits import Limits
from highcard.live.tables.commands import AwaitedCommand
from highcard.live.tables.peers import Peers
from highcard.live.tables.pending_commit import QueuedCommand
from highcard.live.tables.registry import Registry
from highcard.live.tables.table import Table
from highcard.live.tables.timer import Timer
from highcard.store.stored import StoredStream

_TABLES_A_ROUND: Final = 1000

Batch = dict[Table, list[QueuedCommand]]
# A game's first events, and whether they were stored: False if its id is taken.
NewGame = tuple[StoredStream, "asyncio.Future[bool]"]


class CommandQueue:
    def __init__(self, registry: Registry, limits: Limits, peers: Peers) -> None:
        self.waiting_commands = 0
        self.is_stopping = False
        # Set when there is something new to take, and while no command waits.
        self.arrived = asyncio.Event()
        self.all_answered = asyncio.Event()
        self.all_answered.set()
        self._registry = registry
        self._limits = limits
        self._peers = peers
        self._tables: Batch = {}
        self._new_games: list[NewGame] = []
        # Games that are due and that no person waits for, in their order.
        self._unattended: dict[str, None] = {}
        # Tables of which the store may hold events that they have not seen.
        self._behind: set[Table] = set()
        self._timers: dict[str, Timer] = {}

    def __len__(self) -> int:
        return len(self._tables) + len(self._new_games)

    @property
    def has_unattended(self) -> bool:
        return bool(self._unattended)

    def submit(self, table: Table, command: QueuedCommand) -> None:
        self._admit()
        command.saw_latest = not self._peers.shared
        self._commands_of(table).append(command)

    async def ask(self, table: Table, command: AwaitedCommand) -> None:
        """Submit a command, and wait until its outcome is stored."""
        self.submit(table, command)
        await command.outcome()

    async def store_new(self, game: StoredStream) -> bool:
        """Store a game's first events. Return False if its id is taken."""
        self._admit()
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._new_games.append((game, stored))
        self.arrived.set()
        return await asyncio.shield(stored)

    def wake(self, table: Table) -> None:
        """Have the table looked at in the next round."""
        self._commands_of(table)

    def catch_up(self, table: Table) -> None:
        """Have the table read the store in the next round."""
        self._behind.add(table)
        self.wake(table)

    def put_back(self, table: Table, commands: list[QueuedCommand]) -> None:
        self._commands_of(table)[:0] = commands

    def wake_at(self, table: Table, due: float) -> None:
        # A timer that fires early is only set again, which is cheaper than setting one a turn.
        if table.id not in self._timers:
            self._timers[table.id] = Timer()
        timer = self._timers[table.id]
        if due < timer.due:
            timer.fire_by(due, partial(self._due, table.id))

    def cancel_timer(self, game_id: str) -> None:
        if timer := self._timers.pop(game_id, None):
            timer.cancel()

    def stop(self) -> None:
        """Refuse new commands. The waiting ones are still to be answered."""
        self.is_stopping = True
        self.arrived.set()

    def take(self) -> tuple[Batch, list[NewGame]]:
        """Return a round's work. Each table stays pinned, for the taker to unpin."""
        if len(self._tables) <= _TABLES_A_ROUND:
            batch, self._tables = self._tables, {}
        else:
            batch = {t: self._tables.pop(t) for t in list(islice(self._tables, _TABLES_A_ROUND))}
        new_games, self._new_games = self._new_games, []
        return batch, new_games

    def take_behind(self, tables: Iterable[Table]) -> list[Table]:
        behind = [table for table in tables if table in self._behind] if self._behind else []
        self._behind.difference_update(behind)
        return behind

    def take_unattended(self) -> Table | None:
        while self._unattended:
            game_id = next(iter(self._unattended))
            del self._unattended[game_id]
            table = self._registry.by_id.get(game_id)
            # A table that is queued has its duties done with its commands.
            if table and table not in self._tables:
                return table
        return None

    def answered(self, count: int) -> None:
        self.waiting_commands -= count
        if not self.waiting_commands:
            self.all_answered.set()

    def _admit(self) -> None:
        if self.is_stopping:
            raise Refusal("busy", "the server is shutting down", retry_after=1)
        if self.waiting_commands >= self._limits.waiting_commands:
            raise self._limits.reached("busy", "waiting_commands", "the server is behind", 0.5)
        if not self.waiting_commands:
            self.all_answered.clear()
        self.waiting_commands += 1

    def _commands_of(self, table: Table) -> list[QueuedCommand]:
        if table not in self._tables:
            self._registry.pin(table)
            self._tables[table] = []
            self.arrived.set()
        return self._tables[table]

    def _due(self, game_id: str) -> None:
        del self._timers[game_id]
        table = self._registry.by_id.get(game_id)
        if table and table.clock.is_unattended(table.log.state):
            self._unattended[game_id] = None
            self.arrived.set()
        elif table:
            self.wake(table)
