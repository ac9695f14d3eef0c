"""The table that every ruleset but the classic one shares, and the lobby that leads to it."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from highcard_clients.sdk import Client
from tests.ledger.support import stored
from tests.support.browser import INSECURE_HOST, assert_usable
from tests.support.forging import as_archive, resealed
from tests.support.programs import highcard
from tests.support.rulesets import Played, written
from tests.support.stores import finished_game
from tests.web import pages
from tests.web.pages import MARKUP, PHONE, at, button, face_up, seat

pytestmark = pages.in_browser

OPEN = ".chooser button[aria-disabled=false]:not(.confirm)"
# Takes the first choices for so many moves, without waiting to watch the others' cards.
PLAY = f"""async (moves) => {{
    while (moves > 0 && !document.querySelector(".places")) {{
        document.querySelector(".middle")?.click();
        const choice = document.querySelector("{OPEN}:not(.raised)");
        const confirm = document.querySelector(".due .confirm:not([hidden])");
        const ready = confirm?.ariaDisabled === "false";
        (ready ? confirm : choice)?.click();
        if (ready || (choice && !confirm)) moves -= 1;
        await new Promise((resolve) => setTimeout(resolve, 20));
    }}
}}"""


async def play(page, moves=10**6):
    await page.evaluate(PLAY, moves)


async def asked(page, text):
    await page.locator(".middle").click()
    await expect(page.locator(".due .question")).to_contain_text(text)


async def fits_a_phone(page):
    await assert_usable(page)
    assert await page.evaluate("document.documentElement.scrollWidth") == 360


def game_tile(page, title):
    return page.get_by_role("group", name=title, exact=True)


async def test_two_friends_and_two_bots_play_hearts_through_a_reload_and_a_restart(visit, serve):
    server = serve()
    ada = await visit(server.url.replace("127.0.0.1", INSECURE_HOST), **PHONE)
    await pages.claim(ada, "Ada")
    await button(game_tile(ada, "Hearts"), "Invite friends").tap()
    await ada.get_by_label("Hands", exact=True).fill("1")
    link = await pages.create_table(ada, "Play people", Clock=300)
    bo = await visit(link)
    await pages.join(bo, "Bo")
    await button(ada, "Start with 2 bots").tap()

    await asked(ada, "Pass three cards left")
    await expect(ada).to_have_title("Your move · Hearts: Ada, Bo and 2 others · Highcard")
    await expect(seat(ada, 0).locator(".clock")).to_be_visible()
    await expect(face_up(ada, 1)).to_have_count(0)
    hand = await ada.locator(OPEN).all()
    assert len(hand) == 13
    for card in hand:
        await expect(card).to_be_in_viewport(ratio=1)
        assert (await card.bounding_box())["width"] >= 44
    for card in hand[:3]:
        await card.tap()
    passed = await pages.names_of(ada.locator(".held .raised"))
    await fits_a_phone(ada)
    await button(ada, "Confirm").tap()
    await asked(bo, "Pass three cards left")
    for key in ("1", "2", "3", "Enter"):
        await bo.keyboard.press(key)
    for name in passed:
        await expect(button(bo, name)).to_be_visible()

    await asyncio.gather(play(ada, 2), play(bo, 2))
    await ada.reload()
    await button(ada, "Last").tap()
    await expect(ada.get_by_role("dialog").locator(".card")).to_have_count(4)
    await button(ada, "Close").tap()
    server.kill()
    server.start()
    await asyncio.gather(play(ada), play(bo))
    for page in (ada, bo):
        await expect(page.locator(".fairness.passed")).to_contain_text("rules were not checked")
    await fits_a_phone(ada)
    visit.excuse_outage()

    archive = await pages.download(bo, bo.get_by_role("link", name="Archive"))
    receipts = await pages.download(ada, button(ada, "Receipts"))
    highcard("audit", archive, "--receipts", receipts)
    events = [json.loads(line) for line in archive.read_bytes().splitlines()]
    assert [event["seat"] for event in events if "signature" in event] == [0] * 14
    await expect(ada.locator(".sidebar tfoot td")).to_have_text(
        list(map(str, events[-1]["scores"]))
    )


@pytest.mark.parametrize(
    ("title", "choices", "question"),
    [
        ("Oh Hell", {"Seats": 7, "Cards": 1}, "How many tricks"),
        ("Crazy Eights", {"Seats": 2, "Hands": 1}, "Play a card"),
        ("Goofspiel", {"Prizes": 3}, "Bid for the prize"),
    ],
)
async def test_any_game_is_played_to_its_end_on_a_phone(visit, club, title, choices, question):
    page = await visit(club.url, **PHONE)
    await page.get_by_label("Seed").fill("1")
    await pages.create_table(page, "Play bots", "Ada", Game=title, **choices)
    await asked(page, question)
    await fits_a_phone(page)
    cut_short = "names => names.filter(name => name.scrollWidth > name.clientWidth).length"
    assert await page.locator(".plate .name").evaluate_all(cut_short) == 0
    await play(page)
    await expect(page.locator(".fairness.passed")).to_be_visible()


async def test_one_tap_starts_a_game_whose_cards_that_cannot_be_played_are_dimmed(visit, club):
    page = await visit(club.url, **PHONE)
    await button(game_tile(page, "Hearts"), "Play bots").tap()
    await asked(page, "Pass")
    await button(page, "Rules").tap()
    await expect(page.get_by_role("dialog")).to_contain_text("shoots the moon")
    await expect(page.get_by_role("dialog").locator("dd").first).to_have_text("100")
    await button(page, "Close").tap()
    await play(page, 1)
    await asked(page, "Play a card")
    await expect(page.locator("#announcer")).to_contain_text("Your move. Play a card")
    assert await page.locator(OPEN).count() + await page.locator(".dimmed").count() == 13
    # Bots can wait, so the game is listed and no notice calls the player back to it.
    await page.get_by_role("link", name="Lobby").tap()
    await expect(pages.region(page, "Your games")).to_contain_text("Your move")
    await expect(page.locator("#your-move")).to_be_empty()


async def test_those_who_seek_meet_and_one_who_waits_is_offered_bots(visit, club):
    ada, bo = await visit("about:blank"), await visit(club.url)
    await ada.clock.install()
    await ada.goto(club.url)
    for page, name in ((ada, "Ada"), (bo, "Bo")):
        await page.get_by_label("Your name").fill(name)
        await button(game_tile(page, "Crazy Eights"), "Play anyone").click()
        await button(page, "Leave the table").wait_for()
    assert ada.url == bo.url
    await ada.clock.fast_forward(10_000)
    await expect(ada.get_by_text("Nobody else has come yet")).to_be_visible()
    await expect(button(bo, "Start with 2 bots")).to_have_count(0)
    await button(ada, "Start with 2 bots").click()
    await expect(face_up(bo, 1)).to_have_count(5)


async def test_a_spectator_joins_half_way_sees_no_hand_and_can_rewind(visit, club):
    async with Client(club.url) as client:
        game = await client.create(ruleset="hearts", bots=["steady"] * 3, clock=0)
    ada = await visit(f"{club.url}/games/{game}")
    await pages.join(ada, "Ada")
    await play(ada, 3)
    page = await visit(ada.url)
    await expect(page.locator(".turns")).to_contain_text("takes the trick")
    await button(page, "To the start").click()
    await at(page, "Step 0")
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".seat .card.back")).to_have_count(52)
    await button(page, "Back to live").click()
    await expect(page.get_by_label("Point of view")).to_be_hidden()


async def test_the_archive_is_searched_and_a_replay_is_linked_to(visit, serve, db):
    games = [Played("hearts", hands=1), Played("oh-hell", 3, game_id="b" * 16, hands=1)]
    await stored(db, [*(game.play_out().log() for game in games), finished_game("Ada", "Di")])
    page = await visit(serve().url)
    rows = pages.region(page, "Archive").get_by_role("link")
    await expect(rows.filter(has_text="Oh Hell")).to_have_count(1)
    await expect(rows).to_have_count(3)
    await page.get_by_label("Player", exact=True).fill("ada")
    await page.get_by_label("Against").fill("Di")
    await page.keyboard.press("Enter")
    await expect(rows).to_have_count(2)
    await page.get_by_label("Games of").select_option("Hearts")
    await page.wait_for_url("**/?player=ada&opponent=Di&ruleset=hearts")
    await page.reload()
    await expect(rows).to_have_count(1)
    await rows.filter(has_text="Hearts").click()

    await expect(page.locator(".seat .card:not(.back)")).to_have_count(52)
    await page.get_by_label("Point of view").select_option("As Cy")
    await page.keyboard.press("ArrowRight")
    await page.wait_for_url("**?turn=2&as=3")
    await page.reload()
    await expect(face_up(page, 2)).to_have_count(13)
    await expect(face_up(page, 0)).to_have_count(0)
    await expect(page.locator(".about")).to_contain_text("wins")
    await page.get_by_label("Hide results").check()
    await at(page, "Step 2")
    await expect(page.locator(".about")).not_to_contain_text("wins")
    await expect(page.locator("main")).not_to_contain_text("takes the trick")
    await assert_usable(page)


async def test_a_file_is_verified_but_for_its_rules_and_a_forged_one_has_no_winner(visit, library):
    archive = Played("oh-hell", hands=1).play_out().archive()
    events = [json.loads(line) for line in archive.splitlines()]
    page = await visit(f"{library.url}/?view=file")
    await page.get_by_text("Choose a file").wait_for()
    await pages.drop(page, as_archive(events))
    await expect(page.locator(".file-verdict")).to_contain_text("rules were not checked")
    await page.keyboard.press("End")
    await expect(page.locator(".places")).to_be_visible()

    events[-1]["scores"][0] = 999
    await pages.drop(page, resealed(events))
    await expect(page.locator(".file-verdict")).to_contain_text(f"fails at event {len(events)}")
    await page.keyboard.press("End")
    await expect(page.locator("main")).not_to_contain_text("999")
    await expect(page.locator(".places")).to_have_count(0)


async def test_a_new_ruleset_is_offered_after_a_restart_and_its_words_stay_text(
    visit, serve, tmp_path
):
    rules = f"""
        table.note("{MARKUP}", "{MARKUP}")
        table.say("{MARKUP}")
        yield Ask(0, "pick", ["{MARKUP}", "W" * 64], "{MARKUP}")
    """
    server = serve()
    page = await visit(server.url, **PHONE)
    await game_tile(page, "Hearts").wait_for()
    await page.goto("about:blank")
    server.kill()
    server.flags = ("--ruleset", written(tmp_path, rules))
    await page.goto(server.start().url)
    await button(game_tile(page, "Mine"), "Play bots").tap()
    await asked(page, MARKUP)
    await expect(page.locator("main img")).to_have_count(0)
    await fits_a_phone(page)
    await button(page, MARKUP).tap()
    await expect(page.locator(".places")).to_be_visible()
