"""What a table shows when something is unsent, absent, expired or lost."""

import asyncio

from highcard.rulesets.highcard.strategies import highest
from highcard_clients.sdk import Client
from highcard_clients.tui.app import HighcardApp
from highcard_clients.tui.keys import RepeatFilter
from tests.support.clients import eventually, play_turns, restorable_server, until
from tests.tui.screens import using


def at(client, table=None, **options):
    return using(HighcardApp(client, table, as_player=True, **options))


async def against_a_bot(client, **settings):
    return await client.join(
        await client.create(**{"bots": ["lowest"], "clock": 0} | settings), "Ada"
    )


async def test_a_card_that_is_pressed_offline_is_shown_as_being_sent(relay, relayed):
    seat = await against_a_bot(relayed)
    async with at(relayed, seat) as user:
        await user.sees("Your move")
        relay.cut(stay_down=True)
        await user.sees("offline", "it is sent on return")
        await user.press("3")
        await user.sees("Sending your move", "┏━━━━━┓")
        relay.is_up.set()
        await user.sees("Turn 2 of 26")
        assert seat.game.history[0].slots[0] == 2


async def test_a_key_that_is_held_counts_once_and_one_that_is_pressed_again_counts_again():
    repeats = RepeatFilter()
    held = await asyncio.gather(*(repeats.is_deliberate("1") for _ in range(10)))
    assert held == [True] + [False] * 9
    assert await repeats.is_deliberate("1")
    assert all(await asyncio.gather(repeats.is_deliberate("2"), repeats.is_deliberate("3")))


async def test_every_letter_works_with_caps_lock_on(client):
    async with at(client, await against_a_bot(client)) as user:
        await user.sees("Your move")
        await user.press("X", "Y")
        await user.sees("wins by resignation")
        await user.press("Q")
        await eventually(lambda: user.pilot.app.return_code == 0)


async def test_the_transcript_opens_at_the_present_turn_and_a_step_back_is_one(client, other):
    seat = await against_a_bot(other, seed=682)
    await play_turns(seat, highest, 9)
    async with at(client, await client.watch(seat.id)) as user:
        await user.sees("Turn 10 of 26")
        await user.press("t")
        await user.sees("10) Ada")
        await user.press("escape", "left")
        await user.sees("After turn 9 of 26")
        await user.press("up", "right", "right", "t")
        await eventually(lambda: user.lines[0].startswith(" 2) Ada"), lambda: user.screen)


async def test_the_clocks_plays_and_an_absent_seat_are_marked(client, other):
    seat = await against_a_bot(other, clock=0.05, pace=60)
    async with at(client, await client.watch(seat.id)) as user:
        await user.sees("Turn 4 of 26", "absent", "◷ clock")
        assert user.screen.count("◷") == 4


async def test_whoever_resigned_ranks_last_whatever_their_score(client):
    bots = [("lowest", "Bea"), ("lowest", "Cy")]
    seat = await against_a_bot(client, seats=3, bots=bots, seed=682, pace=0)
    await seat.resign()
    game = await seat.ended()
    assert game.scores[0] == max(game.scores)
    async with at(client, seat) as user:
        await user.sees("★ winner", "resigned")
        rows = [line for line in user.lines if "●" in line]
        assert "★ winner" in rows[0] and "Ada" in rows[2] and "resigned" in rows[2]


async def test_the_question_goes_when_the_opponent_resigns_first(client, other):
    game = await client.create(clock=0)
    ada, bea = await client.join(game, "Ada"), await other.join(game, "Bea")
    async with at(client, ada) as user:
        await user.sees("Your move")
        await user.press("x")
        await user.sees("Resign this game?")
        await bea.resign()
        await user.sees("You win by resignation", "Rematch")
        assert "Resign this game?" not in user.screen


async def test_a_spectator_watches_a_rematch_and_is_offered_no_seat(url, client, other):
    game = await other.create(clock=0)
    async with Client(url) as third:
        ada, bea = await other.join(game, "Ada"), await third.join(game, "Bea")
        async with at(client, await client.watch(game)) as user:
            await user.sees("Turn 1 of 26")
            await bea.resign()
            await ada.ended()
            await other.join(await ada.rematch(), "Ada")
            await user.sees("A rematch is open: r watches it")
            await user.press("r")
            await user.sees("The seats are reserved")
            assert "Join" not in user.screen and "Share" not in user.screen


async def test_a_waiting_table_shows_its_deadline(client):
    async with at(client, await client.join(await client.create(), "Ada")) as user:
        await user.sees("closes in 14:")


async def test_a_table_that_has_expired_offers_another_like_it(host):
    async with Client((await host(unstarted_seconds=2)).url) as client:
        seat = await client.join(await client.create(seats=3, packs=2), "Ada")
        async with at(client, seat, player_name="Ada") as user:
            await user.sees("Aborted", "New table")
            await user.press("n")
            await eventually(lambda: user.pilot.app.last_seat is not seat)
            await user.sees("3 seats · 2 packs", "Ada (you)")


async def test_the_lobby_marks_an_absent_host_and_leads_back_to_an_unlisted_game(client, other):
    await (await other.join(await other.create(), "Gone")).close()
    async with at(client, await against_a_bot(client, unlisted=True)) as user:
        await user.sees("Your move")
        await user.press("escape")
        await user.sees("1 seat free, host away", "▸ Ada, lowest", "Your game is going on")
        await user.press("up", "enter")
        await user.sees("Ada (you)", "Your move")


async def test_the_ended_games_say_who_won_how_and_when(client):
    await (await against_a_bot(client)).resign()
    game = await (await against_a_bot(client)).play_with(highest)
    async with at(client) as user:
        await user.press("tab", "tab")
        score = f"won {max(game.scores)} : {min(game.scores)}"
        await user.sees("lowest won by resignation", "just now", score)


async def test_a_verified_name_is_marked_for_others_too(client, other):
    await other.claim("Ada")
    seat = await against_a_bot(other)
    async with at(client) as user:
        await user.press("tab")
        await user.sees("Ada ✓, lowest", "you are Ada ✓")
        await user.press("w")
        await user.sees("● Ada ✓")
        await seat.resign()
        await user.sees("Replay")


async def test_a_player_is_told_when_the_server_comes_back_behind_and_plays_on(tmp_path):
    async with restorable_server(tmp_path) as server, Client(server.url) as client:
        seat = await against_a_bot(client)
        await server.back_up()
        await play_turns(seat, highest, 3)
        await until(seat, lambda: seat.game.turn == 4)
        async with at(client, seat) as user:
            await user.sees("Turn 4 of 26")
            await server.restore()
            await user.sees("the server has lost events", "Turn 1 of 26", "Your move")
            await user.press("1")
            await user.sees("Turn 2 of 26")
