"""The list of unfinished games, kept up to date."""

import msgspec

from highcard.protocol import messages as p
from highcard.protocol.summary import Summary
from highcard_clients.sdk.channel import Channel, Frame
from highcard_clients.sdk.connection import LOBBY, Connection
from highcard_clients.sdk.subscription import Subscription


def lobby_of(connection: Connection, ruleset: str) -> Subscription[list[Summary]]:
    async def ask(channel: Channel) -> list[Summary]:
        return (await channel.call(p.Lobby(0, ruleset=ruleset), p.Page)).games

    return Subscription(connection, LOBBY, ask, _read)


def _read(_push: str, frame: Frame) -> list[Summary]:
    return msgspec.json.decode(frame, type=p.LobbyPush).games
