"""The hint by which a proxy sends one table's clients to one server."""

from highcard_clients.sdk import Client
from highcard_clients.sdk.address import locate


async def test_a_client_that_is_given_a_link_or_an_id_names_the_game_at_once(relay, other):
    game = await other.create()
    for address in (f"{relay.url}/games/{game}", locate(game, relay.url)[0]):
        async with Client(address) as client:
            await client.watch(game)
    assert relay.paths == [f"/v1?game={game}"] * 2


async def test_a_creator_moves_to_its_table_but_never_away_from_one(relay, relayed):
    first, second = await relayed.create(), await relayed.create()
    seat = await relayed.join(first, "Ada")
    await relayed.watch(second)
    assert relay.paths == ["/v1", f"/v1?game={first}"]
    assert seat.online and len(relay.sent("join")) == 1


async def test_a_rematch_is_joined_on_a_socket_that_never_held_the_old_seat(client, other):
    game = await client.create(clock=0)
    ada, bea = await client.join(game, "Ada"), await other.join(game, "Bea")
    await bea.resign()
    await ada.ended()
    again = await ada.rematch()
    await ada.close()
    assert (await client.join(again)).name == "Ada"
