"""A websocket relay between a client and a test's server, which can lose or rewrite messages.

It passes plain HTTP requests on too.
"""

import asyncio
import json
import urllib.error
import urllib.request
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Response


class Relay:
    def __init__(self, server_url):
        self.server_url = server_url
        self.url = None
        self.requests = []
        # The path of each socket that was opened.
        self.paths = []
        self.rewrite_download = lambda path, body: body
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

    def fall_silent(self):
        """The open sockets carry nothing any more, and never close, while new ones work."""
        for client in self._clients:
            client.transport.pause_reading()
            client.transport.write = lambda data: None

    async def admit(self, connection, request):
        if not self.is_up.is_set():
            return connection.respond(503, "down\n")
        if request.path.partition("?")[0] == "/v1":
            self.paths.append(request.path)
            return None
        status, body = await asyncio.to_thread(self._download, request.path)
        body = self.rewrite_download(request.path, body)
        return Response(status, "", Headers({"Content-Length": str(len(body))}), body)

    def _download(self, path):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            response = direct.open(self.server_url + path, timeout=30)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.read()

    async def carry(self, client):
        self._clients.add(client)
        doomed = set()
        async with connect(self.server_url.replace("http", "ws", 1) + "/v1", proxy=None) as server:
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
        try:
            yield relay
        finally:
            relay.cut()
