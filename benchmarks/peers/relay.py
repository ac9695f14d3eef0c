"""A relay that stores and decides nothing: each message goes to everyone on the same path."""

from collections import defaultdict
from contextlib import suppress

import uvloop
from websockets import ConnectionClosed
from websockets.asyncio.server import ServerConnection, broadcast, serve

from highcard.system.collector import collect_rarely

rooms: defaultdict[str, set[ServerConnection]] = defaultdict(set)


async def relay(connection: ServerConnection) -> None:
    assert connection.request
    room = rooms[connection.request.path]
    room.add(connection)
    try:
        with suppress(ConnectionClosed):
            while True:
                broadcast(room, await connection.recv())
    finally:
        room.discard(connection)


async def main() -> None:
    async with serve(relay, "127.0.0.1", 0, compression=None, backlog=4096) as server:
        collect_rarely()
        print(next(iter(server.sockets)).getsockname()[1], flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(main())
