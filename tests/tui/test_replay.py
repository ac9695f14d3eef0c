import random

import pytest

from highcard.offline import Bot, deal_out, play_game
from highcard.rulesets.highcard.strategies import highest
from highcard.rulesets.highcard.transcript import table_line
from highcard.system.keyfile import load_signer
from highcard_clients.tui.app import ReplayApp
from highcard_clients.tui.classic_screens import frames_of
from tests.support import golden
from tests.support.settings import classic_settings
from tests.tui.screens import using


@pytest.fixture
def events():
    bots = [Bot(name, "highest", highest) for name in ("North", "South")]
    settings = classic_settings(bots=2, seed=682, shuffle="gcc")
    return play_game(settings, bots, load_signer(), random.random).events()


def test_each_step_is_the_table_as_the_transcript_has_it_before_the_next_turn(events):
    *frames, last = frames_of(events)
    assert len(frames) == 26 and last.ending
    for number, frame in enumerate(frames, 1):
        assert f"\n{table_line(frame, number)}\n" in golden("game-682")


def test_every_prefix_of_a_log_has_a_step_for_each_turn(events):
    for length in range(1, len(events), 3):
        frames = frames_of(events[:length])
        assert [len(frame.history) for frame in frames] == list(range(len(frames)))


async def test_the_keys_step_jump_autoplay_and_explain(events):
    async with using(ReplayApp(events, None, None)) as user:
        await user.press("left", "right", "right", "left")
        await user.sees("After turn 1 of 26", "South takes 15")
        await user.press("end", "right", "pageup")
        await user.sees("After turn 21 of 26")
        await user.press("+", "+", "+", "space")
        await user.sees("After turn 26 of 26", "★ winner", "paused · 8x")
        await user.press("?")
        await user.sees("←  One turn back", "An ace is 15")
        await user.press("escape", "t")
        await user.sees("26) North")
        await user.press("home")
        await user.sees(golden("game-682")[:40])


async def test_a_replay_opens_at_a_turn(events):
    async with using(ReplayApp(events, 7, None)) as user:
        await user.sees("After turn 7 of 26")


async def test_a_recorded_deal_shows_its_hands():
    log = deal_out(classic_settings(kind="deal", seats=6), load_signer())
    async with using(ReplayApp(log.events(), None, None)) as user:
        await user.sees("Here are our hands", "Hand = ( K of Spades")


async def test_a_fault_in_the_app_is_handed_to_the_command_without_a_traceback(events, capfd):
    app = ReplayApp(events[1:], None, None)
    await app.run_async(headless=True)
    assert "a log starts with game_created" in str(app.failure)
    assert "Traceback" not in "".join(capfd.readouterr())
