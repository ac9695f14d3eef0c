"""A websocket relay between a client and a test's server, which can lose or rewrite messages."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed


class Relay:
    def __init__(self, server_url):
        self.target = server_url.replace("http", "ws", 1) + "/v1"
        self.url = None
        self.requests = []
        # The server answers the next request of each of these ops, but the client never hears.
        self.lose_reply_to = set()
        self.rewrite = lambda request: request
        self.is_up = asyncio.Event()
        self.is_up.set()
        self._clients = set()

    def sent(self, op):
        return [request for request in self.requests if request["op"] == op]

    def cut(self, *, stay_down=False):
        if stay_down:
            self.is_up.clear()
        for client in self._clients:
            client.transport.abort()

    async def admit(self, connection, request):
        return None if self.is_up.is_set() else connection.respond(503, "down\n")

    async def carry(self, client):
        self._clients.add(client)
        doomed = set()
        async with connect(self.target, proxy=None) as server:
            replies = asyncio.create_task(self._carry_back(server, client, doomed))
            with suppress(ConnectionClosed):
                async for frame in client:
                    request = json.loads(frame)
                    self.requests.append(request)
                    if request["op"] in self.lose_reply_to:
                        self.lose_reply_to.remove(request["op"])
                        doomed.add(request["id"])
                    await server.send(json.dumps(self.rewrite(request)))
            replies.cancel()
        self._clients.remove(client)

    async def _carry_back(self, server, client, doomed):
        with suppress(ConnectionClosed):
            async for frame in server:
                if json.loads(frame).get("id") in doomed:
                    break
                if not doomed:
                    await client.send(frame)
        client.transport.abort()


@asynccontextmanager
async def relay_to(server_url):
    relay = Relay(server_url)
    async with serve(relay.carry, "127.0.0.1", 0, process_request=relay.admit) as listener:
        relay.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        yield relay
