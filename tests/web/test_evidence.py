"""What the browser keeps of a game in which it was cheated, and whom it blames."""

import json

from cryptography.hazmat.primitives.serialization import load_pem_private_key
from playwright.async_api import expect

from highcard.streams.signing import Signer
from tests.support import forging
from tests.support.browser import assert_usable
from tests.support.programs import highcard
from tests.web import pages
from tests.web.pages import PHONE, button

pytestmark = pages.in_browser


async def test_a_cheated_player_can_prove_it_after_the_game_is_hidden(
    visit, serve, db, tmp_path, monkeypatch
):
    key_file = tmp_path / "server.key"
    server = serve("--key-file", key_file)
    signer = Signer(load_pem_private_key(key_file.read_bytes(), None))

    def seal_another_history(socket):
        def pass_on(frame):
            push = json.loads(frame)
            if (events := push.get("events")) and "seal" in events[-1] and events[0]["seq"] == 1:
                events[0]["clock_ms"] += 1000
                push["events"] = [*map(json.loads, forging.resealed(events, signer).splitlines())]
            socket.send(json.dumps(push))

        socket.connect_to_server().on_message(pass_on)

    page = await visit("about:blank", **PHONE)
    await page.route_web_socket("**/v1*", seal_another_history)
    await page.goto(server.url)
    game = (await pages.create_table(page, "Play bots", "Ada")).rpartition("/")[2]
    await pages.play_turns(page, [1])
    await pages.resign(page)
    await expect(page.locator(".fairness")).to_contain_text("signed a different history")
    await expect(page.locator(".evidence")).to_contain_text("proves the fault to anyone")
    await assert_usable(page)
    assert await page.evaluate("document.documentElement.scrollWidth") == 360

    highcard("admin", "hide", game, "--db", db)
    await page.reload()
    await expect(page.get_by_text("This game cannot be shown")).to_be_visible()
    await expect(button(page, "See the evidence")).to_be_visible()
    await page.goto(server.url)
    await button(page, "See the evidence").click()
    for label in ("Save the archive", "Save the receipts"):
        async with page.expect_download() as started:
            await button(page, label).click()
        file = await started.value
        await file.save_as(tmp_path / file.suggested_filename)
    _, *command = (await page.locator(".evidence code").inner_text()).split()
    assert command == ["audit", f"{game}-archive.jsonl", "--receipts", f"{game}-receipts.jsonl"]
    monkeypatch.chdir(tmp_path)
    highcard(*command[:2])
    assert "receipts" in highcard(*command, status=1).stdout

    await button(page, "Delete from this browser").click()
    await button(page, "Yes, delete it").click()
    await expect(button(page, "See the evidence")).to_have_count(0)
    visit.excuse_refusals()
