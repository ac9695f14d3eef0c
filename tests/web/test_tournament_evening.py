"""Browsers, a terminal and a bot play one tournament through an evening's mishaps."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from highcard_clients.sdk import Client
from tests.support.browser import INSECURE_HOST
from tests.support.programs import highcard
from tests.support.wire import Wire, token_of
from tests.web import pages
from tests.web.pages import PHONE, region

pytestmark = [pages.in_browser, pytest.mark.timeout(360)]

# Long enough for every client to sit down on a busy machine. Only the no-show waits it out.
WAIT_SECONDS = 20
KEEP_PLAYING = """new MutationObserver(() => document
    .querySelector(".seated button.slot[aria-disabled=false]")?.click()
).observe(document, {subtree: true, attributeFilter: ["aria-disabled"]})"""


async def keep_typing(terminal):
    answered = 0
    while True:
        slots = re.findall(r"Turn \d+ of 26[^:]*: (\d) is", terminal.stderr)
        for slot in slots[answered:]:
            terminal.type(f"{slot}\n")
        answered = len(slots)
        await asyncio.sleep(0.02)


async def until(tournament, condition):
    async with asyncio.timeout(180):
        while not condition(tournament.view):
            await asyncio.sleep(0.05)


def forfeits_in(view):
    return [name for played in view.rounds for one in played.pairings for name in one.forfeits]


@pytest.fixture(params=["one server", "two servers"])
def servers(request, serve):
    if request.param == "one server":
        return [serve()] * 2
    db = request.getfixturevalue("postgres").new_database()
    return [serve(db=db), serve(db=db)]


async def test_everyone_finishes_despite_a_no_show_a_withdrawal_and_a_kill(servers, visit, start):
    here, there = servers
    async with Client(here.url) as client:
        organiser = client.tournaments
        cup = await organiser.create("Cup", rounds=2, clock=60, pace=0, wait=WAIT_SECONDS, pause=4)
        tournament = await organiser.watch(cup)
        path = f"/tournaments/{cup}"
        terminal = start("play", here.url + path, "--name", "Cy", "--plain")
        bot = start("bot", there.url + path, "--name", "Dot", "--strategy", "counter")
        ada = await visit(here.url + path)
        bo = await visit(there.url.replace("127.0.0.1", INSECURE_HOST) + path, **PHONE)
        fay = await visit(there.url + path)
        await until(tournament, lambda view: view.entrants == 2)
        await pages.claim(ada, "Ada")
        # The first round pairs them as they entered: Fay with Ada, and Eve with Bo.
        await pages.enter(fay, "Fay")
        await pages.enter(ada, "Ada")
        absent = await Wire.open(there.url)
        await absent.ok("enter", tournament=cup, name="Eve", token=token_of("Eve"))
        await absent.close()
        await pages.enter(bo, "Bo")
        for page in (ada, bo):
            await page.evaluate(KEEP_PLAYING)
        typing = asyncio.create_task(keep_typing(terminal))
        try:
            await organiser.start(cup)
            await pages.my_move(fay)
            await fay.get_by_role("link", name="Tournament standings").click()
            await pages.withdraw(fay)
            await until(tournament, lambda view: "Eve" in forfeits_in(view))
            await organiser.remove(cup, "Eve")
            await until(tournament, lambda view: view.next_round_in is not None)
            here.kill()
            assert tournament.view.round == 1
            await asyncio.to_thread(here.start)
            await until(tournament, lambda view: view.status == "finished")
        finally:
            typing.cancel()
        view = tournament.view

    standings = {standing.name: standing for standing in view.standings}
    for name in ("Ada", "Bo", "Cy", "Dot"):
        assert (standings[name].games, standings[name].forfeits) == (2, 0)
    assert [name for name, standing in standings.items() if standing.verified] == ["Ada"]
    assert (standings["Fay"].withdrawn, standings["Eve"].forfeits) == ("withdrew", 1)
    paired = {one.game for played in view.rounds for one in played.pairings}
    assert {game["id"] for game in json.loads(there.get("/api/games"))["games"]} <= paired
    for page in (ada, bo, fay):
        await expect(page.locator(".champion")).to_contain_text(view.winners[0])
        await expect(region(page, "Standings").locator("tbody th .name")).to_have_text([*standings])
    await expect(fay.get_by_text("You have withdrawn")).to_be_visible()
    for program in (terminal, bot):
        await program.exits()
    archive = await pages.download(ada, ada.get_by_role("link", name="Archive"))
    highcard("audit", archive)
    visit.excuse_outage()
