import pytest
from playwright.async_api import expect

from highcard_clients.sdk import Client
from tests.support.browser import assert_usable
from tests.web import pages
from tests.web.pages import PHONE

pytestmark = pages.in_browser

# Gives each of these states that a plate would cut short, break inside a word, or spill.
CUT_SHORT = """(states) => states.filter((words) =>
    [...document.querySelectorAll(".seat .state")].some((state) => {
        state.textContent = words;
        const range = document.createRange();
        range.selectNodeContents(state);
        const text = range.getBoundingClientRect();
        const plate = state.closest(".plate").getBoundingClientRect();
        const lines = new Set([...range.getClientRects()].map(({ top }) => top));
        return state.scrollWidth > state.clientWidth || lines.size > words.split(" ").length
            || text.right > plate.right || text.bottom > plate.bottom;
    }))"""


@pytest.mark.parametrize("seats", [3, 5, 10])
async def test_every_state_of_a_seat_can_be_read_whole_beside_its_clock(visit, club, seats):
    async with Client(club.url) as client:
        game = await client.create(seats=seats, packs=2, bots=["highest"] * (seats - 2), clock=300)
    link = f"{club.url}/games/{game}"
    page, other = await visit(link, **PHONE), await visit(link)
    await pages.join(other, "Bartholomew")
    await pages.join(page, "Ada")
    await pages.my_move(page)
    await other.close()
    await expect(page.locator(".state:text-is('away')")).to_be_visible()
    await page.locator(".score").evaluate_all("all => all.forEach(one => one.textContent = 188)")
    states = ["away", "winner", "thinking", "resigned", "absent", "played", "counter bot"]
    assert await page.evaluate(CUT_SHORT, states) == []


async def test_the_menu_leads_to_every_page(visit, library):
    page = await visit(library.url, **PHONE)
    links = page.get_by_role("navigation", name="Views").get_by_role("link")
    await expect(links).to_have_count(5)
    await links.filter(has_text="Tournaments").tap()
    await expect(page).to_have_title("Tournaments · Highcard")
    assert len({(await link.bounding_box())["y"] for link in await links.all()}) == 1
    await assert_usable(page)
