import json
import re

from playwright.async_api import expect

from highcard_clients.sdk import Client
from tests.support.browser import assert_usable
from tests.support.programs import highcard
from tests.web import pages
from tests.web.pages import MARKUP, PHONE, at, button, face_up, live_after, my_move, seat

pytestmark = pages.in_browser


async def test_two_play_a_whole_game_while_a_third_watches_through_a_reload_and_a_restart(
    visit, serve, db
):
    server = serve()
    ada = await visit(server.url)
    watcher = await visit(server.url)
    link = await pages.create_table(ada, "Play people", "Ada", Clock=0)
    await expect(ada.get_by_label("Invite with this link")).to_have_value(link)
    await watcher.get_by_role("region", name="Open seats").get_by_role("link", name="Ada").click()
    guest = await visit(link, **PHONE)
    await pages.join(guest, "ADA")
    await expect(guest.locator(".actions .error")).to_contain_text("looks like")
    await assert_usable(guest)
    await pages.join(guest, MARKUP)

    async def play(turns):
        for turn in turns:
            for page in (ada, guest):
                # The deck has run out by turn 24, which leaves one card in each slot.
                await page.keyboard.press(str(turn % 3 + 1))
            for page in (ada, guest):
                await live_after(page, turn)

    await my_move(ada)
    await my_move(guest)
    await play(range(1, 4))
    await live_after(watcher, 3)
    await expect(watcher.locator(".seat .card.back")).to_have_count(6)
    await expect(face_up(ada, 1)).to_have_count(0)
    await expect(seat(watcher, 1).locator(".name")).to_have_text(MARKUP)
    await expect(ada).to_have_title(f"Your move · Ada vs {MARKUP} · Highcard")
    await expect(ada.locator("#announcer")).to_have_text(re.compile("^Turn 3: Ada, .* Your move"))
    await expect(ada.get_by_text("1 watching")).to_be_visible()
    await assert_usable(ada)

    hand = await pages.names_of(face_up(ada, 0))
    await ada.reload()
    await my_move(ada)
    assert await pages.names_of(face_up(ada, 0)) == hand
    await play(range(4, 6))

    server.kill()
    for page in (ada, guest, watcher):
        await expect(page.get_by_text("Offline")).to_be_visible()
    await ada.keyboard.press("2")
    server.start()
    await expect(seat(guest, 0)).to_contain_text("played")
    await guest.locator("button.slot").first.tap()
    await live_after(ada, 6)
    await play(range(7, 27))

    game = link.rpartition("/")[2]
    archive = server.get(f"/games/{game}/archive.jsonl").splitlines()
    scores = [str(score) for score in json.loads(archive[-1])["scores"]]
    for page in (ada, guest, watcher):
        await expect(page.locator(".caption.result")).to_contain_text(max(scores, key=int))
        assert [await seat(page, n).locator(".score").inner_text() for n in (0, 1)] == scores
        await expect(page.get_by_text("Offline")).to_be_hidden()
        await expect(button(page, "Verify")).to_be_visible()
        await page.keyboard.press("Home")
        await expect(page.locator(".seat .card:not(.back)")).to_have_count(6)
    for page in (ada, guest):
        await expect(page.get_by_text("Verified: the shuffle was fair.")).to_be_visible()

    receipts = await pages.download(ada, button(ada, "Receipts"))
    notes = [json.loads(line) for line in receipts.read_text().splitlines()]
    assert [note["turn"] for note in notes if note["type"] == "play"] == list(range(1, 27))
    assert sum(note["type"] == "receipt" for note in notes) >= 26
    highcard("audit", game, "--db", db, "--receipts", receipts)
    visit.excuse_outage()


async def test_a_player_leaves_returns_resigns_and_gets_a_rematch(visit, club):
    ada = await visit(club.url)
    link = await pages.create_table(ada, "Play people", "Ada", Seats=3, **{"Seats for bots": 1})
    await button(ada, "Leave the table").click()
    await expect(seat(ada, 0)).to_contain_text("Free seat")
    await button(ada, "Join").click()
    await expect(seat(ada, 0)).to_contain_text("Ada")
    bo = await visit(link)
    await pages.join(bo, "Bo")
    await expect(seat(ada, 0).get_by_role("timer")).to_have_text(re.compile(r"^0:\d\d$"))

    await pages.resign(ada)
    await expect(seat(bo, 0)).to_contain_text("resigned")
    await pages.resign(bo)
    await expect(ada.locator(".caption")).to_have_text("counter wins by resignation")
    await expect(ada.get_by_text("Verified: the shuffle was fair.")).to_be_visible()
    await button(ada, "Rematch").click()
    await button(bo, "Accept the rematch").click()
    await my_move(ada)
    await my_move(bo)
    assert ada.url == bo.url != link


async def test_a_seat_moves_to_the_newest_window_and_can_be_taken_back(visit, club):
    first = await visit(club.url)
    link = await pages.create_table(first, "Play bots", "Ada", Clock=0)
    await my_move(first)
    second = await first.context.new_page()
    await second.goto(link)
    await second.locator("button.slot").first.dblclick(delay=60)
    await live_after(first, 1)
    await expect(first.locator("button.slot")).to_have_count(0)

    await button(first, "Play here").click()
    await expect(face_up(first, 0)).to_have_count(3)
    await expect(button(second, "Play here")).to_be_visible()
    await pages.resign(first)
    await expect(first.get_by_text("Verified: the shuffle was fair.")).to_be_visible()
    await at(first, "Turn 1 of 26")


async def test_a_player_who_rewinds_is_still_told_of_their_move_and_their_time(visit, club):
    ada = await visit(club.url)
    link = await pages.create_table(ada, "Play people", "Ada", Clock=300)
    bo = await visit(link)
    await pages.join(bo, "Bo")
    panel = ada.get_by_role("region", name="Your seat")
    await my_move(ada)
    await at(ada, "Turn 1 of 26")
    await ada.keyboard.press("1")
    await expect(panel).to_contain_text("Waiting for the others")
    await my_move(bo)
    await bo.keyboard.press("1")
    await live_after(ada, 1)

    await ada.keyboard.press("ArrowLeft")
    await at(ada, "Turn 1 of 26")
    await expect(panel).not_to_contain_text("Pick a card")
    await expect(panel.get_by_role("timer")).to_have_text(re.compile(r"^[45]:\d\d$"))
    await expect(ada).to_have_title("Your move · Ada vs Bo · Highcard")
    await assert_usable(ada)
    await ada.keyboard.press("2")
    await panel.get_by_role("button", name="Your move: back to live").click()
    await live_after(ada, 1)
    await expect(panel).to_contain_text("Pick a card")


async def test_a_bot_gives_up_its_name_to_the_player(visit, club):
    page = await visit(club.url)
    await pages.create_table(page, "Play bots", "Counter")
    await my_move(page)
    await expect(page.get_by_role("heading", level=1)).to_have_text("Counter vs counter-1")


async def test_a_player_whom_the_clock_gave_up_on_can_come_back(visit, club):
    async with Client(club.url) as client:
        game = await client.create(bots=["highest"], clock=0.1, pace=60)
    page = await visit(f"{club.url}/games/{game}")
    await pages.join(page, "Ada")
    await live_after(page, 3)
    await button(page, "I am back").click()
    await live_after(page, 6)


async def test_a_server_that_swaps_a_players_entropy_is_caught_at_the_end(visit, club):
    page = await visit(club.url)
    requests = []

    def swap_entropy(socket):
        upstream = socket.connect_to_server()

        def forward(frame):
            requests.append(request := json.loads(frame))
            upstream.send(
                json.dumps({**request, "entropy": "x"} if "entropy" in request else request)
            )

        socket.on_message(forward)

    await page.route_web_socket("**/v1*", swap_entropy)
    await page.reload()
    await pages.create_table(page, "Play bots", "Ada")
    await pages.resign(page)
    await expect(page.locator(".fairness")).to_contain_text("another share of the shuffle")
    await expect(page.locator(".fairness.failed + .evidence")).to_contain_text("only your word")
    join = next(request for request in requests if request["op"] == "join")
    async with Client(club.url) as client:
        assert join["commitment"] == (await client.get(join["game"])).commitment


async def test_a_changed_server_key_is_reported_until_it_is_trusted(visit, serve, tmp_path):
    server = serve()
    page = await visit(server.url)
    await page.wait_for_function("() => localStorage.getItem('highcard.key')")
    old = server.get("/key").strip()
    server.kill()
    server.flags = ("--key-file", tmp_path / "another.key")
    server.start()
    warning = page.get_by_role("alert").filter(has_text="signing key has changed")
    await expect(warning).to_contain_text(old)
    await page.reload()
    await expect(warning).to_contain_text(server.get("/key").strip())
    await button(page, "Trust the new key").click()
    await expect(warning).to_be_hidden()
    assert server.get("/key").strip() in await page.evaluate("localStorage['highcard.key']")
    visit.excuse_outage()
