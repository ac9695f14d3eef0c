"""A TCP proxy before a test's server, which counts what crosses it and can fall silent."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress


class Proxy:
    def __init__(self, port):
        self.url = None
        self._port = port
        self._links = set()
        self._silenced = set()
        self._websockets = set()
        self.start_counting()

    def start_counting(self):
        self.connections = self.http_bytes = 0
        self.requests = []

    def fall_silent(self):
        """Lose everything on the open connections, as a change of network does. New ones work."""
        self._silenced |= self._links

    async def carry(self, from_browser, to_browser):
        self.connections += 1
        self._links.add(link := asyncio.current_task())
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        await asyncio.gather(
            self._pump(link, from_browser, to_server, self._note_requests),
            self._pump(link, from_server, to_browser, self._note_size),
        )

    async def close(self):
        for link in self._links:
            link.cancel()
        await asyncio.gather(*self._links, return_exceptions=True)

    async def _pump(self, link, reader, writer, note):
        try:
            with suppress(ConnectionError):
                while data := await reader.read(2**16):
                    if link not in self._silenced:
                        note(link, data)
                        writer.write(data)
        finally:
            writer.close()

    def _note_requests(self, link, data):
        self.requests += [path.decode() for path in re.findall(rb"^GET (\S+) HTTP", data, re.M)]

    def _note_size(self, link, data):
        if data.startswith(b"HTTP/1.1 101"):
            self._websockets.add(link)
        if link not in self._websockets:
            self.http_bytes += len(data)


@asynccontextmanager
async def proxy_to(url):
    proxy = Proxy(int(url.rpartition(":")[2]))

    async def accept(reader, writer):
        with suppress(asyncio.CancelledError):
            await proxy.carry(reader, writer)

    listener = await asyncio.start_server(accept, "127.0.0.1", 0)
    proxy.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    try:
        yield proxy
    finally:
        listener.close()
        await proxy.close()
