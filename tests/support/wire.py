"""A bare protocol client that records every frame, and shares no code with the SDK."""

import asyncio
import json
from contextlib import suppress
from itertools import count

from websockets import ConnectionClosed, Headers
from websockets.asyncio.client import connect

PATIENCE = 30
TWO_BOTS = [{"strategy": "highest", "name": "North"}, {"strategy": "highest", "name": "South"}]


def websocket_url(url):
    return f"ws{url.removeprefix('http')}/v1"


def token_of(name):
    return f"the-secret-token-of-{name}"


class Wire:
    def __init__(self, socket):
        self.socket = socket
        self.frames = []
        self.messages = []
        self.ids = count(1)
        self.news = asyncio.Condition()
        self.reader = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, url, **options):
        return cls(await connect(websocket_url(url), proxy=None, **options))

    async def close(self):
        self.socket.transport.abort()
        await self.reader

    async def send(self, op, **fields):
        request_id = next(self.ids)
        await self.socket.send(json.dumps({"id": request_id, "op": op, **fields}))
        return request_id

    async def reply_to(self, request_id):
        return await self.until(
            lambda: next((m for m in reversed(self.messages) if m.get("id") == request_id), None)
        )

    async def ask(self, op, **fields):
        return await self.reply_to(await self.send(op, **fields))

    async def ok(self, op, **fields):
        reply = await self.ask(op, **fields)
        assert reply["ok"], reply
        return reply

    async def refused(self, op, **fields):
        reply = await self.ask(op, **fields)
        assert not reply["ok"], reply
        return reply["error"]

    async def insist(self, op, **fields):
        """Send a request again for as long as its error is a passing one."""
        async with asyncio.timeout(PATIENCE):
            while not (reply := await self.ask(op, **fields))["ok"]:
                assert "retry_after" in reply["error"], reply
                await asyncio.sleep(reply["error"]["retry_after"])
        return reply

    async def create(self, **settings):
        return (await self.ok("create", **{"clock": 0, "pace": 0, **settings}))["game"]

    async def join(self, game, name, **fields):
        return await self.ok("join", game=game, name=name, token=token_of(name), **fields)

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE), self.news:
            while not (outcome := condition()):
                assert not self.reader.done(), "the connection closed"
                await self.news.wait()
        return outcome

    def pushes(self, kind, game=None):
        return [m for m in self.messages if m.get("push") == kind and m.get("game") == game]

    def events(self, game, kind=None):
        pushed = [event for push in self.pushes("events", game) for event in push["events"]]
        return [event for event in pushed if kind in (None, event["type"])]

    async def event(self, game, kind, **fields):
        def found():
            return next((e for e in self.events(game, kind) if fields.items() <= e.items()), None)

        return await self.until(found)

    async def table(self, game, **fields):
        """Wait until the latest `table` push has these fields."""

        def latest():
            pushes = self.pushes("table", game)
            return pushes and fields.items() <= pushes[-1].items() and pushes[-1]

        return await self.until(latest)

    def move(self, game, seat):
        """Return the turn and a slot to play, or None while there is nothing to do."""
        hand, turn, played = set(), 1, False
        for event in self.events(game):
            if event["type"] == "card_dealt" and event["seat"] == seat:
                hand.add(event["slot"])
            elif event["type"] == "card_played" and event["seat"] == seat:
                hand.remove(event["slot"])
                played = True
            elif event["type"] == "turn_resolved":
                turn, played = turn + 1, False
        return {"turn": turn, "slot": min(hand)} if hand and not played else None

    async def play_on(self, game, seat, last_turn=999):
        """Play a seat to the end of the game, or of a turn."""

        def done():
            resolved = len(self.events(game, "turn_resolved"))
            return resolved >= last_turn or self.events(game, "game_finished")

        while await self.until(lambda: done() or self.move(game, seat)) and not done():
            move = self.move(game, seat)
            await self.insist("play", game=game, **move)
            await self.event(game, "card_played", seat=seat, turn=move["turn"])

    async def _read(self):
        with suppress(ConnectionClosed):
            async for frame in self.socket:
                self.frames.append(frame)
                self.messages.append(json.loads(frame))
                async with self.news:
                    self.news.notify_all()
        async with self.news:
            self.news.notify_all()


async def http(url, path, method="GET", headers=()):
    """Send a request exactly as written, and return the status, the headers and the body."""
    address = url.removeprefix("http://")
    reader, writer = await asyncio.open_connection(*address.split(":"))
    lines = [f"{method} {path} HTTP/1.1", f"Host: {address}", "Connection: close", *headers]
    writer.write("\r\n".join([*lines, "", ""]).encode())
    head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
    writer.close()
    status, *fields = head.split("\r\n")
    return int(status.split()[1]), Headers(field.split(": ", 1) for field in fields), body


async def metric(url, name):
    _, _, text = await http(url, "/metrics")
    samples = dict(line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    return float(samples.get(name, 0))


async def eventually(read, wanted):
    """Poll for what the server does not announce."""
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            while (found := await read()) != wanted:
                await asyncio.sleep(0.05)
    assert found == wanted
