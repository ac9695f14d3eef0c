from highcard.rulesets.highcard.strategies import highest
from highcard_clients.sdk import Client
from tests.support import ROOT, golden
from tests.support.clients import play_turns
from tests.support.programs import highcard
from tests.support.relay import relay_to


async def test_run_watch_and_replay_agree_through_a_lost_connection_and_a_killed_server(
    serve, start, db
):
    server = serve()
    async with Client(server.url) as client, relay_to(server.url) as relay:
        # A seeded table is open, and the test's own seat sets the pace.
        game = await client.create(seed=682, bots=[("highest", "South")], clock=0)
        early = start("watch", game, "--plain", "--server", server.url)
        await early.says("Waiting for 1 more player")
        seat = await client.join(game, "North")
        await play_turns(seat, highest, 5)

        midway = start("watch", f"{relay.url}/games/{game}", "--plain")
        await midway.says("\n6) ")
        relay.cut(stay_down=True)
        await midway.says("The connection is lost")
        await play_turns(seat, highest, 5)
        relay.is_up.set()
        await midway.says("\n11) ")

        server.kill()
        await early.says("The connection is lost")
        server.start()
        await seat.play_with(highest)
        printed = [await early.exits(), await midway.exits()]
    printed += [
        highcard("watch", "last", "--plain", "--server", server.url).stdout,
        highcard("replay", game, "--db", db).stdout,
        highcard("run", ROOT / "cardgame.txt").stdout,
    ]
    assert printed == [golden("game-682")] * 5


async def test_a_running_game_with_hidden_hands_shows_only_what_was_played(url, client, start):
    seat = await client.join(await client.create(bots=["lowest"], clock=0), "[red]x[/]")
    watcher = start("watch", seat.id, "--plain", "--server", url)
    await watcher.says("1) [red]x[/]  ????? ????? ????? (0) - lowest  ????? ????? ????? (0)\n")
    card = seat.game.players[0].slots[2]
    await seat.play(2)
    await seat.resign()
    assert f"1) Played: [red]x[/] {card} - lowest " in await watcher.exits()
    assert watcher.stdout.splitlines()[-1].startswith("Winner lowest ")
    assert f"highcard replay {url}/games/{seat.id}" in watcher.stderr


async def test_the_plain_lobby_lists_tables_for_a_pipe_and_asks_a_person(url, client, start):
    seat = await client.join(await client.create(seats=3), "<b>x</b>")
    piped = start("watch", "--plain", "--server", url)
    person = start("watch", "--plain", "--server", url, terminal=True)
    assert await piped.exits() == f"1. {seat.id} Highcard, 2 seats free: <b>x</b>\n"
    person.type("7\n1\n")
    await person.says("Waiting for 2 more players")
    assert "'7' is not one of the choices" in person.stderr


async def test_an_unknown_game_and_an_absent_server_are_named(url, closed_port, start):
    unknown = start("watch", "zzzz", "--server", url)
    absent = start("watch", "last", "--server", f"127.0.0.1:{closed_port}")
    assert await unknown.exits(2) == await absent.exits(1) == ""
    assert "there is no game 'zzzz'" in unknown.stderr
    assert f"cannot reach a server at http://127.0.0.1:{closed_port}" in absent.stderr
