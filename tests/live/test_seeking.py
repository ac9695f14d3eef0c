import asyncio

import pytest

from tests.support.wire import eventually


async def seek(wire, **fields):
    return (await wire.ok("seek", **fields))["game"]


async def waiting_at(server, wire, name, **settings):
    """Seat someone at a new table, with the default settings but for these."""
    person = await wire(server)
    game = (await person.ok("create", **settings))["game"]
    await person.join(game, name, ruleset=settings.get("ruleset", "highcard"))
    return game, person


async def connected_at(viewer, game):
    listed = (await viewer.ok("list", status="waiting"))["games"]
    return next(one["connected"] for one in listed if one["id"] == game)


async def test_those_who_seek_at_once_share_a_table_and_the_next_gets_another(server, wire):
    ada, bob, cy = [await wire(server) for _ in range(3)]
    game, same, hearts = await asyncio.gather(seek(ada), seek(bob), seek(cy, ruleset="hearts"))
    assert game == same != hearts
    table = (await cy.ok("get", game=hearts))["table"]
    assert (table["ruleset"], table["seats"], table["players"]) == ("hearts", 4, [])
    await ada.join(game, "Ada")
    await bob.join(game, "Bob")
    assert await seek(cy) not in (game, hearts)
    assert (await cy.refused("seek", ruleset="snap"))["code"] == "bad_request"


async def test_a_repeated_request_gets_its_first_answer(server, wire):
    ada, bob, again = [await wire(server) for _ in range(3)]
    first = await ada.ok("seek", request="the-request-of-ada")
    await ada.join(first["game"], "Ada")
    await bob.join(first["game"], "Bob")
    assert await again.ok("seek", request="the-request-of-ada") == first
    assert await seek(again, request="the-request-of-cy") != first["game"]


async def test_the_oldest_table_with_the_default_settings_is_given(server, wire):
    unusual = [
        {"clock": 5},
        {"packs": 2},
        {"seats": 3},
        {"unlisted": True},
        {"pace": 9},
    ]
    for settings in [*unusual, {"ruleset": "hearts", "options": {"target": 50}}]:
        await waiting_at(server, wire, "Odd", **settings)
    oldest, _ = await waiting_at(server, wire, "Ada")
    await waiting_at(server, wire, "Bob")
    hearts, _ = await waiting_at(
        server, wire, "Cy", ruleset="hearts", bots=[{"strategy": "steady"}]
    )
    seeker = await wire(server)
    assert (await seek(seeker), await seek(seeker, ruleset="hearts")) == (oldest, hearts)


@pytest.mark.parametrize("was_sought", [False, True])
async def test_a_table_whose_player_has_gone_is_passed_over(server, wire, was_sought):
    ada, seeker = await wire(server), await wire(server)
    game = (await ada.ok("seek" if was_sought else "create"))["game"]
    await ada.join(game, "Ada")
    assert await seek(seeker) == game
    await ada.close()
    await eventually(lambda: connected_at(seeker, game), [])
    assert await seek(seeker) != game


async def test_a_rematch_is_passed_over(server, wire):
    game, ada = await waiting_at(server, wire, "Ada")
    bob = await wire(server)
    await bob.join(game, "Bob")
    await bob.ok("resign", game=game)
    rematch = (await ada.ok("rematch", game=game))["game"]
    await ada.join(rematch, "Ada")
    assert await seek(await wire(server)) != rematch


async def test_seekers_on_two_servers_meet(postgres, host, wire):
    url = postgres.new_database()
    ada, bob = [await wire(await host(url)) for _ in range(2)]
    game, same = await asyncio.gather(seek(ada), seek(bob))
    assert game == same
    hearts = (await ada.ok("create", ruleset="hearts"))["game"]
    await ada.join(hearts, "Ada", ruleset="hearts")
    await eventually(lambda: seek(bob, ruleset="hearts"), hearts)
