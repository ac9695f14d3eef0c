"""A server that lacks what is asked for is told by its handshake, and not by its words."""

import pytest
from msgspec import Struct

from highcard.errors import Refusal
from highcard.protocol.base import Done
from highcard_clients.sdk import Client, ServerTooOld


class Dance(Struct, tag_field="op", tag="dance"):
    id: int = 0


async def test_an_older_server_is_said_to_be_too_old_for_what_is_new(serve, release):
    async with Client(serve(program=release.program).url) as client:
        with pytest.raises(ServerTooOld, match="too old for dancing; its operator"):
            await client.connection.request(Dance(), Done, feature="dancing")
        with pytest.raises(Refusal, match="the strategies are"):
            await client.create(bots=["nobody"])


async def test_a_server_of_this_release_is_not(serve):
    async with Client(serve().url) as client:
        with pytest.raises(Refusal, match="bad request"):
            await client.connection.request(Dance(), Done, feature="dancing")
