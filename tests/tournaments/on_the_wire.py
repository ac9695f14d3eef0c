"""Tournaments through a bare client."""

import json

from tests.support.wire import http, token_of

ORGANISER = token_of("the-organiser")
QUICK = {"title": "Friday", "format": "round-robin", "pace": 0, "pause": 0}


async def create(client, *names, bots=(), start=False, **settings):
    fields = {"token": ORGANISER, **QUICK, **settings}
    tournament = (await client.ok("create_tournament", **fields))["tournament"]
    for name in names:
        await enter(client, tournament, name)
    for name in bots:
        await organise(client, "add_bot", tournament, strategy="random", name=name)
    await client.ok("watch_tournament", tournament=tournament)
    if start:
        await organise(client, "start_tournament", tournament)
    return tournament


async def enter(client, tournament, name):
    return await client.ok("enter", tournament=tournament, name=name, token=token_of(name))


async def organise(client, op, tournament, **fields):
    return await client.ok(op, tournament=tournament, token=ORGANISER, **fields)


def views(client, tournament):
    return [
        push["view"] for push in client.pushes("tournament") if push["tournament"] == tournament
    ]


def merged(client, tournament):
    pushed = views(client, tournament)
    rounds = {played["round"]: played for view in pushed for played in view["rounds"]}
    return {**pushed[-1], "rounds": [rounds[number] for number in sorted(rounds)]}


async def shown(client, tournament, condition):
    """Wait until the pushes add up to a view of which this is true."""
    return await client.until(lambda: condition(view := merged(client, tournament)) and view)


async def ended(client, tournament):
    return await shown(client, tournament, lambda view: view["ended_at"])


async def game_of(client, tournament, name, round_number=1):
    def found():
        rounds = merged(client, tournament)["rounds"][round_number - 1 : round_number]
        return next((p["game"] for r in rounds for p in r["pairings"] if name in p["names"]), None)

    return await client.until(found)


def standings(view, *fields):
    return {one["name"]: tuple(one[field] for field in fields) for one in view["standings"]}


async def api(server, path):
    status, _, body = await http(server.url, f"/api/tournaments{path}")
    assert status == 200, body
    return json.loads(body)
