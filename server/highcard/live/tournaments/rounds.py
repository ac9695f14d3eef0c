"""Doing whatever one tournament is due: each step follows from the store, and is safe to repeat.

A round is stored, with its games' ids, before any of its tables is opened. So however many servers
take these steps, and wherever one is killed, a pairing has one game.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Final

from highcard.errors import Refusal, UnknownGame, Withdrawn
from highcard.game.commands import Abort, Join
from highcard.game.state import GameLog
from highcard.live.limits import Limits
from highcard.live.tables.command_queue import CommandQueue
from highcard.live.tables.commands import AwaitedCommand
from highcard.live.tables.pacer import Pacer
from highcard.live.tables.pending_commit import PendingCommit
from highcard.live.tables.tables import Tables
from highcard.live.tournaments.registry import Change, TournamentRegistry
from highcard.live.tournaments.running import RunningTournament
from highcard.rulesets.formats import read_game
from highcard.store.reservations import Reservation
from highcard.store.store import Store
from highcard.store.tournaments import tables_left_waiting, undecided_games
from highcard.system.clock import epoch_seconds_of
from highcard.system.ids import new_game_id
from highcard.tournaments.commands import Cancel, Decide, Finish, PairRound, Replay, Resume, SitOut
from highcard.tournaments.decide import absentees, has_round_to_play, may_have_round_to_play
from highcard.tournaments.results import forfeit, is_to_be_replayed, remark_on, result_of
from highcard.tournaments.schedules import table_settings
from highcard.tournaments.state import Pairing, Tournament, stand_in_name

Step = Callable[[], Awaitable[None]]

# Each takes a review, and they are worked out in one go.
_RESULTS_AT_ONCE: Final = 8
_SECONDS_BETWEEN_LOOKS: Final = 0.25


class _StopWaiting(AwaitedCommand):
    """Let house bots play for those who are missing, or where they cannot, abort the game."""

    def __init__(self, state: Tournament, pairing: Pairing, *, is_late: bool) -> None:
        super().__init__()
        self._state = state
        self._pairing = pairing
        self._is_late = is_late

    def decide(self, pending: PendingCommit) -> None:
        game, state, group = pending.game, self._state, self._pairing.entrants
        if game.status != "waiting":
            return
        seated = {entrant.name for entrant in game.entrants if entrant}
        missing = [one for one in group if state.player(one)[0] not in seated]
        has_entrant = any(one >= 0 and one not in (*missing, *state.withdrawals) for one in group)
        may_fill = state.settings.house_bot and game.CAN_BE_FILLED
        if may_fill and not (self._is_late or all(state.gone_from(tuple(missing)))):
            return
        if may_fill and has_entrant:
            for one in missing:
                pending.run(Join(stand_in_name(group.index(one)), state.settings.house_bot))
        elif any(state.gone_from(group)):
            pending.run(Abort("a player has left the tournament"))
        else:
            pending.run(Abort("a player did not come in time"))


class Rounds:
    def __init__(
        self,
        registry: TournamentRegistry,
        tables: Tables,
        queue: CommandQueue,
        store: Store,
        pacer: Pacer,
        limits: Limits,
    ) -> None:
        self._registry = registry
        self._tables = tables
        self._queue = queue
        self._store = store
        self._pacer = pacer
        self._limits = limits
        # Each table takes two commits, and a play would wait behind all that were queued.
        self._opening = asyncio.Semaphore(2)

    def due(self, running: RunningTournament) -> list[Step]:
        """Return the steps that are due now, which may be taken side by side."""
        state, change = running.state, self._registry.change
        if state.ending:
            return [partial(self._close_tables, undecided_games(state))]
        if state.status == "waiting":
            is_stale = self._is_long_ago(state.created.at)
            return [partial(change, running, _give_up)] if is_stale else []
        if undecided := state.undecided():
            return self._due_in_round(running, undecided.values())
        if state.paused_at and may_have_round_to_play(state):
            # Or it would hold one of the server's places for ever.
            return [partial(change, running, resume)] if self._is_long_ago(state.paused_at) else []
        if time.monotonic() < (running.next_round_at or 0):
            return []
        return [partial(change, running, partial(_go_on, len(state.rounds)))]

    async def close_tables_left_waiting(self) -> None:
        """Finish the cancellings that came just before a kill, or while no server ran."""
        # If this fails, such a table still expires by itself.
        with suppress(Refusal):
            await self._close_tables(await self._store.database.read(tables_left_waiting))

    def _is_long_ago(self, at: str) -> bool:
        return time.time() - epoch_seconds_of(at) > self._limits.unstarted_tournament_seconds

    def _due_in_round(self, running: RunningTournament, pairings: Iterable[Pairing]) -> list[Step]:
        """A game under way is left alone: a resignation by the server would fail its audit."""
        state = running.state
        steps: list[Step] = []
        ended, has_walkover = [], False
        for pairing in pairings:
            if not (game := pairing.game):
                has_walkover = True
            elif not (status := running.tables.get(game)):
                steps.append(partial(self._open_table, running, state, pairing))
            elif status in ("finished", "aborted"):
                ended.append(game)
            elif status == "waiting":
                is_late = time.monotonic() >= running.forfeits_at[game]
                if is_late or any(state.gone_from(pairing.entrants)):
                    stop = _StopWaiting(state, pairing, is_late=is_late)
                    steps.append(partial(self._stop_waiting, game, stop))
        if ended or has_walkover:
            steps.append(partial(self._record_results, running, ended))
        return steps

    async def _stop_waiting(self, game: str, command: _StopWaiting) -> None:
        async with self._tables.holding(game) as table:
            await self._queue.ask(table, command)
        if table.log.state.status == "waiting":
            # Someone has left, and another is still on their way.
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    async def _open_table(
        self, running: RunningTournament, state: Tournament, pairing: Pairing
    ) -> None:
        entrants = [state.entrants[number] for number in pairing.entrants if number >= 0]
        holders = {running.tokens.get(one.seq, ""): one.name for one in entrants if not one.bot}
        async with self._opening:
            await self._pacer.turn()
            await self._tables.create(
                table_settings(state, len(state.rounds), pairing.entrants),
                [Join(name, bot) for name, bot in map(state.player, pairing.entrants) if bot],
                game_id=pairing.game,
                reservation=Reservation(state.id, holders, tournament=True),
            )

    async def _record_results(self, running: RunningTournament, ended: list[str]) -> None:
        logs = {}
        for game in (await self._store.fetch(ended[:_RESULTS_AT_ONCE], hidden=True)).values():
            await self._pacer.turn()
            logs[game.raw.id] = read_game(game.raw)
        await self._registry.change(running, partial(_decide, logs))

    async def _close_tables(self, games: Iterable[str]) -> None:
        """A game that has started is played out, since it may be a rated one."""
        for game in games:
            with suppress(UnknownGame, Withdrawn):
                await self._tables.abort_if_waiting(game, "the tournament was cancelled")


def resume(change: Change) -> None:
    if change.state.paused_at:
        change.run(Resume())


def _give_up(change: Change) -> None:
    if change.state.status == "waiting":
        change.run(Cancel("it was not started in time"))


def _go_on(rounds_played: int, change: Change) -> None:
    state = change.state
    is_held = state.paused_at and may_have_round_to_play(state)
    if state.ending or is_held or len(state.rounds) != rounds_played:
        return
    change.run(PairRound(lambda _: new_game_id()) if has_round_to_play(state) else Finish())


def _decide(logs: dict[str, GameLog], change: Change) -> None:
    state = change.state
    for number, pairing in () if state.ending else state.undecided().items():
        gone = state.gone_from(pairing.entrants)
        if pairing.game is None:
            change.run(Decide(number, forfeit(gone)))
        elif (log := logs.get(pairing.game)) and is_to_be_replayed(log.state) and not any(gone):
            change.run(Replay(number, log.entries[-1].hash.hex(), new_game_id()))
        elif log and log.state.ending:
            result = result_of(log.state, log.entries[-1].hash, state.names_of(pairing), gone)
            change.run(Decide(number, result, remark_on(log.state)))
            for entrant in absentees(state, state.rounds[-1].pairings[number]):
                change.run(SitOut(entrant, "absent"))
