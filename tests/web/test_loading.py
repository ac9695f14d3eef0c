import pytest
from playwright.async_api import expect

from tests.web import pages
from tests.web.pages import button, live_after, my_move
from tests.web.proxy import proxy_to

pytestmark = pages.in_browser


@pytest.mark.parametrize(
    ("path", "last_to_show"),
    [
        ("/", ".games a"),
        ("{classic}", ".headline"),
        ("/?view=file", ".drop-zone"),
    ],
)
async def test_a_first_visit_is_light_and_a_second_fetches_no_file(
    visit, library, path, last_to_show
):
    path = path.format(classic=library.classic.removeprefix(library.url))
    async with proxy_to(library.url) as proxy:
        page = await visit(proxy.url + path)
        await page.locator(last_to_show).first.wait_for()
        await page.wait_for_load_state("networkidle")
        assert proxy.connections <= 8
        assert proxy.http_bytes <= 100_000

        await page.goto("about:blank")
        proxy.start_counting()
        await page.goto(proxy.url + path)
        await page.locator(last_to_show).first.wait_for()
        assert len(proxy.requests) <= 3, proxy.requests
        await page.close()


async def test_a_page_whose_code_is_out_of_reach_offers_a_reload(visit, library):
    page = await visit(library.url)
    await page.route("**/pages/tv.js", lambda route: route.abort(), times=1)
    await page.get_by_role("link", name="TV").click()
    await button(page, "Reload").click()
    await expect(page.get_by_text("Nothing is live")).to_be_visible()
    visit.excuse_outage()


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
