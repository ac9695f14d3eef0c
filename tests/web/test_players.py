from playwright.async_api import expect

from highcard.game.commands import Join
from highcard.store.opening import open_store
from highcard.store.players import names
from tests.support.browser import assert_usable
from tests.support.holders import Holder, game_between, won_by_resignation
from tests.web import pages

pytestmark = pages.in_browser

MARKUP = "<img/src=x>?#%"


async def test_the_leaderboard_leads_to_profiles_which_hide_results_when_asked(visit, serve, db):
    async with open_store(db, write=True) as store:
        ada, eve = [await Holder(name).claims_in(store) for name in ("Ada", MARKUP)]
        await store.add([game_between(ada, eve, resigning=[1]) for _ in range(2)])
        await store.add([game_between(eve, Join("Heron", "counter"))])
    page = await visit(f"{serve().url}/players", viewport={"width": 320, "height": 640})
    await expect(page.get_by_role("row")).to_contain_text(["Player", "2–0–0", "0–0–2"])  # noqa: RUF001
    await expect(page.get_by_text("a few wins show little")).to_be_visible()
    await assert_usable(page)

    await page.get_by_role("link", name=MARKUP).click()
    await page.reload()
    await expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    await expect(page.get_by_role("img", name="Rating from")).to_be_visible()
    await expect(page.get_by_role("table", name="bots")).to_contain_text("counter")
    await expect(page.get_by_text("Resigned", exact=True)).to_have_count(2)
    await assert_usable(page)

    await page.get_by_role("switch", name="Hide results").check()
    await expect(page.get_by_text("Results are hidden")).to_be_visible()
    for spoiler in ("Resigned", "Rating", "Won", "Lost"):
        await expect(page.locator("main")).not_to_contain_text(spoiler)


async def test_each_game_has_a_leaderboard_and_a_page_in_a_profile(visit, serve, db):
    async with open_store(db, write=True) as store:
        ada, bo = [await Holder(name).claims_in(store) for name in ("Ada", "Bo")]
        await store.add([won_by_resignation("crazy-eights", bo, ada)])
        await store.add([game_between(ada, bo, resigning=[1])])
    page = await visit(f"{serve().url}/players", **pages.PHONE)
    eights = page.get_by_role("table", name="Crazy Eights")
    await expect(eights.get_by_role("link")).to_have_text(["Bo", "Ada"])
    await eights.get_by_role("link", name="Bo").click()
    await expect(page.get_by_text("Won by resignation")).to_be_visible()
    await assert_usable(page)
    await page.get_by_role("navigation", name="Games").get_by_role("link", name="1459").click()
    await expect(page.get_by_text("Resigned", exact=True)).to_be_visible()


async def test_a_profile_says_that_its_name_has_changed_hands(visit, serve, db):
    async with open_store(db, write=True) as store:
        for name in ("Ada", "Bea"):
            await Holder(name).claims_in(store)
        await names.release(store, "Ada")
        await Holder("Ada").claims_in(store)
    url = serve().url
    page = await visit(f"{url}/players/Ada", viewport={"width": 320, "height": 640})
    await expect(page.get_by_text("Another key has held this name since")).to_be_visible()
    await assert_usable(page)
    await page.goto(f"{url}/players/Bea")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Bea")
    await expect(page.get_by_text("Changed hands")).to_have_count(0)


async def test_a_name_that_nobody_holds_and_an_empty_leaderboard_say_so(visit, serve):
    page = await visit(f"{serve().url}/players")
    await expect(page.get_by_text("No ratings yet")).to_be_visible()
    heading, players = page.get_by_role("heading", level=1), page.url
    for typed in ("Nobody", "100%", "AC/DC"):
        await page.goto(f"{players}/{typed}")
        await expect(heading).to_have_text(f"Nobody holds the name {typed}")
    visit.excuse_refusals()
