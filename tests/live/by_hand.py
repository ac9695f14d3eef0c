"""A server's tables with no sockets and no tasks: a test runs each round of the commit loop."""

import asyncio
import json

from highcard.game.commands import Join
from highcard.live.limits import Limits
from highcard.live.monitoring.health import Health
from highcard.live.monitoring.metrics import Metrics
from highcard.live.sending.caller import Caller
from highcard.live.sending.outbox import Outbox, Outboxes
from highcard.live.tables.command_queue import CommandQueue
from highcard.live.tables.commands import MakeMove
from highcard.live.tables.commit_loop import CommitLoop
from highcard.live.tables.following import Following
from highcard.live.tables.pacer import Pacer
from highcard.live.tables.peers import Peers
from highcard.live.tables.registry import Registry
from highcard.protocol import messages as p
from highcard.rulesets.catalog import BUILT_IN
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.store.list_rows import derive
from highcard.store.stored import StoredStream
from highcard.streams.log import Log
from highcard.system.clock import timestamp
from highcard.system.ids import new_dealer, new_game_id
from highcard.system.keyfile import load_signer
from tests.support.settings import classic_settings


class SharedDatabase(Peers):
    shared = True


class Screen:
    """Stands where a socket would, and keeps each write as the messages in it."""

    def __init__(self):
        self.writes = []

    def set_write_buffer_limits(self, high, low):
        pass

    def write(self, data):
        messages = []
        while data:
            start, size = (2, data[1]) if data[1] < 126 else (4, int.from_bytes(data[2:4]))
            messages.append(json.loads(data[start : start + size]))
            data = data[start + size :]
        self.writes.append(messages)

    @property
    def messages(self):
        return [message for write in self.writes for message in write]

    @property
    def replies(self):
        return [m["seq"] if m["ok"] else m["error"]["code"] for m in self.messages if "ok" in m]

    def pushed(self, kind):
        events = [event for message in self.messages for event in message.get("events", ())]
        return [event for event in events if event["type"] == kind]


class Player:
    """With no seat, a spectator."""

    def __init__(self, server, table, seat):
        self.screen, self.server, self.game = Screen(), server, table.id
        outbox = Outbox(self.screen, server.outboxes)
        self.caller = Caller(outbox, None, server.metrics)
        self.following = Following(outbox, server.registry, server.limits)
        holder = None if seat is None else table.log.state.entrants[seat]
        follower = self.following.start(table, holder)
        table.pushes.send_history(follower)
        self.screen.writes.clear()

    def play(self, turn, slot=0):
        table, holder = self.following.seat_in(self.game)
        request = p.Play(0, self.game, turn, slot)
        self.server.queue.submit(table, MakeMove(request, holder, self.caller))


class ByHand:
    def __init__(self, store, peers=None):
        signer, peers = load_signer(None), peers or Peers()
        self.store, self.limits, self.metrics = store, Limits(), Metrics()
        self.registry = Registry(store, signer, BUILT_IN, self.limits, self.metrics, peers)
        self.queue = CommandQueue(self.registry, self.limits, peers)
        self.pacer = Pacer(self.queue, self.limits)
        self.outboxes, health = Outboxes(self.limits, self.metrics), Health(store)
        self.loop = CommitLoop(
            self.queue, self.registry, store, signer, peers, self.outboxes, health, self.metrics
        )

    async def take_up(self, game):
        (table,) = await self.registry.load([game])
        return table

    async def seat(self, game, seat):
        return Player(self, await self.take_up(game), seat)

    async def round(self):
        await self.loop.run_round()

    async def settle(self):
        while self.queue:
            await self.round()

    async def until_due(self):
        """Wait for a table's timer."""
        while not (self.queue or self.queue.has_unattended):
            self.queue.arrived.clear()
            await asyncio.wait_for(self.queue.arrived.wait(), 30)


async def stored_game(store, *entrants, **settings):
    """Store a game that has started. An entrant is a name, or a name and a strategy."""
    joins = [Join(e) if isinstance(e, str) else Join(*e) for e in entrants]
    bots = sum(join.bot is not None for join in joins)
    at, dealer = timestamp(), new_dealer()
    settings = classic_settings(seats=len(joins), bots=bots, **settings)
    recorder = HIGHCARD.record(new_game_id(), settings, at, dealer)
    secrets = {1: dealer.secret}
    for join in joins:
        secrets[recorder.run(join, at)[0].seq] = f"the hash of {join.name}'s token"
    log = Log(recorder.state, recorder.entries)
    await store.append([StoredStream(log.raw(), derive(log), secrets)])
    return log.state.id
