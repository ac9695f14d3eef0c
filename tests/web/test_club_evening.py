"""Six people on phones hold an evening, and nobody types an address."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from tests.support import ROOT
from tests.support.browser import assert_usable
from tests.support.programs import highcard
from tests.web import pages
from tests.web.pages import PHONE, button, region

pytestmark = [pages.in_browser, pytest.mark.timeout(360)]

KEEP_PLAYING = """setInterval(() => document.querySelector(
    ".chooser .confirm[aria-disabled=false]:not([hidden]), " +
    ".chooser :is(.slot, .word)[aria-disabled=false]:not([aria-pressed=true])"
)?.click(), 100)"""


async def scan(page):
    """Return the link of the QR code that is on show."""
    await expect(page.locator(".qr svg:visible")).to_be_visible()
    return page.codes[-1]


def noting_codes(page):
    page.codes = []
    page.on(
        "request", lambda sent: page.codes.extend(filter(None, [sent.headers.get("highcard-link")]))
    )
    return page


async def stage(page, text):
    await expect(page.locator(".stage-name")).to_have_text(text, timeout=120_000)


async def test_one_is_late_one_rests_one_leaves_and_a_phone_dies(visit, serve, db):
    async def phone(link, *, playing=True):
        page = noting_codes(await visit(link, **PHONE))
        if playing:
            await page.evaluate(KEEP_PLAYING)
        return page

    laptop = noting_codes(await visit(f"{serve().url}/tournaments"))
    await laptop.get_by_label("Title").fill("Friday")
    for label, value in {"Game": "oh-hell", "Cards": "1", "Clock": "60"}.items():
        await laptop.get_by_role("combobox", name=label, exact=True).select_option(value)
    await laptop.get_by_label("Hands").fill("1")
    await laptop.get_by_label("Rounds", exact=True).fill("3")
    await laptop.get_by_label("Between rounds").select_option("5")
    await laptop.get_by_label("Late entry").check()
    await button(laptop, "Create the tournament").click()
    await button(laptop, "Add a device").click()
    ada = await phone(await scan(laptop))
    await expect(region(ada, "Organiser")).to_be_visible()
    assert "#" not in ada.url
    await button(laptop, "Close").click()
    await laptop.get_by_role("link", name="Projector view").click()
    link = await scan(laptop)

    bo = await phone(link, playing=False)
    cy, di, ed = [await phone(link) for _ in range(3)]
    for page, name in ((ada, "Ada"), (bo, "Bo"), (cy, "Cy"), (di, "Di"), (ed, "Rude")):
        await pages.enter(page, name)
    await asyncio.to_thread(highcard, "admin", "mask", "Rude", "--db", db)
    await expect(region(laptop, "Entrants")).to_contain_text("Masked")
    await button(ada, "Start the tournament").click()

    # Bo's phone dies at his table, which then waits for him.
    await bo.locator(".asking.due").wait_for()
    table = bo.url
    await bo.goto("about:blank")
    await laptop.get_by_role("link", name="Leave the projector view").click()
    await button(laptop, "Pause after this round").click()
    await laptop.get_by_text("lost their phone").click()
    await laptop.get_by_role("combobox", name="Entrant").select_option("Bo")
    await button(laptop, "Let them back in").click()
    borrowed = await phone(await scan(laptop))
    await button(laptop, "Close").click()
    await laptop.get_by_role("link", name="Projector view").click()
    await stage(laptop, "Paused after round 1")

    fay = await phone(await scan(laptop))
    await expect(fay.get_by_text("you can join from the next round")).to_be_visible()
    await pages.enter(fay, "Fay")
    await pages.withdraw(di)
    await expect(di.get_by_text("You have withdrawn")).to_be_visible()
    await button(cy, "Sit out").click()
    await expect(cy.get_by_text("You are sitting out")).to_be_visible()
    await assert_usable(cy)
    await expect(button(ada, "Resume")).to_be_visible()
    await ada.get_by_text("lost their phone").click()
    await assert_usable(ada)
    await button(ada, "Resume").click()
    await stage(cy, "Round 2 of 3")
    await button(cy, "I am back").click()
    await stage(laptop, "Finished")

    archive = await pages.download(fay, fay.get_by_role("link", name="Archive"))
    highcard("audit", archive)
    cup = link.rpartition("/")[2]
    view = json.loads(highcard("tournament", "show", cup, "--json", "--db", db).stdout)
    played = {one["name"][:6]: (one["games"], one["forfeits"]) for one in view["standings"]}
    assert played == {
        **dict.fromkeys(["Ada", "Bo", "Masked"], (3, 0)),
        **dict.fromkeys(["Cy", "Fay"], (2, 0)),
        "Di": (1, 0),
    }
    for page in (ada, borrowed, cy, di, ed, fay, laptop):
        await expect(page.locator(".champion")).to_contain_text(view["winners"][0])
        await expect(page.locator(".won-on")).to_contain_text("point")
    await assert_usable(ed)

    # Neither of Bo's phones takes the other's moves for the server's inventions.
    for page in (bo, borrowed):
        await page.goto(table)
        await button(page, "Verify").click()
        await expect(page.locator(".verdict")).to_contain_text("Verified")


async def test_the_last_page_names_the_tie_break_that_decided_it(visit, serve, db):
    export = ROOT / "tests" / "data" / "released" / "schema-0003" / "tournament.jsonl"
    cup = json.loads(export.read_text().splitlines()[0])["tournament"]
    highcard("import", export, "--db", db)
    shown = highcard("tournament", "show", cup, "--db", db).stdout
    assert "Won by random, level on points but ahead on margin." in shown
    page = await visit(f"{serve().url}/tournaments/{cup}", **PHONE)
    await expect(page.locator(".won-on")).to_have_text(
        "Level with steady on 3 points, and ahead on the tie-break, margin: +12 against +9."
    )
