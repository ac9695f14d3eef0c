import asyncio

from highcard.rulesets.highcard.strategies import highest
from highcard_clients.tui.app import HighcardApp
from tests.tui.screens import using


async def test_an_entrant_is_taken_to_each_game_and_withdraws(client, other):
    bots = ["lowest", "highest", "counter"]
    await other.tournaments.create("[b]Cup", "round-robin", bots=bots, clock=600, pace=0, pause=0)
    async with using(HighcardApp(client, as_player=True, player_name="Ada")) as user:
        await user.sees("Tournaments (1)")
        await user.press("tab", "tab", "tab")
        await user.sees("[b]Cup", "open, 3 entrants")
        await user.press("enter")
        await user.sees("Waiting for the start", "counter (bot)")
        await user.press("j")
        await user.sees("Ada (you)", "open by themselves")
        await user.press("s")
        await user.sees("Turn 1 of 26", "Your move")
        first = user.pilot.app.last_seat
        await user.press("escape")
        await user.sees("round 1 of 3", "enter returns to it")
        await user.press("enter")
        await user.sees("Your move")
        await user.press("1")
        await user.sees("Turn 2 of 26")
        await user.press("x", "y")
        await user.sees("Turn 1 of 26", "Your move")
        assert user.pilot.app.last_seat.id != first.id
        await user.press("escape", "x")
        await user.sees("You cannot come back")
        await user.press("y")
        await user.sees("Ada (you) withdrew", " the tournament", "★")
        await user.press("c")
        await user.sees("Cross-table", "╲")


async def test_a_spectator_follows_the_live_tables_and_opens_one(client, other):
    cup = await other.tournaments.create("Cup", "swiss", rounds=1, bots=["lowest"], clock=600)
    entry = await other.tournaments.enter(cup, "Ada")
    await other.tournaments.start(cup)
    seat = await anext(entry.games())
    watched = await client.tournaments.watch(cup)
    async with using(HighcardApp(client, watched, as_player=False)) as user:
        await user.sees("swiss · round 1 of 1", "turn 1 of 26")
        await user.press("enter")
        await user.sees("Turn 1 of 26", "◇")
        await asyncio.gather(seat.play_with(highest), watched.ended())
        await user.press("escape")
        await user.sees(" the tournament", str(max(seat.game.scores)))
        await user.press("c")
        await user.sees("R1", "then the opponent's row")
