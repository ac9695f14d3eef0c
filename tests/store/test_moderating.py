"""`admin mask`, `admin list`, and hiding a tournament whose games are still being played."""

import json

from highcard.rulesets.highcard.strategies import highest
from highcard.store.opening import open_store
from highcard_clients.cli.hosting.serving import WEB_FOLDER
from highcard_clients.sdk import Client
from tests.support.holders import Holder, game_between
from tests.support.stores import command, fill, listed
from tests.support.wire import eventually, http
from tests.tournaments.on_the_wire import create, ended, game_of, merged, organise


async def measures(db):
    lines = (await command("admin", "list", "--json", "--db", db)).stdout.splitlines()
    return [(one["state"], one["kind"], one["subject"]) for one in map(json.loads, lines)]


async def paired(host, wire, db, **settings):
    server = await host(db, options={"web_folder": WEB_FOLDER})
    rude, bo = await wire(server), await wire(server)
    tournament = await create(rude, "Rude", "Bo", start=True, **settings)
    game = await game_of(rude, tournament, "Rude")
    await rude.join(game, "Rude")
    await bo.join(game, "Bo")
    return server, rude, tournament, game


async def test_a_masked_name_and_title_are_shown_nowhere_and_no_record_changes(
    any_db, host, wire, tmp_path
):
    server, rude, tournament, game = await paired(host, wire, any_db, title="Vile")
    await rude.ok("resign", game=game)
    await ended(rude, tournament)
    await (await wire(server)).join(waiting := await rude.create(), "RUDE")
    async with open_store(any_db, write=True) as store:
        holders = [await Holder(name).claims_in(store) for name in ("Rude", "Cy")]
        await store.add([game_between(*holders)])
    paths = [
        *("/api/games", f"/api/games/{game}", f"/api/games/{waiting}", f"/games/{game}"),
        *(f"/games/{game}/transcript.txt", f"/games/{game}/review.json", "/players/Rude"),
        *("/api/players", "/api/players/Cy", "/api/players/Rude", "/api/tournaments"),
        *(f"/api/tournaments/{tournament}", f"/tournaments/{tournament}"),
    ]
    commands = [
        ("games",),
        ("players",),
        ("tournament", "list"),
        ("tournament", "show", tournament),
    ]

    async def giving_it_away():
        shown = {path: (await http(server.url, path))[2] for path in paths}
        shown |= {one: (await command(*one, "--db", any_db)).stdout for one in commands}
        await (watcher := await wire(server)).ok("watch_tournament", tournament=tournament)
        shown["push"] = json.dumps(merged(watcher, tournament))
        return [
            at for at, text in shown.items() if any(w in text for w in ("Rude", "RUDE", "Vile"))
        ]

    everywhere = [*paths, *commands, "push"]
    assert await giving_it_away() == everywhere
    archive = (await http(server.url, f"/tournaments/{tournament}/archive.jsonl"))[2]
    await command("admin", "mask", "rude", "--db", any_db)
    await command("admin", "mask", "--title", tournament, "--db", any_db)
    await eventually(giving_it_away, [])

    leaders = json.loads((await http(server.url, "/api/players"))[2])["players"]
    (stand_in,) = {one["name"] for one in leaders} - {"Cy"}
    assert (await http(server.url, f"/api/players/{stand_in.replace(' ', '%20')}"))[0] == 200
    assert len(await listed(any_db, player=stand_in)) == 3
    assert (await http(server.url, f"/tournaments/{tournament}/archive.jsonl"))[2] == archive
    await command("audit", "--all", "--db", any_db)
    await command("audit", "--all", "--server", server.url)
    await command("db", "copy", any_db, tmp_path / "copy.db")
    assert await measures(tmp_path / "copy.db") == await measures(any_db) != []

    await command("admin", "unmask", stand_in, "--db", any_db)
    await command("admin", "unmask", "--title", tournament, "--db", any_db)
    await eventually(giving_it_away, everywhere)


async def test_blocking_masks_and_the_list_tells_of_everything(db):
    (hidden,), _ = await fill(db, 1), await fill(db, 1, "Rude", "Bo")
    assert "Nothing is" in (await command("admin", "list", "--db", db)).stderr
    for arguments in (("block", "rude"), ("mask", "Bo"), ("hide", hidden)):
        await command("admin", *arguments, "--db", db)
    assert await measures(db) == [
        ("blocked", "name", "rude"),
        ("masked", "name", "Bo"),
        ("hidden", "game", hidden),
    ]
    assert "stays masked" in (await command("admin", "unmask", "Rude", "--db", db)).stdout
    assert "Rude" not in (await command("games", "--db", db)).stdout
    await command("admin", "unblock", "rude", "--db", db)
    assert "Rude" in (await command("games", "--db", db)).stdout
    for wrong in ((), ("Bo", "--title", hidden), ("--title", hidden)):
        await command("admin", "mask", *wrong, "--db", db, status=2)


async def test_a_hidden_tournament_s_running_game_is_hidden_when_it_ends(any_db, host, wire):
    _, rude, tournament, game = await paired(host, wire, any_db)
    await organise(rude, "cancel_tournament", tournament)
    await command("admin", "hide", tournament, "--db", any_db)
    await rude.ok("resign", game=game)
    await eventually(lambda: listed(any_db), set())
    await command("audit", "--all", "--db", any_db)
    await command("admin", "unhide", tournament, "--db", any_db)
    assert await listed(any_db) == {game}


async def test_a_masked_entrant_plays_on(db, host, wire):
    await fill(db, 0)
    await command("admin", "mask", "Rude", "--db", db)
    server = await host()
    tournament = await create(organiser := await wire(server), bots=["Bot"])
    async with Client(server.url) as client:
        entry = await client.tournaments.enter(tournament, "Rude")
        await organise(organiser, "start_tournament", tournament)
        await entry.play_with(highest)
        assert (entry.standing.games, entry.standing.forfeits) == (1, 0)
        assert entry.standing.name.startswith("Masked ")
