import json
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.browser import INSECURE_HOST
from tests.web import pages
from tests.web.pages import button

HERE = Path(__file__).parent
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


def test_a_game_is_played_and_verified_in_firefox(club):
    if not FIREFOX:
        pytest.skip("firefox is not on PATH")
    if not (HERE.parents[1] / "clients/node_modules/puppeteer-core").exists():
        pytest.skip("puppeteer-core is not installed: run `npm install` in clients/")
    command = ["node", HERE / "firefox.mjs", FIREFOX, club.url]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    game = json.loads(club.get(f"/api/games/{seen['game']}"))
    assert str(max(game["scores"])) in seen["result"]
    assert game["players"][0]["verified"]
    assert seen["fairness"].startswith("Verified")
    assert seen["verdict"] == "Verified in this browser"
    assert seen["review"] == json.loads(club.get(f"/games/{seen['game']}/review.json"))["headline"]
    assert seen["errors"] == []


@pages.in_browser
async def test_a_guest_plays_a_game_on_a_page_that_is_not_a_secure_context(visit, club):
    page = await visit(club.url.replace("127.0.0.1", INSECURE_HOST))
    assert not await page.evaluate("isSecureContext")
    await page.get_by_label("Your name").fill("Ada")
    await button(page, "Claim this name").click()
    await expect(page.get_by_role("dialog")).to_contain_text("only over HTTPS")
    await expect(page.get_by_role("dialog")).to_contain_text("still play as a guest")
    await button(page, "Close").click()
    await pages.create_table(page, "Play bots", Clock=0)
    await pages.play_turns(page, range(1, 27))
    await expect(page.locator(".fairness.skipped")).to_be_visible()
    await expect(page.locator(".headline")).to_contain_text("The cards")
    await button(page, "Link to here").click()
    await expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value(page.url)
