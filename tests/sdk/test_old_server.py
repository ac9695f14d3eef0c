"""A server that lacks what is asked for is told by its handshake, and not by its words."""

import pytest
from msgspec import Struct

from highcard.errors import Refusal
from highcard.protocol.base import Done
from highcard.protocol.messages import Fill
from highcard_clients.sdk import Client, ServerTooOld


class Dance(Struct, tag_field="op", tag="dance"):
    id: int = 0


async def test_an_older_server_is_said_to_be_too_old_for_what_is_new(serve, release):
    async with Client(serve(program=release.program).url) as client:
        with pytest.raises(ServerTooOld, match="too old for dancing; its operator"):
            await client.connection.request(Dance(), Done, feature="dancing")
        with pytest.raises(Refusal, match="the strategies are"):
            await client.create(bots=["nobody"])


async def test_what_is_new_needs_a_newer_server_and_any_ruleset_means_its_own(serve, release):
    async with Client(serve(program=release.program).url) as client:
        game = await client.create(clock=0)
        for feature, asking in {
            "the ruleset hearts": lambda: client.create(ruleset="hearts"),
            "the ruleset oh-hell": lambda: client.games(ruleset="oh-hell"),
            "the ruleset cut": lambda: anext(client.lobby(ruleset="cut")),
            "other rulesets": client.rulesets,
            "the feed": lambda: anext(client.feed()),
            "finding a game": client.seek,
            "filling seats": lambda: client.connection.request(Fill(0, game), Done),
            "searching by two": lambda: client.games(player="Ada", opponent="Bo"),
        }.items():
            with pytest.raises(ServerTooOld, match=f"too old for {feature}"):
                await asking()
        assert [one.id for one in (await client.games(ruleset="any")).games] == [game]
        assert [one.id for one in await anext(client.lobby(ruleset="any"))] == [game]


async def test_a_server_of_this_release_is_not(serve):
    async with Client(serve().url) as client:
        with pytest.raises(Refusal, match="bad request"):
            await client.connection.request(Dance(), Done, feature="dancing")
