import json
from pathlib import Path

from playwright.async_api import expect

from highcard import Card
from tests.support.browser import assert_usable
from tests.support.forging import Table
from tests.web import pages
from tests.web.pages import MARKUP, PHONE, at, button, face_up, seat

pytestmark = pages.in_browser

FACES = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def spoken(code):
    return f"{FACES.get(code[:-1], code[:-1])} of {SUITS[code[-1]]}"


async def test_a_link_to_a_turn_shows_what_the_transcript_says_of_it(visit, library):
    page = await visit(
        f"{library.classic}?turn=7", permissions=["clipboard-read", "clipboard-write"]
    )
    await at(page, "Turn 7 of 26")
    transcript = await pages.download(page, page.get_by_role("link", name="Transcript"))
    golden = Path(__file__).parents[1] / "data/golden/game-682.txt"
    words = next(line for line in golden.read_text().splitlines() if line[:2] == "8)").split()
    hands = [spoken(Card.parse(word).code) for word in words if "[" in word]
    assert await pages.names_of(face_up(page, 0)) + await pages.names_of(face_up(page, 1)) == hands
    await expect(seat(page, 1).locator(".score")).to_have_text(words[-1].strip("()"))
    await expect(page.locator(".cards-left")).to_have_text("32 left")
    assert transcript.read_bytes() == golden.read_bytes()

    await page.keyboard.press("ArrowRight")
    await button(page, "Link to here").click()
    await expect(page.get_by_text("Link copied")).to_be_visible()
    assert await page.evaluate("navigator.clipboard.readText()") == f"{library.classic}?turn=8"


async def test_keys_the_scrubber_the_chart_and_the_list_all_move_the_replay(visit, library):
    page = await visit(library.classic)
    await at(page, "The deal")
    for key, position in [
        ("End", "Turn 26 of 26"),
        ("ArrowLeft", "Turn 25 of 26"),
        ("Home", "The deal"),
        ("ArrowRight", "Turn 1 of 26"),
    ]:
        await page.keyboard.press(key)
        await at(page, position)
    await page.get_by_role("slider").fill("20")
    await at(page, "Turn 20 of 26")
    await expect(page.locator(".headline")).to_be_visible()
    await page.locator(".chart").scroll_into_view_if_needed()
    label = await page.locator(".chart text").get_by_text("13", exact=True).bounding_box()
    await page.mouse.click(label["x"] + label["width"] / 2, label["y"] - 30)
    await at(page, "Turn 13 of 26")
    await page.locator(".turns button").nth(12).click()
    await at(page, "Turn 12 of 26")

    await page.keyboard.press("v")
    await expect(face_up(page, 1)).to_have_count(0)
    await page.get_by_label("Point of view").select_option("As South")
    await expect(face_up(page, 0)).to_have_count(0)
    await expect(page.locator(".near .card:not(.back)")).to_have_count(3)


async def test_autoplay_keeps_the_chosen_speed_or_the_original_pace(visit, library):
    table = Table().start().turn()
    table.at = "2026-01-02T03:04:25.000000Z"
    page = await visit(library.url)
    await expect(page.get_by_role("heading", name="Archive")).to_be_visible()
    await page.clock.install(time=0)
    await page.clock.pause_at(60)
    await pages.drop(page, table.finish().archive())
    await page.get_by_label("Speed").select_option("2× speed")  # noqa: RUF001
    await page.keyboard.press("Space")
    await page.clock.run_for(3 * 800 + 10)
    await at(page, "Turn 4 of 26")
    await button(page, "Pause").click()
    await page.clock.run_for(2000)
    await at(page, "Turn 4 of 26")

    await button(page, "To the start").click()
    await page.get_by_label("Speed").select_option("Original pace")
    await button(page, "Autoplay").click()
    await page.clock.fast_forward(19_990)
    await at(page, "Turn 1 of 26")
    await page.clock.fast_forward(20)
    await at(page, "Turn 2 of 26")


async def test_cards_move_unless_motion_is_reduced(visit, library):
    page = await visit(f"{library.classic}?turn=1")
    await at(page, "Turn 1 of 26")
    step_and_count = """() => {
        dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
        return document.getAnimations().filter(({effect}) => effect.target.matches(".card")).length;
    }"""
    assert await page.evaluate(step_and_count) == 0
    await page.emulate_media(reduced_motion="no-preference")
    assert await page.evaluate(step_and_count) == 4


async def test_a_recorded_deal_shows_each_hand_card_by_card(visit, library):
    page = await visit(library.deal)
    await at(page, "Card 104 of 104")
    archive = await pages.download(page, page.get_by_role("link", name="Archive"))
    events = [json.loads(line) for line in archive.read_text().splitlines()]
    dealt = [spoken(event["card"]) for event in events if event.get("seat") == 1]
    hand = page.get_by_role("group", name="Hand 2").locator(".card")
    assert await pages.names_of(hand) == dealt
    await page.get_by_role("slider").fill("5")
    assert await pages.names_of(hand) == dealt[:2]
    await assert_usable(page)


async def test_the_lobby_and_ten_seats_are_usable_wide_and_light_or_narrow_and_dark(visit, library):
    backgrounds = set()
    for options in [{}, {**PHONE, "color_scheme": "dark"}]:
        page = await visit(library.url, **options)
        row = page.get_by_role("link", name=MARKUP)
        await expect(row).to_be_visible()
        await assert_usable(page)
        await row.click()
        await button(page, "Step forward").click()
        await expect(page.locator(".plays .card")).to_have_count(10)
        await expect(page.locator("main img")).to_have_count(0)
        await assert_usable(page)
        backgrounds.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
