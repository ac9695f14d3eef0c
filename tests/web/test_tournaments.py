import json
import re

from playwright.async_api import expect

from highcard_clients.sdk import Client
from tests.support.browser import assert_usable
from tests.support.clients import until
from tests.support.programs import highcard
from tests.web import pages
from tests.web.pages import MARKUP, PHONE, button, my_move, region

pytestmark = pages.in_browser

# From within the page, since the offer stands for only a few seconds.
STAY_WHEN_ASKED = """new MutationObserver(() => {
    document.querySelector("#way-back button")?.click();
    window.stayed = true;
}).observe(document.getElementById("way-back"), {childList: true})"""


async def names_in(page, title):
    return await region(page, title).locator("tbody th > .row > .name").all_text_contents()


async def test_an_organiser_holds_a_tournament_from_the_form_to_the_podium(visit, club):
    ada = await visit(f"{club.url}/tournaments")
    await ada.get_by_label("Title").fill(f"{MARKUP} cup")
    await ada.get_by_label("Clock").select_option("60")
    await assert_usable(ada)
    await button(ada, "Create the tournament").click()
    await expect(ada.get_by_role("heading", level=1)).to_have_text(f"{MARKUP} cup")
    link = await ada.get_by_label("Invite with this link").input_value()
    await expect(button(ada, "Start the tournament")).to_be_disabled()
    await pages.enter(ada, "Ada")

    bo = await visit(club.url, **PHONE)
    await region(bo, "Tournaments").get_by_role("link", name=f"{MARKUP} cup").click()
    await bo.get_by_label("Your name").fill("ADA")
    await button(bo, "Enter").click()
    await expect(bo.locator(".entry .error")).to_contain_text("Ada")
    await pages.enter(bo, "Bo")
    await expect(region(bo, "Organiser")).to_be_hidden()
    await button(ada, "Add the bot").click()
    await button(ada, "Remove Bo").click()
    await button(ada, "Yes, remove").click()
    await expect(bo.get_by_text("You are no longer entered")).to_be_visible()
    await pages.enter(bo, "Bo")
    await button(ada, "Remove counter").click()
    await button(ada, "Yes, remove").click()
    await ada.reload()
    await expect(ada.get_by_text("You are in, as Ada")).to_be_visible()
    assert await names_in(ada, "Entrants") == ["Ada", "Bo"]
    await assert_usable(ada)

    # An entrant is fetched from whatever page they are on.
    await bo.get_by_role("link", name="Players").click()
    watcher = await visit(link)
    tv = await visit(f"{club.url}/?view=tv&tournament={link.rpartition('/')[2]}")
    await expect(region(tv, "Entrants")).to_contain_text("Bo")
    await button(ada, "Start the tournament").click()
    await my_move(ada)
    await my_move(bo)
    await bo.reload()
    await my_move(bo)
    for page in (ada, bo):
        await page.keyboard.press("1")
    board = region(watcher, "Tables").get_by_role("link")
    await expect(board).to_contain_text("Turn 2 of 26")
    assert set(await pages.names_of(board.locator(".card"))) == set(
        await pages.names_of(ada.locator(".plays .card"))
    )
    await pages.live_after(tv, 1)
    await assert_usable(watcher)

    await ada.get_by_role("link", name="Tournament standings").click()
    await ada.get_by_role("link", name="Go to your game").click()
    await ada.evaluate(STAY_WHEN_ASKED)
    await pages.resign(ada)
    await ada.wait_for_function("() => window.stayed")
    await expect(button(ada, "Rematch")).to_have_count(0)
    for page in (bo, watcher, tv):
        await expect(page.locator(".champion")).to_have_text("Bo wins")
    assert bo.url == link != ada.url
    assert await names_in(bo, "Standings") == ["Bo", "Ada"]
    await assert_usable(bo)

    await watcher.get_by_label("Hide results").check()
    assert await names_in(watcher, "Entrants") == ["Ada", "Bo"]
    await expect(board).to_have_text(re.compile("^(AdaBo|BoAda)Finished$"))
    await expect(watcher.locator(".champion, .points, .result, .won")).to_have_count(0)
    await watcher.get_by_role("link", name="Tournaments").click()
    await expect(watcher.get_by_role("link", name="cup")).to_contain_text("Finished")
    await expect(region(watcher, "Tournaments")).not_to_contain_text("wins")


async def test_a_named_entrant_is_the_same_on_another_device_and_can_withdraw(visit, club):
    async with Client(club.url) as client:
        tournament = await client.tournaments.create("Hidden cup", unlisted=True)
        link = f"{club.url}/tournaments/{tournament}"
        laptop = await visit(link)
        line = await pages.claim(laptop, "Nomad")
        await pages.enter(laptop, "Nomad")
        await expect(region(laptop, "Entrants").locator(".verified")).to_be_visible()
        await laptop.get_by_role("link", name="Lobby").click()
        await expect(laptop.get_by_role("link", name="Hidden cup")).to_contain_text("Yours")

        phone = await visit(link, **PHONE)
        await button(phone, "import a key").click()
        await pages.import_key(phone, line)
        await button(phone, "Enter").click()
        await expect(phone.get_by_text("You are in, as Nomad")).to_be_visible()
        assert await names_in(phone, "Entrants") == ["Nomad"]
        await pages.withdraw(phone)
        await expect(phone.get_by_text("Nobody has entered yet")).to_be_visible()
        await client.tournaments.cancel(tournament)
        await expect(phone.locator(".stage-name")).to_have_text("Cancelled")
        await expect(button(phone, "Enter")).to_have_count(0)


async def test_a_phone_shows_the_name_of_an_entrant_who_is_out(visit, club):
    async with Client(club.url) as client:
        cup = await client.tournaments.create("Cup", bots=["counter", "highest", "lowest"])
        await client.tournaments.start(cup)
        phone = await visit(f"{club.url}/tournaments/{cup}", **PHONE)
        # There are no standings until the first round has been paired.
        await region(phone, "Standings").wait_for()
        await client.tournaments.remove(cup, "counter")
        await client.tournaments.cancel(cup)
    await expect(phone.locator(".stage-name")).to_have_text("Cancelled")
    name = region(phone, "Standings").locator("[data-out] .name")
    assert await name.evaluate("name => name.scrollWidth - name.clientWidth") == 0
    await assert_usable(phone)


async def test_a_full_field_has_every_table_live_as_it_comes_into_view(visit, club):
    async with Client(club.url) as client:
        bots = [("highest", f"bot-{number}") for number in range(256)]
        tournament = await client.tournaments.create("Open", rounds=1, pace=60, bots=bots)
        await client.tournaments.start(tournament)
        page = await visit(f"{club.url}/tournaments/{tournament}?view=projector")
        boards = region(page, "Tables").get_by_role("link")
        await expect(boards).to_have_count(128)
        for number in range(0, 128, 9):
            await boards.nth(number).scroll_into_view_if_needed()
            await expect(boards.nth(number)).to_contain_text("Turn 1 of 26")
        await expect(region(page, "Standings").locator("tbody tr")).to_have_count(256)
        await expect(region(page, "Standings").locator("[data-rank]")).to_have_count(0)
        await page.get_by_label("Places shown").select_option("225 to 256")
        await expect(region(page, "Cross-table").locator("tbody .place").last).to_have_text("256")
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        await client.tournaments.cancel(tournament)


async def test_an_arena_has_a_page_with_its_matches_and_replays(visit, club):
    arena = ["arena", "counter", "lowest", "random", "--deals", 3, "--seed", 1, "--jobs", 1]
    report = json.loads(highcard(*arena, "--json", "--db", club.db).stdout)
    page = await visit(f"{club.url}/tournaments/{report['tournament']}")
    await expect(page.locator(".champion")).to_be_visible()
    assert await names_in(page, "Standings") == [each["name"] for each in report["standings"]]
    await expect(region(page, "Cross-table").get_by_label(re.compile(" of 6 "))).to_have_count(6)
    await assert_usable(page)
    await region(page, "Tables").get_by_role("link").first.click()
    await pages.at(page, "The deal")


async def test_an_unknown_tournament_says_so(visit, club):
    page = await visit(f"{club.url}/tournaments/{'z' * 16}")
    await expect(page.get_by_role("heading", name="cannot be shown")).to_be_visible()
    visit.excuse_refusals()


async def test_someone_who_missed_a_swiss_game_is_paired_once_they_say_they_are_back(serve, visit):
    server = serve()
    async with Client(server.url) as client:
        cup = await client.tournaments.create("Cup", rounds=2, bots=["random"], pause=0, wait=6)
        link = f"{server.url}/tournaments/{cup}"
        page = await visit(link, **PHONE)
        await pages.enter(page, "Ada")
        await page.goto("about:blank")
        await client.tournaments.start(cup)
        tournament = await client.tournaments.watch(cup)
        await until(tournament, lambda: tournament.view.standings[-1].away)
        await page.goto(link)
        await expect(region(page, "Standings")).to_contain_text("away")
        await page.get_by_role("button", name="I am back").click()
        await pages.my_move(page)
        assert tournament.view.round == 2
