"""What a reload, Back and a shared address bring back, and what they must not."""

from playwright.async_api import expect

from tests.support.programs import highcard
from tests.web import pages
from tests.web.pages import PHONE, at, button, face_up

pytestmark = pages.in_browser


async def test_the_address_holds_the_turn_and_the_point_of_view(visit, library):
    page = await visit(f"{library.classic}?turn=7")
    await at(page, "Turn 7 of 26")
    await page.keyboard.press("ArrowRight")
    await page.get_by_label("Point of view").select_option("As South")
    assert page.url == f"{library.classic}?turn=8&as=2"
    await page.reload()
    await at(page, "Turn 8 of 26")
    await expect(face_up(page, 0)).to_have_count(0)
    await expect(face_up(page, 1)).to_have_count(3)

    for _ in range(30):
        await page.keyboard.press("ArrowRight")
        await page.keyboard.press("ArrowLeft")
    await page.keyboard.press("End")
    await page.wait_for_url("**?turn=26&as=2")


async def test_the_address_holds_the_page_of_the_archive(visit, serve, db):
    highcard("simulate", "--games", 45, "--bots", "lowest,random", "--db", db)
    server = serve()
    page = await visit(server.url)
    rows = page.get_by_role("region", name="Archive").get_by_role("link")
    links = "rows => rows.map(row => row.pathname)"
    for number in (2, 3, 4):
        await button(page, "Older").click()
        await expect(page.get_by_text(f"Page {number}")).to_be_visible()
    fourth = await rows.evaluate_all(links)

    shared = await visit(page.url)
    await expect(shared.get_by_text("Page 4")).to_be_visible()
    assert await shared.locator("[aria-label=Archive] a").evaluate_all(links) == fourth
    await button(shared, "Newer").click()
    await expect(shared.get_by_text("Page 3")).to_be_visible()
    await shared.goto(f"{server.url}/?page=99")
    await expect(shared.get_by_text("Page 5")).to_be_visible()

    await rows.first.click()
    await at(page, "The deal")
    highcard("run", "--players", "Newer,Game", "--db", db)
    await page.go_back()
    await expect(page.get_by_text("Page 4")).to_be_visible()
    assert await rows.evaluate_all(links) == fourth


async def test_hidden_results_stay_hidden_after_back_or_space_and_in_other_tabs(visit, library):
    page = await visit(f"{library.url}/?player=North")
    other = await page.context.new_page()
    await other.goto(library.classic)
    await expect(other.locator(".about")).to_contain_text("wins")
    await page.goto(library.classic)
    await at(page, "The deal")
    await page.get_by_label("Hide results").click()
    await expect(other.locator(".about")).not_to_contain_text("wins")

    await page.keyboard.press("Space")
    await expect(button(page, "Pause")).to_be_visible()
    await expect(page.get_by_label("Hide results")).to_be_checked()
    await page.go_back()
    archive = page.get_by_role("region", name="Archive")
    await expect(archive).to_contain_text("North vs South")
    await expect(archive).not_to_contain_text("won")


async def test_space_and_the_arrows_drive_the_replay_after_a_click_but_not_after_tab(
    visit, library
):
    page = await visit(library.classic)
    await button(page, "To the end").click()
    await page.keyboard.press("Space")
    await at(page, "The deal")
    await button(page, "Pause").click()
    await button(page, "To the start").click()
    await page.get_by_label("Speed").dispatch_event("pointerdown")
    await page.get_by_label("Speed").focus()
    await page.keyboard.press("ArrowRight")
    await at(page, "Turn 1 of 26")
    await expect(page.get_by_label("Speed")).to_have_value("1")

    await button(page, "Step forward").focus()
    await page.keyboard.press("Tab")
    await page.keyboard.press("Space")
    await at(page, "Turn 26 of 26")


async def test_a_phone_keeps_the_present_card_of_a_deck_and_the_controls_in_view(visit, library):
    page = await visit(f"{library.deck}?turn=200", **PHONE)
    for card in (200, 201):
        await at(page, f"Card {card} of 312")
        await expect(page.locator(".slot.present")).to_be_in_viewport(ratio=1)
        await expect(button(page, "Step forward")).to_be_in_viewport(ratio=1)
        await page.locator(".slot.present").click(trial=True)
        await button(page, "Step forward").tap()
    assert page.url.endswith("?turn=202")
