from highcard.rulesets.formats import transcript
from highcard.rulesets.highcard.strategies import highest
from highcard_clients.tui.app import HighcardApp
from tests.support import golden
from tests.support.clients import eventually
from tests.tui.screens import using


def seated(client, seat):
    return using(HighcardApp(client, seat, as_player=True))


async def test_a_whole_game_is_played_by_its_keys_then_replayed_and_played_again(client):
    game = await client.create(seed=682, bots=[("highest", "South")], clock=0)
    seat = await client.join(game, "North")
    async with seated(client, seat) as user:
        await user.sees("│3    │ │5    │ │4    │", "│◇ ◇ ◇│ │◇ ◇ ◇│ │◇ ◇ ◇│")
        async for view in seat.turns():
            await user.sees(f"Turn {view.turn} of 26", "Your move")
            await user.press(str(highest(view) + 1))
        _, winner, score = golden("game-682").splitlines()[-1].split()
        await user.sees(f"{'You win' if winner == 'North' else 'South wins'} with {score} points")
        await user.sees("Passes its audit")
        assert transcript(seat.events) == golden("game-682")

        await user.press("left", "home")
        await user.sees("The deal", "│9    │ │2    │ │10   │")
        await user.press("escape", "r")
        await user.sees("Turn 1 of 26", "Your move")
        assert user.pilot.app.last_seat.id != game
        await user.press("ctrl+c")
        assert user.pilot.app.return_code == 0


async def test_a_game_that_fails_its_audit_says_so(relay, relayed):
    relay.rewrite = lambda sent: sent | {"entropy": "other"} if sent["op"] == "join" else sent
    seat = await relayed.join(await relayed.create(bots=["lowest"], clock=0), "Ada")
    async with seated(relayed, seat) as user:
        await user.sees("Your move")
        await user.press("x", "y")
        await user.sees("fails its audit")
        assert "Passes" not in user.screen


async def test_a_player_sees_the_clock_who_is_there_and_who_watches(client, other, relayed):
    game = await client.create(clock=600)
    async with seated(client, await client.join(game, "[red]x[/]")) as user:
        await user.sees("Waiting for 1 more player", client.address.link(game))
        rival = await other.join(game, "<b>x</b>")
        await relayed.watch(game)
        await user.sees("● [red]x[/] (you)", "● <b>x</b>", "1 watching", " 9:")
        await user.press("2", "3")
        await user.sees("Waiting for <b>x</b>")
        await rival.close()
        await user.sees("○ <b>x</b>", "away")
        assert user.pilot.app.last_seat.game.chosen[0].slot == 1


async def test_resigning_asks_first_and_turns_every_card_up(client):
    seat = await client.join(await client.create(bots=["lowest"], clock=0), "Ada")
    async with seated(client, seat) as user:
        await user.sees("Your move")
        await user.press("x", "n")
        row = next(n for n, line in enumerate(user.screen.splitlines()) if "(you)" in line)
        await user.pilot.click(offset=(user.screen.splitlines()[row].rindex("│") - 2, row))
        await user.sees("Turn 2 of 26", "◇")
        assert seat.game.history[0].slots[0] == 2
        await user.press("x", "y")
        await user.sees("lowest wins by resignation", "Passes its audit")
        assert "◇" not in user.screen


async def test_ten_seats_with_long_names_fit(client):
    names = ["W" * 32, "漢" * 32, *(f"bot{number}" for number in range(7))]
    game = await client.create(seats=10, bots=[("lowest", name) for name in names], clock=0)
    async with seated(client, await client.join(game, "Ada")) as user:
        await user.sees("Your move")
        await user.press("1")
        await user.sees("Turn 2 of 5", "Ada (you)", "WWWW…", "漢漢", *names[2:], "Score")
        await user.sees("╰─────╯ ╰─────╯ ╰─────╯", "1       2       3", "Your move", "Help")
        await user.pilot.resize_terminal(20, 5)
        await user.pilot.resize_terminal(200, 60)
        await user.sees("W" * 32)


async def test_a_lost_connection_is_shown_and_a_card_played_meanwhile_waits(relay, relayed):
    seat = await relayed.join(await relayed.create(bots=["lowest"], clock=0), "Ada")
    async with seated(relayed, seat) as user:
        await user.sees("Your move")
        relay.lose_reply_to = {"play"}
        relay.is_up.clear()
        await user.press("1")
        await user.sees("offline", "reconnecting")
        relay.is_up.set()
        await user.sees("Turn 2 of 26", "Your move")


async def test_a_player_whose_seat_is_taken_is_told_and_watches_on(client, other):
    seat = await client.join(await client.create(bots=["lowest"], clock=0), "Ada")
    async with seated(client, seat) as user:
        await user.sees("Your move")
        newer = await other.join(seat.id, "Ada")
        await user.sees("another connection has taken your seat")
        await newer.play(0)
        await user.sees("Turn 2 of 26")
        assert "(you)" not in user.screen


async def test_a_key_brings_back_a_player_for_whom_the_clock_plays(relay, relayed):
    game = await relayed.create(bots=["lowest"], clock=0.1, pace=60)
    seat = await relayed.join(game, "Ada")
    async with seated(relayed, seat) as user:
        await user.sees("The clock made your last 3 moves")
        await user.press("1")
        # At this pace, a table that still did not wait for the seat would take minutes.
        await eventually(lambda: relay.sent("play") and seat.game.turn >= 5)
