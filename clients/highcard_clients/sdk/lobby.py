"""The list of unfinished games, kept up to date."""

import msgspec

from highcard.protocol import messages as p
from highcard.protocol.summary import Summary
from highcard_clients.sdk.channel import Channel, Frame
from highcard_clients.sdk.connection import LOBBY, Connection
from highcard_clients.sdk.subscription import Subscription


def lobby_of(connection: Connection) -> Subscription[list[Summary]]:
    return Subscription(connection, LOBBY, _ask, _read)


async def _ask(channel: Channel) -> list[Summary]:
    return (await channel.call(p.Lobby(0), p.Page)).games


def _read(_push: str, frame: Frame) -> list[Summary]:
    return msgspec.json.decode(frame, type=p.LobbyPush).games
