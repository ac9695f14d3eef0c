from playwright.async_api import expect

from tests.support.browser import assert_usable
from tests.support.programs import highcard
from tests.web import pages
from tests.web.pages import PHONE, button, import_key, my_move, seat

pytestmark = pages.in_browser


async def test_a_name_is_claimed_in_one_click_and_its_key_moves_to_another_device(visit, club):
    laptop = await visit(club.url)
    line = await pages.claim(laptop, "Zoë")
    assert line.split()[:3] == ["highcard-name1", club.url.removeprefix("http://"), "Zoë"]
    await expect(laptop.get_by_text("This name is yours")).to_be_visible()
    link = await pages.create_table(laptop, "Play people", Clock=0)

    phone = await visit(link, **PHONE)
    mark = seat(phone, 0).get_by_role("link", name="Zoë is verified")
    await expect(mark).to_have_attribute("href", "/players/Zo%C3%AB")
    await phone.goto(club.url)
    await phone.get_by_label("Your name").fill("Zoë")
    await button(phone, "Create the table").click()
    await expect(phone.locator(".new-table .error")).to_contain_text("Zoë")
    await button(phone, "Claim this name").click()
    await expect(phone.get_by_role("dialog")).to_contain_text("If it is yours, import its key")
    await button(phone, "Close").click()

    await button(phone, "import a key").click()
    error = phone.get_by_role("dialog").get_by_role("alert")
    await import_key(phone, line[:-1])
    await expect(error).to_contain_text("not a whole key")
    await import_key(phone, line.replace("127.0.0.1", "cards.example"))
    await expect(error).to_contain_text("works only there")
    await import_key(phone, f"{line[:-64]}{'0' * 64}")
    await expect(error).to_contain_text("Zoë")
    await assert_usable(phone)
    await import_key(phone, f" {line} ")
    await expect(phone.get_by_text("This name is yours")).to_be_visible()
    await pages.create_table(phone, "Play bots")
    await expect(seat(phone, 0).locator(".verified")).to_be_visible()
    await expect(seat(phone, 1).locator(".verified")).to_have_count(0)
    await pages.resign(phone)
    await expect(phone.locator(".fairness.passed")).to_be_visible()


async def test_keys_move_between_the_browser_and_the_terminal(visit, club):
    page = await visit(club.url)
    highcard("name", "claim", "Terminus", "--server", club.url)
    line = highcard("name", "export", "--server", club.url).stdout
    await button(page, "import a key").click()
    await import_key(page, line.strip())
    await button(page, "Your key").click()
    await expect(page.get_by_label("Your key")).to_have_value(line.strip())


async def test_a_player_whose_name_was_released_goes_on_as_a_guest(visit, club):
    page = await visit(club.url)
    await pages.claim(page, "Fleeting")
    link = await pages.create_table(await visit(club.url), "Play people", "Host")
    highcard("admin", "release", "Fleeting", "--db", club.db)
    await page.goto(link)
    await button(page, "Join").click()
    await expect(page.get_by_text("so you play as a guest")).to_be_visible()
    await my_move(page)
    await expect(page.locator(".verified")).to_have_count(0)


async def test_a_claim_asks_for_lasting_storage_and_ends_only_when_the_key_is_saved(visit, club):
    page = await visit(club.url, **PHONE)
    await page.evaluate("() => { navigator.storage.persist = async () => (window.asked = true) }")
    await page.get_by_label("Your name").fill("Careful")
    await button(page, "Claim this name").click()
    line = await page.get_by_label("Your key").input_value()
    assert await page.evaluate("window.asked")
    for _ in range(2):
        await page.keyboard.press("Escape")
    await expect(page.get_by_role("dialog", name="Save the key")).to_be_visible()
    await expect(button(page, "Close")).to_have_count(0)
    await assert_usable(page)

    await page.reload()
    await button(page, "Save your key").click()
    file = await pages.download(page, button(page, "Save as a file"))
    assert file.read_text() == f"{line}\n"
    await expect(page.get_by_text("This name is yours")).to_be_visible()
