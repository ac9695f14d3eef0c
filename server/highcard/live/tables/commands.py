"""What can be asked of a table, each made safe to repeat."""

import asyncio
from itertools import chain, count

from highcard.errors import Refusal
from highcard.game.commands import Abort, Join, Leave, Move, Resign
from highcard.game.events import Moved, PlayerJoined
from highcard.game.lookalike import look_alike
from highcard.game.names import checked_name
from highcard.game.referee import free_seat
from highcard.live.limits import Limits
from highcard.live.sending.caller import Caller
from highcard.live.sending.frames import frame
from highcard.live.tables.pending_commit import PendingCommit, QueuedCommand
from highcard.protocol import messages as p
from highcard.protocol.base import token_hash


def not_seated() -> Refusal:
    return Refusal("not_seated", "this connection holds no seat in the game; join first")


class MakeMove(QueuedCommand):
    """The hot path: it answers its caller by itself, with no task and no future."""

    def __init__(self, request: p.Play | p.Move, holder: PlayerJoined, caller: Caller) -> None:
        self._request = request
        self._holder = holder
        self._caller = caller

    def decide(self, pending: PendingCommit) -> None:
        move = self._request.move_of(_seat_of(self._holder, pending))
        try:
            self._seq = pending.run(move)[0].seq
            return
        except Refusal:
            earlier = _earlier(move, pending)
            if earlier is None:
                raise
        when = earlier.note(pending.game.id).when
        if earlier.by != "player":
            pending.table.player_returned(move.seat)
            raise Refusal("already_played", f"the clock played for this seat {when}")
        if earlier.command().choice != move.choice:
            raise Refusal("already_played", f"this seat made another move {when}")
        self._seq = earlier.seq

    def answer(self) -> None:
        if self.refusal:
            self._caller.refuse(self._request.id, self.refusal)
        else:
            self._caller.outbox.hold(frame(p.Stored(self._request.id, True, self._seq)))


class AwaitedCommand(QueuedCommand):
    def __init__(self) -> None:
        self._answered = asyncio.Event()

    def answer(self) -> None:
        self._answered.set()

    async def outcome(self) -> None:
        await self._answered.wait()
        # Taken out, or the traceback would tie the command into a cycle.
        refusal, self.refusal = self.refusal, None
        if refusal:
            raise refusal


class TakeSeat(AwaitedCommand):
    """Resume the seat that a token holds, or take a new one unless there is an `objection`."""

    holder: PlayerJoined

    def __init__(
        self,
        request: p.Join,
        held: PlayerJoined | None,
        objection: Refusal | None,
        limits: Limits,
        entrant: str | None,
    ) -> None:
        super().__init__()
        # In a tournament: whose token it is. They may have sat down with another.
        self._entrant = entrant
        self._request = request
        self._held = held
        self._objection = objection
        self._limits = limits

    def decide(self, pending: PendingCommit) -> None:
        game, hashes = pending.game, pending.table.secrets | pending.secrets
        token = token_hash(game.id, self._request.token)
        resumed = next((e for e in game.entrants if e and hashes.get(e.seq) == token), None)
        resumed = resumed or next((e for e in game.entrants if e and e.name == self._entrant), None)
        if self._held and self._held != resumed:
            raise Refusal("already_seated", "this connection holds another seat in the game")
        self.holder = resumed or self._sit_down(pending, token)

    def _sit_down(self, pending: PendingCommit, token: str) -> PlayerJoined:
        game, request = pending.game, self._request
        if request.commitment not in (None, game.created.commitment):
            raise Refusal("wrong_commitment", "that is not this game's commitment")
        seat, name = free_seat(game), checked_name(request.name)
        if objection := self._objection:
            raise Refusal(objection.code, objection.message, retry_after=objection.retry_after)
        refuse_look_alike(name, [entrant.name for entrant in game.entrants if entrant])
        _count_seat_change(pending, self._limits)
        pending.run(Join(name, entropy=request.entropy))
        joined = game.entrants[seat]
        assert joined is not None
        pending.secrets[joined.seq] = token
        return joined


class LeaveSeat(AwaitedCommand):
    def __init__(self, holder: PlayerJoined, limits: Limits) -> None:
        super().__init__()
        self._holder = holder
        self._limits = limits

    def decide(self, pending: PendingCommit) -> None:
        seat = _seat_of(self._holder, pending)
        if pending.table.tournament and pending.game.status == "waiting":
            raise Refusal("bad_request", "this is a tournament's table; withdraw from it instead")
        _count_seat_change(pending, self._limits)
        pending.run(Leave(seat))


class FillWithBots(AwaitedCommand):
    def __init__(self, holder: PlayerJoined, strategy: str | None) -> None:
        super().__init__()
        self._holder = holder
        self._strategy = strategy

    def decide(self, pending: PendingCommit) -> None:
        game, table = pending.game, pending.table
        seat, strategy = _seat_of(self._holder, pending), self._strategy
        people = [entrant for entrant in game.entrants if entrant and not entrant.bot]
        if not game.CAN_BE_FILLED:
            raise Refusal("bad_request", "a classic table gets its bots when it is created")
        if table.reservation:
            raise Refusal("bad_request", "this table's seats are kept for their players")
        if min(people, key=lambda entrant: entrant.seq).seat != seat:
            raise Refusal("not_host", "only the player who has waited longest can add bots")
        table.ruleset.strategy_named(strategy := strategy or table.ruleset.usual_strategy)
        taken = [entrant.name for entrant in game.entrants if entrant]
        names = (f"{strategy[:28]}-{number}" for number in count(1))
        free = (name for name in names if not any(look_alike(name, other) for other in taken))
        while game.status == "waiting":
            pending.run(Join(next(free), strategy))


class ResignSeat(AwaitedCommand):
    def __init__(self, holder: PlayerJoined) -> None:
        super().__init__()
        self._holder = holder

    def decide(self, pending: PendingCommit) -> None:
        seat = _seat_of(self._holder, pending)
        if seat not in pending.game.resigned:
            pending.run(Resign(seat))


class AbortIfWaiting(AwaitedCommand):
    def __init__(self, reason: str) -> None:
        super().__init__()
        self._reason = reason

    def decide(self, pending: PendingCommit) -> None:
        if pending.game.status == "waiting":
            pending.run(Abort(self._reason))


class CatchUp(AwaitedCommand):
    """Change nothing: it is answered once the table has all that the store had when it came."""

    def decide(self, pending: PendingCommit) -> None:
        pass


def refuse_look_alike(name: str, others: list[str]) -> None:
    for other in others:
        if look_alike(name, other):
            raise Refusal("name_taken", f"the name {name!r} looks like {other!r}")


def _seat_of(holder: PlayerJoined, pending: PendingCommit) -> int:
    entrant = pending.game.entrants[holder.seat]
    if entrant is not holder and entrant != holder:
        raise not_seated()
    return holder.seat


def _earlier(move: Move, pending: PendingCommit) -> Moved | None:
    for entry in chain(reversed(pending.recorder.entries), reversed(pending.table.log.entries)):
        event = entry.event
        if not (isinstance(event, Moved) and event.seat == move.seat):
            continue
        if (prompt := event.command().prompt) <= move.prompt:
            return event if prompt == move.prompt else None
    return None


def _count_seat_change(pending: PendingCommit, limits: Limits) -> None:
    game = pending.game
    if game.status == "waiting" and game.seq - game.created.bots > limits.seat_changes:
        raise limits.reached("rate_limited", "seat_changes", "too many have joined and left")
