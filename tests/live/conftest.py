import pytest


@pytest.fixture
async def server(host):
    return await host()


@pytest.fixture
def seated(server, wire):
    """Fill a new table with these people, and return its id and their connections."""

    async def fill(*names, **settings):
        people = [await wire(server) for _ in names]
        seats = len(names) + len(settings.get("bots", ()))
        game = await people[0].create(**{"seats": seats, **settings})
        for person, name in zip(people, names, strict=True):
            await person.join(game, name, entropy=f"entropy-from-{name}")
        return game, *people

    return fill
