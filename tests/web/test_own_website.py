"""The manual's page of results, served from another origin."""

import re

import pytest
from playwright.async_api import expect

from tests.ledger.support import stored
from tests.support import ROOT
from tests.support.stores import command, finished_game

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_it_stays_right_through_a_withdrawal_a_kill_and_a_restore(visit, serve, db, tmp_path):
    hidden, _ = await stored(db, [finished_game("Ada", "Bo"), finished_game("<b>Cy", "Di")])
    server, backup = serve(), tmp_path / "backup.db"
    html = re.findall("```html\n(.*?)```", (ROOT / "docs" / "website.md").read_text(), re.S)[0]
    (file := tmp_path / "club.html").write_text(html.replace("https://cards.example", server.url))
    page = await visit(file.as_uri())

    async def shows(*names):
        await expect(page.locator("li")).to_have_text([re.compile(f"^{one} ") for one in names])

    await shows("<b>Cy", "Ada")
    await command("db", "backup", backup, "--db", db)
    await command("admin", "hide", hidden, "--db", db)
    await shows("<b>Cy")
    server.kill()
    await stored(db, [finished_game("Ed", "Flo")])
    server.start()
    await shows("Ed", "<b>Cy")
    server.kill()
    server.db = backup
    server.start()
    await shows("<b>Cy", "Ada")
    visit.excuse_outage()
