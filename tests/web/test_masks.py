from playwright.async_api import expect

from tests.support.stores import command, fill
from tests.web import pages
from tests.web.pages import button

pytestmark = pages.in_browser


async def test_a_replay_shows_a_masked_name_s_stand_in_and_still_verifies(visit, serve, db):
    (game,) = await fill(db, 1, "Rude", "Bo")
    await command("admin", "mask", "rude", "--db", db)
    page = await visit(f"{serve().url}/games/{game}?turn=99")
    await expect(pages.seat(page, 0)).to_contain_text("Masked ")
    await expect(page.locator(".headline")).to_be_visible()
    assert "Rude" not in await page.title() + await page.locator("body").inner_text()
    await button(page, "Verify").click()
    await expect(page.locator(".verdict")).to_have_text("Verified in this browser")
