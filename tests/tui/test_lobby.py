import random

from highcard.game.commands import Settings
from highcard.offline import Bot, play_game
from highcard.rulesets.highcard.strategies import highest
from highcard.store.opening import open_store
from highcard.system.keyfile import load_signer
from highcard_clients.tui.app import HighcardApp
from tests.tui.screens import using


async def test_a_table_appears_by_itself_is_joined_and_is_resumed(client, other):
    async with using(HighcardApp(client, as_player=True)) as user:
        await user.press("tab")
        await user.sees("No table is open")
        await user.press("a", "A", "*", "enter")
        await user.sees("ends in *")
        await user.press("backspace", "d", "a", "enter")
        await user.sees("you are Ada")
        await other.join(await other.create(clock=0), "[red]x[/]")
        await user.sees("[red]x[/]", "1 seat free")
        await user.press("enter")
        await user.sees("Ada (you)", "Your move")
        await user.press("escape")
        await user.sees("▸ [red]x[/], Ada")
        await user.press("enter")
        await user.sees("Ada (you)", "Your move")


async def test_the_form_opens_a_table_and_walking_away_frees_the_seat(client):
    async with using(HighcardApp(client, as_player=True, player_name="Ada")) as user:
        await user.sees("What do you want to play?")
        await user.press("tab", "n", "1", "1", "enter")
        await user.sees("seats must be from 2 to 10")
        await user.press("ctrl+u", "4", "tab", "2", "tab", "tab", "2", "tab", "left")
        await user.sees("← random →", "← anyone →")
        await user.press("enter")
        await user.sees("4 seats · 2 packs", "Ada (you)", "random-2", "Waiting for 1 more player")
        await user.press("escape")
        await user.sees("2 seats free")
        await user.press("b")
        await user.sees("Turn 1 of 26", "counter")


async def test_a_spectator_watches_is_refused_a_seat_and_sees_all_at_the_end(client, other):
    seat = await other.join(await other.create(bots=["lowest"], clock=0), "Ada")
    async with using(HighcardApp(client, as_player=False, player_name="Bob")) as user:
        await user.sees("Ada, lowest")
        await user.press("j")
        await user.sees("every seat is taken")
        await user.press("enter")
        await user.sees("Turn 1 of 26", "◇")
        await seat.resign()
        await user.sees("lowest wins by resignation", "← Replay")
        assert "◇" not in user.screen


async def test_an_imported_game_is_listed_and_replayed_as_imported(client, db, tmp_path):
    stranger = load_signer(tmp_path / "stranger.key")
    bots = [Bot(name, "highest", highest) for name in "AB"]
    log = play_game(Settings(bots=2), bots, stranger, random.random)
    log.imported = True
    async with open_store(db, write=True) as store:
        await store.add([log])
    async with using(HighcardApp(client, as_player=False)) as user:
        await user.press("tab")
        await user.sees("A, B", "imported")
        await user.press("enter")
        await user.sees("The deal", f"Imported, key {stranger.public_key}")
