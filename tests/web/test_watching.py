from playwright.async_api import expect

from highcard_clients.sdk import Client
from tests.web import pages
from tests.web.pages import at, button, live_after, my_move

pytestmark = pages.in_browser


async def test_the_lobby_and_the_tv_follow_live_games_which_can_be_rewound(visit, serve):
    server = serve()
    lobby = await visit(server.url)
    tv = await visit(f"{server.url}/?view=tv")
    await tv.clock.install()
    await expect(tv.get_by_text("Nothing is live")).to_be_visible()
    ada = await visit(server.url)
    await pages.create_table(ada, "Play bots", "Ada", Clock=0)

    async def play(turn):
        await my_move(ada)
        await ada.keyboard.press("1")
        await live_after(ada, turn)

    await play(1)
    await play(2)
    tile = lobby.get_by_role("region", name="Live now").get_by_role("link", name="Ada")
    await expect(tile).to_contain_text("Turn 3 of 26")
    await expect(tile.locator("b").first).not_to_be_empty()
    await lobby.get_by_label("Hide results").check()
    await expect(tile.locator("b")).to_have_text(["", ""])

    await at(tv, "Turn 3 of 26")
    await tv.keyboard.press("ArrowLeft")
    await play(3)
    await expect(tv.locator(".turns button")).to_have_count(4)
    await at(tv, "Turn 2 of 26")
    await button(tv, "Back to live").click()
    await play(4)
    await live_after(tv, 4)

    async with Client(server.url) as client:
        await client.create(bots=[("highest", "Wren"), ("lowest", "Heron")], pace=60)
    await pages.resign(ada)
    await expect(tv.locator(".caption")).to_have_text("counter wins by resignation")
    await expect(tile).to_be_hidden()
    await expect(lobby.get_by_role("region", name="Archive")).to_contain_text("Ada vs counter")
    await tv.clock.fast_forward(4000)
    await expect(tv.get_by_role("heading", level=1)).to_have_text("Wren vs Heron")
    await expect(tv.locator(".seat .card:not(.back)")).to_have_count(6)


async def test_the_tv_leaves_a_stalled_game_and_returns_only_when_it_has_moved(visit, serve):
    server = serve()
    tv = await visit(f"{server.url}/?view=tv")
    await tv.clock.install()
    heading = tv.get_by_role("heading", level=1)
    ada = await visit(server.url)
    link = await pages.create_table(ada, "Play bots", "Ada", Clock=0)
    await my_move(ada)
    await ada.goto("about:blank")
    await expect(pages.seat(tv, 0)).to_contain_text("away")
    await tv.clock.fast_forward(15_000)
    await expect(heading).to_have_text("Ada vs counter")

    bo = await visit(server.url)
    await pages.create_table(bo, "Play bots", "Bo", Clock=0)
    await expect(heading).to_have_text("Bo vs counter")
    await pages.resign(bo)
    await expect(tv.locator(".caption.result")).to_be_visible()
    await tv.clock.fast_forward(4000)
    await expect(heading).to_have_text("No game to show")
    await expect(tv.get_by_text("The players have left 1 running game.")).to_be_visible()

    await ada.goto(link)
    await my_move(ada)
    await ada.keyboard.press("1")
    await expect(heading).to_have_text("Ada vs counter")
    await live_after(tv, 1)

    # Ada is connected now, but does not play.
    async with Client(server.url) as client:
        await client.create(bots=[("highest", "Wren"), ("lowest", "Heron")], pace=60)
    await tv.clock.fast_forward(15_000)
    await expect(heading).to_have_text("Wren vs Heron")


async def test_the_tv_stays_through_an_outage_and_shows_players_who_are_only_thinking(visit, serve):
    server = serve()
    tv = await visit("about:blank")
    await tv.clock.install()
    await tv.goto(f"{server.url}/?view=tv")
    heading = tv.get_by_role("heading", level=1)
    ada, bo = await visit(server.url), await visit(server.url)
    await pages.create_table(ada, "Play bots", "Ada", Clock=0)
    await expect(heading).to_have_text("Ada vs counter")
    await pages.create_table(bo, "Play bots", "Bo", Clock=0)
    await my_move(bo)

    server.kill()
    await expect(tv.get_by_text("Offline")).to_be_visible()
    await tv.clock.fast_forward(20_000)
    server.start()
    await pages.play_turns(ada, [1])
    await live_after(tv, 1)
    await expect(heading).to_have_text("Ada vs counter")

    await tv.clock.fast_forward(15_000)
    await expect(heading).to_have_text("Bo vs counter")
    await pages.resign(bo)
    await expect(tv.locator(".caption.result")).to_be_visible()
    await tv.clock.fast_forward(4000)
    await expect(heading).to_have_text("Ada vs counter")
    visit.excuse_outage()


async def test_neither_the_lobby_nor_the_tv_denies_your_own_game(visit, serve):
    page = await visit(serve().url)
    await pages.create_table(page, "Play bots", "Ada", Clock=0)
    await my_move(page)
    await page.get_by_role("link", name="Lobby").click()
    await expect(pages.region(page, "Live now")).to_contain_text("Nobody else is playing.")
    await page.get_by_role("link", name="TV").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("No game to show")
    await expect(page.get_by_text("TV does not show your own games.")).to_be_visible()


async def test_the_tv_finds_a_game_under_a_page_of_waiting_tables(visit, serve):
    server = serve("--limit", "address_tables=60")
    async with Client(server.url) as client:
        await client.create(bots=[("highest", "Wren"), ("lowest", "Heron")], pace=60)
        for _ in range(50):
            await client.create()
    tv = await visit(f"{server.url}/?view=tv")
    await expect(tv.get_by_role("heading", level=1)).to_have_text("Wren vs Heron")


async def test_the_archive_is_paged_and_searched_and_marks_imports(visit, library):
    page = await visit(library.url)
    rows = page.get_by_role("region", name="Archive").get_by_role("link")
    await expect(rows).to_have_count(10)
    await button(page, "Older").click()
    await expect(rows).to_have_count(5)
    await expect(button(page, "Older")).to_be_disabled()
    await expect(rows.filter(has_text="Imported")).to_contain_text("signed by ea4a6c63…")
    await button(page, "Newer").click()
    await expect(rows).to_have_count(10)

    await page.get_by_role("searchbox", name="Player").fill("nobody")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("No games of nobody")).to_be_visible()
    await page.get_by_role("searchbox", name="Player").fill("zoë")
    await page.keyboard.press("Enter")
    await expect(rows).to_have_count(2)
    await rows.filter(has_text="won by resignation").click()
    await expect(page.locator(".about")).to_contain_text("another server, and signed by ea4a6c63…")
    await page.go_back()
    await expect(rows).to_have_count(2)


async def test_hidden_results_give_nothing_away_until_the_replay_gets_there(visit, library):
    page = await visit(f"{library.url}/?player=Ada")
    archive = page.get_by_role("region", name="Archive")
    await expect(archive).to_contain_text("won")
    await page.get_by_label("Hide results").check()
    await expect(archive).not_to_contain_text("won")

    await page.goto(library.resigned)
    await at(page, "The deal")
    await expect(page.get_by_role("slider")).to_have_attribute("max", "26")
    await expect(page.locator(".score")).to_have_text(["0", "0"])
    await expect(page.locator(".turns button")).to_have_count(1)
    for line in await page.locator(".chart polyline").all():
        assert len((await line.get_attribute("points")).split()) == 1
    await button(page, "Verify").click()
    await expect(page.locator(".verdict")).to_contain_text("Signed by a key that you do not know")
    await expect(page.locator(".events")).to_be_hidden()
    await page.keyboard.press("Escape")
    await expect(page.locator("dialog")).to_have_count(0)

    for _ in range(4):
        await page.keyboard.press("ArrowRight")
    await at(page, "Turn 4 of 26")
    everything = await page.content()
    assert not [word for word in ("wins", "winner", "resign") if word in everything]
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".caption")).to_have_text("Ada wins by resignation")


async def test_an_unknown_game_says_so(visit, library):
    page = await visit(f"{library.url}/games/{'z' * 16}")
    await expect(page.get_by_role("heading", name="This game cannot be shown")).to_be_visible()
    await page.get_by_role("link", name="Go to the lobby").click()
    await expect(page).to_have_title("Lobby · Highcard")
    visit.excuse_refusals()
