"""Today's client on the server of release 0.1.0."""

import pytest

from highcard.rulesets.highcard.strategies import highest
from highcard_clients.new_table import NewTable
from highcard_clients.sdk import Client, ServerTooOld, names


async def test_what_it_lacks_is_named_and_all_else_works(serve, release):
    async with Client(serve(program=release.program).url) as client:
        lacking = {
            "listing games by date": lambda: client.games(since="2024-01-01"),
            "claiming names": lambda: client.claim("Ada"),
            "tournaments": client.tournaments.list,
        }
        for feature, ask in lacking.items():
            with pytest.raises(ServerTooOld, match=f"too old for {feature}; its operator"):
                await ask()
        assert names.claimed_name(client.address) is None

        seat = await NewTable.of(["lowest"]).open(client, "Ada")
        game = await seat.play_with(highest)
        assert (await seat.check_ledger()).status == "no_ledger"
        assert (await client.review(seat.id)).scores == game.scores
