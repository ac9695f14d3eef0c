"""Getting phones to a table, and a table onto another site."""

import re
from io import BytesIO

import pytest
import segno
from playwright.async_api import expect

from highcard.live.app import running_server
from highcard_clients.cli.hosting.serving import WEB_FOLDER
from highcard_clients.sdk import Client
from tests.ledger.support import stored
from tests.support import ROOT
from tests.support.browser import assert_usable
from tests.support.stores import command, finished_game
from tests.web import pages
from tests.web.pages import MARKUP, button

pytestmark = pages.in_browser


async def shows_code_of(page, link):
    drawn = BytesIO()
    segno.make_qr(link).save(drawn, kind="svg")
    modules = re.search(' d="(.*?)"', drawn.getvalue().decode())[1]
    code = page.get_by_role("img", name="QR code")
    await expect(code.locator("path").last).to_have_attribute("d", modules)
    await expect(code).to_be_in_viewport(ratio=1)


async def test_links_from_the_servers_own_browser_are_those_that_a_phone_needs(visit, db):
    async with running_server(db, "0.0.0.0", web_folder=WEB_FOLDER) as server:
        if not server.network_url:
            pytest.skip("this machine is on no network")
        own = server.url.replace("0.0.0.0", "127.0.0.1")
        page = await visit(own, **pages.PHONE)
        link = await pages.create_table(page, "Play people", "Ada")
        link = link.replace(own, server.network_url)
        await expect(page.get_by_label("Invite with this link")).to_have_value(link)
        await shows_code_of(page, link)
        await assert_usable(page)

        async with Client(own) as client:
            cup = await client.tournaments.create("Cup")
        await page.goto(f"{own}/tournaments/{cup}?view=projector")
        await shows_code_of(page, f"{server.network_url}/tournaments/{cup}")
        await page.close()


async def test_a_link_that_no_phone_can_open_says_so(visit, club):
    page = await visit(club.url)
    await pages.create_table(page, "Play people", "Ada")
    await expect(page.get_by_text("Only this computer can open the link")).to_be_visible()


async def framing(visit, tmp_path, *urls):
    frames = "".join(f'<iframe src="{url}" width="320" height="600"></iframe>' for url in urls)
    (file := tmp_path / "site.html").write_text(frames)
    return await visit(file.as_uri())


async def test_only_the_embeds_can_be_framed_and_their_links_open_outside(visit, site, tmp_path):
    paths = [f"/embed/games/{site.hearts}", "/embed/tv", f"/embed/tournaments/{site.cup}", "/"]
    page = await framing(visit, tmp_path, *(site.url + path for path in paths))
    game, tv, cup, lobby = (page.locator("iframe").nth(i).content_frame for i in range(4))
    for frame in (game, tv, cup):
        await expect(frame.locator(".card").first).to_be_visible()
    await expect(game.get_by_role("heading", level=1)).to_contain_text("Hearts")
    await expect(lobby.locator("main")).to_have_count(0)
    assert "frame-ancestors" in visit.errors.pop()
    async with page.context.expect_page() as opened:
        await cup.locator("a.board").click()
    await (await opened.value).wait_for_url("**/games/*")
    await expect(cup.get_by_role("heading", name="Cup")).to_be_visible()


async def test_an_embed_leaves_this_browsers_seat_alone(visit, club):
    page = await visit(club.url)
    link = await pages.create_table(page, "Play bots", "Ada", Clock=0)
    await pages.my_move(page)
    embed = await page.context.new_page()
    await embed.goto(link.replace("/games", "/embed/games"))
    await expect(pages.seat(embed, 0).locator(".card.back")).to_have_count(3)
    await expect(button(embed, "Resign")).to_have_count(0)
    await assert_usable(embed)
    await pages.play_turns(page, [1])
    await pages.live_after(embed, 1)


async def test_the_example_page_stays_right_through_a_restart(visit, serve, db, tmp_path):
    (first,) = await stored(db, [finished_game(MARKUP, "Bo")])
    server = serve()
    example = (ROOT / "examples" / "club.html").read_text()
    assert len(example.splitlines()) < 60
    (file := tmp_path / "club.html").write_text(
        example.replace("http://127.0.0.1:8765", server.url)
    )
    page = await visit(file.as_uri())
    results, table = page.locator("li"), page.locator("iframe").content_frame
    await expect(results).to_contain_text([MARKUP])
    async with Client(server.url) as client:
        hearts = {"ruleset": "hearts", "bots": ["steady"] * 4, "options": {"hands": 1}}
        await client.create(**hearts, pace=60)
        await expect(table.get_by_role("heading", level=1)).to_contain_text("Hearts")
        await client.create(bots=[("highest", "Wren"), ("lowest", "Heron")], pace=0)
        await expect(results).to_contain_text(["Highcard: Wren", MARKUP])

    server.kill()
    await expect(page.get_by_text("The server is out of reach")).to_be_visible()
    await expect(table.get_by_text("Offline")).to_be_visible()
    await stored(db, [finished_game("Cy", "Di")])
    server.start()
    await expect(results).to_have_count(3)
    await expect(table.get_by_text("Offline")).to_have_count(0)
    await expect(table.get_by_role("heading", level=1)).to_contain_text("Hearts")
    await command("admin", "hide", first, "--db", db)
    await expect(results).to_have_count(2)
    await expect(page.locator("ol")).not_to_contain_text(MARKUP)
    visit.excuse_outage()
