"""What the table says of its players, and the ways to and from a seat."""

import json
import re

import pytest
from playwright.async_api import expect

from highcard_clients.sdk import Client
from tests.support.browser import assert_usable
from tests.web import pages
from tests.web.pages import PHONE, at, button, live_after, my_move, seat

pytestmark = pages.in_browser


async def two_at_a_table(visit, url, **choices):
    ada = await visit(url)
    link = await pages.create_table(ada, "Play people", "Ada", **{"Clock": 0, **choices})
    bo = await visit(link)
    await pages.join(bo, "Bo")
    await my_move(ada)
    await my_move(bo)
    return ada, bo, link


async def test_clock_plays_and_absence_are_marked_everywhere_and_said_aloud(visit, club):
    async with Client(club.url) as client:
        game = await client.create(bots=["highest"], clock=0.1, pace=60)
    page = await visit(f"{club.url}/games/{game}")
    await pages.join(page, "Ada")
    await live_after(page, 3)
    await expect(seat(page, 0).locator(".state")).to_have_text("absent")
    await expect(seat(page, 0).get_by_role("timer")).to_be_hidden()
    await expect(page.locator(".plays").get_by_label("Played by the clock")).to_have_count(1)
    await expect(page.locator(".turns").get_by_text("The clock played for Ada")).to_have_count(3)
    await expect(page.locator(".chart .timeout")).to_have_count(3)
    standings = page.get_by_role("list", name="Standings")
    await expect(standings.get_by_role("listitem").filter(has_text="Ada")).to_contain_text("absent")
    await expect(page.locator("#announcer")).to_contain_text("clock played for Ada. Ada is absent.")
    await assert_usable(page)

    await pages.resign(page)
    await expect(page.get_by_role("region", name="Review")).to_contain_text(
        "The clock played for Ada in turns 1, 2, 3."
    )


async def test_whoever_resigned_is_marked_and_comes_last_even_with_the_most_points(visit, club):
    async with Client(club.url) as client:
        game = await client.create(seats=3, bots=["lowest", "lowest"], seed=7, clock=0, pace=60)
    page = await visit(f"{club.url}/games/{game}")
    await pages.join(page, "Ada")
    rows = page.get_by_role("list", name="Standings").get_by_role("listitem")
    for turn in range(1, 12):
        await pages.play_turns(page, [turn], of=17)
        scores = [int(score) for score in await page.locator(".score").all_inner_texts()]
        if int(await seat(page, 0).locator(".score").inner_text()) > sorted(scores)[1]:
            break
    await expect(rows.first).to_contain_text("Ada")
    await pages.resign(page)
    await expect(rows.last).to_contain_text(re.compile("Ada.*resigned"))
    await expect(page.locator(".turns")).to_contain_text("Ada resigned.")
    await expect(page.locator("#announcer")).to_contain_text("Ada resigned.")


async def test_a_rematch_survives_a_restart_and_an_expiry_and_spectators_only_watch(visit, serve):
    server = serve("--limit", "unstarted_seconds=600")
    ada, bo, link = await two_at_a_table(visit, server.url)
    watcher = await visit(link)
    await pages.resign(ada)
    await button(ada, "Rematch").click()
    await expect(ada.get_by_text("The seats are kept for Ada and Bo")).to_be_visible()
    await expect(ada.locator(".expiry")).to_contain_text(re.compile(r"closes in (9:\d\d|10:00)"))
    first_offer = ada.url
    await watcher.get_by_role("link", name="Watch the rematch").click()
    await expect(watcher.get_by_text("The seats are kept for Ada and Bo")).to_be_visible()
    await expect(button(watcher, "Join")).to_have_count(0)

    server.kill()
    server.start()
    await bo.reload()
    await expect(button(bo, "Accept the rematch")).to_be_visible()
    assert json.loads(server.get("/api/games?status=waiting"))["games"] == []

    server.kill()
    server.flags = ("--limit", "unstarted_seconds=1")
    server.start()
    await expect(ada.get_by_text("This table closed before it filled")).to_be_visible()
    server.kill()
    server.flags = ()
    server.start()
    await ada.get_by_role("link", name="Go back to offer it again").click()
    await button(ada, "Rematch").click()
    await button(bo, "Accept the rematch").click()
    await my_move(ada)
    await my_move(bo)
    assert ada.url == bo.url != first_offer
    visit.excuse_outage()


async def test_a_table_that_nobody_joins_leads_to_a_new_one(visit, serve):
    server = serve("--limit", "unstarted_seconds=3")
    page = await visit(server.url)
    link = await pages.create_table(page, "Play people", "Ada", Seats=3, **{"Seats for bots": 1})
    await button(page, "Open a new table").click()
    await page.wait_for_url(lambda url: not url.startswith(link))
    await expect(seat(page, 0)).to_contain_text("Ada")
    await expect(seat(page, 2)).to_contain_text("counter")


async def test_holding_enter_on_a_card_plays_one(visit, club):
    page = await visit(club.url)
    await pages.create_table(page, "Play bots", "Ada", Clock=0)
    await my_move(page)
    await page.locator("button.slot").first.focus()
    await page.keyboard.down("Enter")
    await live_after(page, 1)
    await my_move(page)
    await page.keyboard.down("Enter")
    await page.keyboard.up("Enter")
    await expect(seat(page, 0).locator(".state")).to_have_text("your move")
    await pages.resign(page)
    await expect(page.locator(".turns button")).to_have_count(3)


async def test_a_card_played_offline_shows_as_being_sent_and_survives_a_reload(visit, serve):
    server = serve()
    page = await visit(server.url)
    link = await pages.create_table(page, "Play bots", "Ada", Clock=0)
    await my_move(page)
    card = (await pages.names_of(pages.face_up(page, 0)))[1]
    server.kill()
    await expect(page.get_by_text("Offline")).to_be_visible()
    await page.keyboard.press("2")
    await expect(page.locator(".prompt")).to_contain_text("sent when you are back online")
    await expect(seat(page, 0)).to_contain_text("sending")
    await page.goto("about:blank")
    server.start()
    await page.goto(link)
    await live_after(page, 1)
    assert (await pages.names_of(page.locator(".plays .card")))[0] == card
    visit.excuse_outage()


async def test_an_invited_player_is_one_tap_from_the_rules(visit, club):
    host = await visit(club.url)
    await host.get_by_text("What do these mean?").click()
    await expect(host.get_by_text("How many play, bots included")).to_be_visible()
    guest = await visit(await pages.create_table(host, "Play people", "Ada"), **PHONE)
    await button(guest, "Rules").tap()
    await expect(guest.get_by_role("dialog")).to_contain_text("If two share the most")
    await assert_usable(guest)


async def test_the_lobby_leads_back_to_an_unlisted_game_and_calls_when_it_is_your_move(visit, club):
    ada = await visit(club.url)
    await ada.get_by_label("Unlisted").check()
    link = await pages.create_table(ada, "Play people", "Ada", Clock=0)
    await expect(seat(ada, 0)).to_contain_text("Ada")
    await ada.get_by_role("link", name="Lobby").click()
    tile = ada.get_by_role("region", name="Your games").get_by_role("link")
    await expect(tile).to_contain_text("Return")
    await pages.join(await visit(link), "Bo")
    await expect(tile).to_contain_text("Your move")
    await assert_usable(ada)
    await ada.get_by_role("link", name="TV").click()
    await ada.get_by_role("link", name="Your move: Ada vs Bo").click()
    await my_move(ada)
    await expect(ada.locator("#your-move")).to_be_empty()


async def test_a_table_whose_host_has_gone_is_not_offered_as_attended(visit, club):
    host = await visit(club.url)
    await pages.create_table(host, "Play people", "Wanderer")
    lobby = await visit(club.url)
    tile = lobby.get_by_role("link", name="Wanderer")
    await expect(tile).to_contain_text("Join")
    await host.close()
    await expect(tile).to_contain_text("Nobody is here now")
    await expect(tile).not_to_contain_text("Join")
    await tile.click()
    await expect(lobby.get_by_text("Nobody is at this table now")).to_be_visible()


async def test_a_name_is_trimmed_or_explained_before_a_table_is_made(visit, serve):
    server = serve()
    page = await visit(server.url)
    name = page.get_by_label("Your name")
    await name.fill("Mary Ann")
    await button(page, "Create the table").click()
    assert "Try Mary_Ann" in await name.evaluate("input => input.validationMessage")
    await name.fill("\N{CYRILLIC SMALL LETTER ES}ounter")
    await button(page, "Create the table").click()
    await expect(page.locator(".new-table .error")).to_contain_text("looks like")
    assert json.loads(server.get("/api/games"))["games"] == []
    await pages.create_table(page, "Play bots", " Mary ")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Mary vs counter")


@pytest.mark.parametrize(("width", "height"), [(320, 568), (568, 320), (844, 390)])
async def test_at_ten_seats_a_small_screen_shows_your_hand_your_clock_and_whose_is_whose(
    visit, club, width, height
):
    bots = [("highest", f"tournament-team-{letter}-player") for letter in "ABCDEFGHI"]
    async with Client(club.url) as client:
        game = await client.create(seats=10, bots=bots, clock=300)
    options = {**PHONE, "viewport": {"width": width, "height": height}}
    page = await visit(f"{club.url}/games/{game}", **options)
    await pages.join(page, "Ada")
    await my_move(page)
    await page.evaluate("scrollTo(0, 0)")
    for part in [seat(page, 0).get_by_role("timer"), *await page.locator("button.slot").all()]:
        await expect(part).to_be_in_viewport(ratio=1)
    differing = seat(page, 5).locator(".name > .name").last
    await expect(differing).to_have_text("E-player")
    assert (await differing.bounding_box())["width"] > 20
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def test_an_ended_game_shows_its_result_in_every_tab_and_over_a_dialog(visit, club):
    ada, bo, link = await two_at_a_table(visit, club.url)
    await button(ada, "Resign").click()
    await pages.resign(bo)
    await expect(ada.get_by_role("dialog")).to_have_count(0)
    second = await ada.context.new_page()
    await second.goto(link)
    await expect(button(second, "Rematch")).to_be_visible()
    await expect(ada.locator(".caption")).to_have_text("Ada wins by resignation")
    await expect(button(ada, "Play here")).to_have_count(0)
    await button(ada, "Rematch").click()
    await expect(button(bo, "Accept the rematch")).to_be_visible()


async def test_receipts_say_where_they_stop_and_outlast_the_game_on_the_server(
    visit, serve, tmp_path
):
    server = serve()
    page = await visit(server.url)
    await pages.create_table(page, "Play bots", "Ada", Clock=0)
    await pages.play_turns(page, [1])
    await at(page, "Turn 2 of 26")
    server.kill()
    server.db = tmp_path / "emptied.db"
    server.start()
    await expect(page.get_by_role("heading", name="This game cannot be shown")).to_be_visible()
    receipts = await pages.download(page, button(page, "Receipts"))
    kinds = [json.loads(line)["type"] for line in receipts.read_text().splitlines()]
    assert kinds.count("play") == 1 and "receipt" in kinds and kinds[-1] == "unfinished"
    visit.excuse_outage()
