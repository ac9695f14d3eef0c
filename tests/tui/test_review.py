import random
import re

import pytest

from highcard.offline import Bot, play_game
from highcard.rulesets.formats import rebuild
from highcard.rulesets.highcard.review import review
from highcard.rulesets.highcard.review.words import headline, swing_sentence
from highcard.rulesets.highcard.strategies import highest, lowest
from highcard.system.keyfile import load_signer
from highcard_clients.tui.app import HighcardApp, ReplayApp
from highcard_clients.tui.chart import draw_chart
from highcard_clients.tui.classic_screens import frames_of
from highcard_clients.unseen import unseen_cards
from tests.support.clients import play_turns
from tests.support.settings import classic_settings
from tests.tui.screens import using


def game_of(names, packs=1):
    bots = [Bot(name, "lowest", lowest) for name in names]
    settings = classic_settings(
        seats=len(bots), bots=len(bots), packs=packs, seed=682, shuffle="gcc"
    )
    return play_game(settings, bots, load_signer(), random.random).events()


async def test_a_replay_charts_the_expected_scores_and_a_key_goes_to_each_swing():
    events = game_of(["North", "[b]South"])
    found = review(events)
    async with using(ReplayApp(events, None, None)) as user:
        await user.sees("The deal", "expected score")
        assert re.search(rf"\[b\]South +{found.deal[1]:.0f}", user.screen)
        for key, swing in enumerate(found.swings, 1):
            assert re.search(f"└.*{key}.* expected", user.screen)
            await user.press(str(key))
            await user.sees(f"After turn {swing.turn} of", swing_sentence(found, swing))
        await user.press("end")
        await user.reads(headline(found))
        await user.press("v")
        await user.sees("Review · 26 turns", "Hindsight", f"{found.best[0]}")
        await user.press("2")
        await user.sees(f"After turn {found.swings[1].turn} of")


@pytest.mark.parametrize(("seats", "packs"), [(2, 1), (3, 6), (10, 1)])
@pytest.mark.parametrize(("width", "height"), [(25, 2), (80, 4), (200, 12)])
def test_a_chart_fills_its_room_and_no_more(seats, packs, width, height):
    found = review(game_of([f"漢字-{'W' * 20}{seat}" for seat in range(seats)], packs))
    lines = draw_chart(found, 1, width, height)
    assert len(lines) == height and max(line.cell_len for line in lines) <= width
    assert sum("漢字" in line.plain for line in lines) == min(seats, height - 1, 4)
    assert len({line.plain.split()[-2] for line in lines if "漢字" in line.plain}) == min(
        seats, height - 1, 4
    ), "a long name keeps the end that tells it from the others"


async def test_a_games_end_shows_its_review_and_its_checks(client):
    seat = await client.join(await client.create(bots=["lowest"], clock=0), "Ada")
    async with using(HighcardApp(client, seat, as_player=True)) as user:
        await user.sees("Your move")
        assert "expected" not in user.screen and "Review" not in user.screen
        await seat.play_with(highest)
        found = await client.review(seat.id)
        await user.sees("expected score", "✓ Passes its audit", "of the server's ledger")
        await user.reads(headline(found))
        await user.press("s")
        await user.sees(f"After turn {found.swings[0].turn} of")


async def test_players_and_spectators_open_a_panel_of_what_they_have_not_seen(client, other):
    seat = await client.join(await client.create(bots=["lowest"], clock=0), "Ada")
    await play_turns(seat, highest, 2)
    table = await other.watch(seat.id)
    for viewer, followed, count in ((client, seat, 45), (other, table, 48)):
        async with using(HighcardApp(viewer, followed, as_player=True)) as user:
            await user.sees("Turn 3 of 26")
            await user.press("u")
            await user.sees(f"Unseen: {count}", "│◇ ◇ ◇│")
            assert sum(line[-19:].count(pip) for line in user.lines for pip in "♣♥♠♦") == count


def test_with_every_hand_face_up_the_unseen_cards_are_the_deck():
    events = game_of("ABC", packs=2)
    for frame in frames_of(events):
        assert sorted(unseen_cards(frame).elements()) == sorted(frame.deck)
    assert unseen_cards(rebuild(events[:1])).total() == 104
