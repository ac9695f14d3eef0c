"""Who watches each tournament on this server, and the pushes that they get."""

from functools import partial
from time import monotonic
from typing import Final, NamedTuple

from highcard.live.limits import Limits
from highcard.live.sending.caller import Caller
from highcard.live.sending.frames import frame
from highcard.live.tables.pacer import Pacer
from highcard.live.tournaments.running import RunningTournament
from highcard.protocol.masks import Masks
from highcard.protocol.tournaments import TournamentPush
from highcard.store.store import Store
from highcard.tournaments.view import shown_rounds

PAIRINGS_A_PAGE: Final = 512
# A large tournament with a large crowd gets fewer pushes, not more of the server.
_BYTES_A_SECOND: Final = 8 * 2**20


class _Shown(NamedTuple):
    """The version that a watcher has all of, or 0; and the round that their next push starts at."""

    version: int
    round: int


class _Crowd:
    def __init__(self, masks: Masks) -> None:
        self.masks = masks
        self.shown: dict[Caller, _Shown] = {}
        self.quiet_until = 0.0


class Watchers:
    def __init__(self, store: Store, pacer: Pacer, limits: Limits) -> None:
        self._store = store
        self._pacer = pacer
        self._limits = limits
        self._crowds: dict[str, _Crowd] = {}
        self._watched: dict[Caller, set[str]] = {}

    def __len__(self) -> int:
        return len(self._watched)

    async def watch(self, caller: Caller, running: RunningTournament, after: int) -> None:
        """Send the rounds as fast as the socket drains, and then go on with each change."""
        self.unwatch(caller, running.id)
        if len(self._watched.get(caller, ())) >= self._limits.tournaments_followed:
            what = "unwatch a tournament first"
            raise self._limits.reached("rate_limited", "tournaments_followed", what)
        shown = _Shown(0, after + 1)
        while caller.outbox.is_open and not shown.version:
            await caller.outbox.drained()
            await self._pacer.turn()
            push, shown = _next_push(running, shown.round, self._store.masks)
            caller.outbox.send(push)
        if not running.state.ending:
            self._crowds.setdefault(running.id, _Crowd(self._store.masks)).shown[caller] = shown
            self._watched.setdefault(caller, set()).add(running.id)
            caller.on_close((self, running.id), partial(self.unwatch, caller, running.id))

    def unwatch(self, caller: Caller, tournament_id: str) -> None:
        if tournament_id not in self._watched.get(caller, ()):
            return
        caller.on_close((self, tournament_id), None)
        self._watched[caller].remove(tournament_id)
        if not self._watched[caller]:
            del self._watched[caller]
        del self._crowds[tournament_id].shown[caller]
        if not self._crowds[tournament_id].shown:
            del self._crowds[tournament_id]

    async def push(self, running: RunningTournament) -> None:
        """Send the news to whoever lacks it. A slow reader gets it from a later call."""
        crowd = self._crowds.get(running.id)
        if not crowd or monotonic() < crowd.quiet_until:
            return
        if crowd.masks is not self._store.masks:
            # A name that has just been masked must leave the projector now.
            crowd.masks = self._store.masks
            running.version += 1
        await self._pacer.turn()
        pushes: dict[int, tuple[bytes, _Shown]] = {}
        sent = 0
        for caller, shown in list(crowd.shown.items()):
            if shown.version != running.version and not caller.outbox.is_backed_up:
                if shown.round not in pushes:
                    pushes[shown.round] = _next_push(running, shown.round, self._store.masks)
                push, crowd.shown[caller] = pushes[shown.round]
                caller.outbox.send(push)
                sent += len(push)
        crowd.quiet_until = monotonic() + sent / _BYTES_A_SECOND

    def release(self, running: RunningTournament) -> bool:
        """Let go of those who have been told of the end, and return whether that is everyone."""
        crowd = self._crowds.get(running.id)
        for caller, shown in list(crowd.shown.items()) if crowd else ():
            if shown.version == running.version:
                self.unwatch(caller, running.id)
        return running.id not in self._crowds


def _next_push(running: RunningTournament, first: int, masks: Masks) -> tuple[bytes, _Shown]:
    state = running.state
    present = shown_rounds(state)
    first = max(1, min(first, present))
    size = len(state.rounds[0].pairings) if present else 1
    last = min(present, first - 1 + max(1, PAIRINGS_A_PAGE // size))
    push = frame(TournamentPush(running.id, masks.over(running.view(range(first, last + 1)))))
    return push, _Shown(running.version, max(last, 1)) if last == present else _Shown(0, last + 1)
