"""Clients that outlive a server: they reconnect, resume, and resend whatever got no reply."""

import asyncio
import random
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

import httpx
import msgspec
from websockets import ConnectionClosed, InvalidMessage
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.errors import require
from benchmarks.faults.promises import Event, Promises

Message = dict[str, Any]


class Endpoint:
    """Where the server is, whether it is up, and what it has said."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.is_up = asyncio.Event()
        self.promises = Promises()


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self._promises = endpoint.promises
        self._endpoint = endpoint
        self._ids = count(1)
        self._unsent: list[Message] = []
        self._unanswered: dict[int, tuple[Message, Callable[[Message], None]]] = {}

    def ask(self, op: str, on_reply: Callable[[Message], None], **fields: object) -> None:
        request: Message = {"id": next(self._ids), "op": op, **fields}
        self._unanswered[request["id"]] = request, on_reply
        self._unsent.append(request)

    async def run(self) -> None:
        while self._is_waiting():
            await self._endpoint.is_up.wait()
            url = f"ws://127.0.0.1:{self._endpoint.port}/v1"
            with suppress(OSError, ConnectionClosed, InvalidMessage):
                async with connect(url, proxy=None, compression=None) as connection:
                    await self._converse(connection)

    def _is_waiting(self) -> bool:
        return bool(self._unanswered)

    def _resume(self) -> None:
        """Ask for what must come first on a new connection."""

    def _on_push(self, push: Message) -> None:
        """Take in a push."""

    async def _converse(self, connection: ClientConnection) -> None:
        # An earlier join or watch is not resent: the one that resumes takes its place.
        self._unanswered = {
            number: asked
            for number, asked in self._unanswered.items()
            if asked[0]["op"] not in ("join", "watch", "watch_tournament")
        }
        owed = [request for request, _ in self._unanswered.values()]
        self._promises.resent += sum(request not in self._unsent for request in owed)
        self._unsent = []
        self._resume()
        self._unsent += owed
        while self._is_waiting():
            while self._unsent:
                await connection.send(msgspec.json.encode(self._unsent.pop(0)), text=True)
            message = msgspec.json.decode(await connection.recv(decode=False))
            if message.get("error", {}).get("code") == "storage_failed":
                await asyncio.sleep(message["error"]["retry_after"])
                return
            require("error" not in message, f"the server refused: {message}")
            if "id" in message:
                self._unanswered.pop(message["id"])[1](message)
            else:
                self._on_push(message)


async def ask_once(endpoint: Endpoint, op: str, **fields: object) -> Message:
    client = Client(endpoint)
    reply: Message = {}
    client.ask(op, reply.update, **fields)
    await client.run()
    return reply


async def create(endpoint: Endpoint, **settings: object) -> tuple[str, str]:
    """Return the game and its commitment."""
    reply = await ask_once(endpoint, "create", **settings)
    claim = {"type": "game_created", "seq": 1, "commitment": reply["commitment"]}
    endpoint.promises.games[reply["game"]].acknowledged.append(claim)
    return reply["game"], reply["commitment"]


class Spectator(Client):
    def __init__(self, endpoint: Endpoint, game: str) -> None:
        super().__init__(endpoint)
        self._game = game
        self._promised = endpoint.promises.games[game]
        self._seq = 0
        self._has_ended = False

    def _is_waiting(self) -> bool:
        return not self._has_ended or super()._is_waiting()

    def _resume(self) -> None:
        self.ask("watch", self._on_resumed, game=self._game, after=self._seq)

    def _on_resumed(self, reply: Message) -> None:
        behind = f"{self._game}: event {self._seq} was pushed, and the log ends at {reply['seq']}"
        require(reply["seq"] >= self._seq, behind)

    def _on_push(self, push: Message) -> None:
        if push["push"] == "events":
            self._on_events(push["events"])

    def _on_events(self, events: list[Event]) -> None:
        for event in events:
            self._seq += 1
            require(event["seq"] == self._seq, f"{self._game}: {event} came as event {self._seq}")
            self._promised.pushed.add(msgspec.json.encode(event))
            self._has_ended = event["type"] in ("game_finished", "game_aborted")


class _Seated(Spectator):
    def __init__(
        self, endpoint: Endpoint, game: str, name: str, luck: random.Random, **joining: str
    ) -> None:
        super().__init__(endpoint, game)
        self._luck = random.Random(luck.random())
        secrets = {"token": luck.randbytes(16).hex(), "entropy": luck.randbytes(16).hex()}
        self._joining = {"game": game, "name": name, **secrets, **joining}
        self._seat: int | None = None

    def _resume(self) -> None:
        self.ask("join", self._on_seated, after=self._seq, **self._joining)

    def _on_seated(self, reply: Message) -> None:
        self._on_resumed(reply)
        self._seat = reply["seat"]
        claim = {"type": "player_joined", "seat": self._seat, "name": self._joining["name"]}
        self._promised.acknowledged.append(claim)
        self._play_if_due()

    def _play_if_due(self) -> None:
        raise NotImplementedError

    def _send(self, op: str, event_type: str, **move: object) -> None:
        claim = {"type": event_type, "seat": self._seat, "by": "player", **move}
        acknowledge = self._promised.acknowledged.append
        self.ask(
            op, lambda done: acknowledge(claim | {"seq": done["seq"]}), game=self._game, **move
        )


class Player(_Seated):
    """Of the classic game."""

    def __init__(self, *arguments: Any, **joining: Any) -> None:
        super().__init__(*arguments, **joining)
        self._slots: set[int] = set()
        self._turn = 1
        self._last_played = 0

    def _on_events(self, events: list[Event]) -> None:
        super()._on_events(events)
        for event in events:
            # Only its own cards are shown to a player.
            if event["type"] == "card_dealt" and "card" in event:
                self._slots.add(event["slot"])
            elif event["type"] == "turn_resolved":
                self._turn = event["turn"] + 1
        self._play_if_due()

    def _play_if_due(self) -> None:
        if self._seat is None or not self._slots or self._last_played == self._turn:
            return
        self._last_played = self._turn
        self._slots.remove(slot := self._luck.choice(sorted(self._slots)))
        self._send("play", "card_played", turn=self._turn, slot=slot)


class PromptedPlayer(_Seated):
    """Of any other ruleset."""

    _prompt: Message | None = None
    _last_answered = 0

    def _on_push(self, push: Message) -> None:
        super()._on_push(push)
        if push["push"] == "prompt":
            self._prompt = push
            self._play_if_due()

    def _play_if_due(self) -> None:
        if self._seat is None or not self._prompt or self._prompt["prompt"] == self._last_answered:
            return
        self._last_answered = self._prompt["prompt"]
        choice = self._luck.sample(self._prompt["choices"], self._prompt["count"])
        self._send("move", "move_made", prompt=self._last_answered, choice=choice)


async def read_feed(endpoint: Endpoint) -> None:
    """Follow the feed as the manual says to: from its start, and then from the last id."""
    url, after = f"http://127.0.0.1:{endpoint.port}/api/feed", "0"
    async with httpx.AsyncClient(trust_env=False, timeout=None) as client:
        while await endpoint.is_up.wait():
            with suppress(httpx.TransportError):
                async with client.stream("GET", url, params={"after": after}) as response:
                    fields: dict[str, str] = {}
                    async for line in response.aiter_lines():
                        if line:
                            name, _, value = line.partition(": ")
                            fields[name] = value
                            continue
                        if "event" in fields:
                            record = msgspec.json.decode(fields["data"]).get("id")
                            endpoint.promises.fed.append((fields["event"], record))
                        after, fields = fields.get("id", after), {}
            await asyncio.sleep(0.01)
