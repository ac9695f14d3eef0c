"""The operations that only read a game: `get`, `watch` and `transcript`."""

from highcard.game.state import GameLog
from highcard.live.sending.caller import Caller
from highcard.live.sending.frames import events_frame
from highcard.live.tables.attendance import Follower
from highcard.live.tables.following import Following
from highcard.live.tables.pacer import Pacer
from highcard.live.tables.pushes import HISTORY_PAGE
from highcard.live.tables.reads import Reads
from highcard.live.tables.rematches import Rematches
from highcard.live.tables.status import RematchOffer, ended_status
from highcard.live.tables.table import Table
from highcard.live.tables.tables import Tables
from highcard.protocol import messages as p


class Watching:
    def __init__(
        self, tables: Tables, reads: Reads, rematches: Rematches, pacer: Pacer, public_key: str
    ) -> None:
        self._tables = tables
        self._reads = reads
        self._rematches = rematches
        self._pacer = pacer
        self._public_key = public_key

    async def get(self, request: p.Get) -> p.Got:
        summary = await self._reads.summary(request.game)
        reservation = summary.status == "waiting" and await self._reads.reservation(request.game)
        reserved_for = list(reservation.holders.values()) if reservation else []
        return self._reads.masks.over(
            p.Got(request.id, True, summary, self._public_key, reserved_for)
        )

    async def transcript(self, request: p.Transcript) -> p.Text:
        return p.Text(request.id, True, await self._reads.transcript(request.game))

    async def watch(self, request: p.Watch, caller: Caller, following: Following) -> p.Stored:
        await self._pacer.turn()
        if not following.follows(request.game):
            log = await self._reads.log(request.game)
            if log.state.ending:
                await self._send_ended(log, request.after, caller)
                return p.Stored(request.id, True, log.state.seq)
        async with self._tables.holding(request.game) as table:
            following.make_room_for(table.id)
            await send_history(table, following.start(table), request.after, self._pacer)
            return p.Stored(request.id, True, table.log.state.seq)

    async def _send_ended(self, log: GameLog, after: int, caller: Caller) -> None:
        """Nothing more can come, so whoever browses the archive leaves nothing in memory."""
        game, outbox = log.state, caller.outbox
        reservation = await self._reads.reservation(game.id)
        rematch = RematchOffer()
        if game.created.bots < game.created.seats:
            async with self._pacer.reading():
                rematch = await self._rematches.offer_after(game.id)
        for start in range(after, game.seq, HISTORY_PAGE):
            outbox.send(events_frame(game.id, log.lines(None, start, HISTORY_PAGE)))
            await outbox.drained()
            await self._pacer.turn()
        outbox.send(ended_status(game, rematch, reservation))


async def send_history(table: Table, follower: Follower, after: int, pacer: Pacer) -> None:
    """Send it as fast as the socket drains, and then go live."""
    table.pushes.rewind(follower, after)
    while follower.outbox.is_open and table.pushes.send_history(follower):
        await follower.outbox.drained()
        await pacer.turn()
        if table.failure:
            raise table.failure
