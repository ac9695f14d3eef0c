from importlib.resources import files

import pytest
from playwright.async_api import expect

from tests.web import pages
from tests.web.pages import button, live_after, my_move
from tests.web.proxy import proxy_to

pytestmark = pages.in_browser


# Each path, and the last thing to show on its page.
PAGES = {
    "/": ".games a",
    "/games/{ended}": ".headline",
    "/games/{live}": ".card",
    "/games/{hearts}": ".card",
    "/embed/games/{hearts}": ".card",
    "/tournaments": ".games a",
    "/tournaments/{cup}": ".board .card",
    "/players": ".figures",
    "/players/Ada": ".rating-chart",
    "/?view=tv": ".card",
    "/?view=tv&tournament={cup}": ".card",
    "/?view=file": ".drop-zone",
}
STYLES_OF_ALL = """() => [...document.querySelectorAll("main *")].map((element) => {
    const style = getComputedStyle(element);
    return [element.getAttribute("class"), style.display, style.color, style.font, style.padding];
})"""


@pytest.mark.parametrize(("path", "last_to_show"), PAGES.items())
async def test_a_first_visit_is_light_and_a_second_fetches_no_file(visit, site, path, last_to_show):
    async with proxy_to(site.url) as proxy:
        address = proxy.url + path.format(**vars(site))
        page = await visit(address)
        await page.locator(last_to_show).first.wait_for()
        await page.wait_for_load_state("networkidle")
        assert proxy.connections <= 8
        assert proxy.http_bytes <= 100_000

        await page.goto("about:blank")
        proxy.start_counting()
        await page.goto(address)
        await page.locator(last_to_show).first.wait_for()
        # The page, its websocket and the key. Ratings are one more, and TV connects twice.
        allowed = 5 if "view=tv" in path else 4 if path.startswith("/players") else 3
        assert len(proxy.requests) <= allowed, proxy.requests
        await page.close()


@pytest.mark.parametrize(
    ("path", "hidden"), [("/players", False), ("/players", True), ("/players/Ada", False)]
)
async def test_ratings_look_the_same_whichever_pages_came_before(visit, site, path, hidden):
    page = await visit(site.url + path)
    await page.locator(PAGES[path]).first.wait_for()
    await page.get_by_label("Hide results").set_checked(hidden)
    before = await page.evaluate(STYLES_OF_ALL)
    for sheet in (files("highcard_clients") / "web" / "css").iterdir():
        await page.add_style_tag(url=f"/static/css/{sheet.name}")
    assert await page.evaluate(STYLES_OF_ALL) == before


async def test_a_page_whose_code_is_out_of_reach_offers_a_reload(visit, library):
    page = await visit(library.url)
    await page.route("**/pages/tv.js", lambda route: route.abort(), times=1)
    await page.get_by_role("link", name="TV").click()
    await button(page, "Reload").click()
    await expect(page.get_by_text("Nothing is live")).to_be_visible()
    visit.excuse_outage()


@pytest.mark.parametrize("file", ["sprites.svg", "css/lobby.css"])
@pytest.mark.parametrize(
    "fail",
    [lambda route: route.abort(), lambda route: route.fulfill(status=502, body="Bad Gateway")],
    ids=["cut off", "refused"],
)
async def test_a_page_that_lacks_another_file_offers_a_reload(visit, library, file, fail):
    page = await visit("about:blank")
    await page.route(f"**/{file}", fail, times=1)
    await page.goto(library.url)
    await button(page, "Reload").click()
    await expect(button(page, "Create the table")).to_be_visible()
    visit.excuse_outage()
    visit.excuse_refusals()


async def test_a_silent_connection_is_noticed_in_ten_seconds_and_costs_no_card(visit, club):
    async with proxy_to(club.url) as proxy:
        page = await visit("about:blank")
        await page.clock.install(time=0)
        await page.goto(proxy.url)
        link = await pages.create_table(page, "Play bots", "Ada", Clock=0)
        await my_move(page)
        sockets = [path for path in proxy.requests if path.startswith("/v1")]
        assert sockets == ["/v1", f"/v1?game={link.rpartition('/')[2]}"]

        await page.clock.pause_at(await page.evaluate("Date.now() / 1000") + 1)
        proxy.fall_silent()
        await page.keyboard.press("1")
        await expect(pages.seat(page, 0)).to_contain_text("sending")
        await page.evaluate("""() => new MutationObserver(() => window.noticed ??= Date.now())
            .observe(document.getElementById("offline"), {childList: true})""")
        silent_since = await page.evaluate("Date.now()")
        for _ in range(10):
            await page.clock.run_for(1000)
        assert await page.evaluate("window.noticed") - silent_since <= 10_000
        await page.clock.resume()
        await live_after(page, 1)
        await page.close()
