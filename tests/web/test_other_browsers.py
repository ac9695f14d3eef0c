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
async def test_a_name_is_claimed_and_its_game_verified_outside_a_secure_context(visit, club):
    page = await visit(club.url.replace("127.0.0.1", INSECURE_HOST))
    assert not await page.evaluate("isSecureContext")
    assert await page.evaluate("crypto.subtle") is None
    await expect(page.get_by_text("uses plain HTTP")).to_be_visible()
    await pages.claim(page, "Clubber")
    await page.reload()
    await pages.create_table(page, "Play bots", Clock=0)
    await pages.play_turns(page, range(1, 27))
    await expect(page.locator(".fairness.passed")).to_contain_text("the shuffle was fair")
    await expect(pages.seat(page, 0).locator(".verified")).to_be_visible()
    await expect(page.get_by_text("uses plain HTTP")).to_have_count(0)
    await expect(page.locator(".headline")).to_contain_text("The cards")
    await button(page, "Link to here").click()
    await expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value(page.url)
