"""What a user sees and does on the pages."""

import pytest

from tests.support import ROOT

# One browser serves every test, so they share its event loop.
in_browser = pytest.mark.asyncio(loop_scope="session")

PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}
GOOFSPIEL = ROOT / "examples" / "goofspiel.py"
MARKUP = "<img/src=x>"
NAMES_OF_TEN = [MARKUP, "W" * 32, "שלום", "Zoë", *"EFGHIJ"]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def seat(page, number):
    return page.locator(f".seat[data-seat='{number}']")


def face_up(page, number):
    return seat(page, number).locator(".card:not(.back)")


async def names_of(cards):
    return await cards.evaluate_all("cards => cards.map(card => card.ariaLabel)")


async def at(page, position):
    await page.locator(f".position:text-is('{position}')").wait_for()


async def live_after(page, turns, of=26):
    """A live game counts the turn in progress, until there is none."""
    if turns == of:
        await page.locator(".caption.result").wait_for()
    await at(page, f"Turn {min(turns + 1, of)} of {of}")


async def my_move(page):
    await page.locator(".state:text-is('your move')").wait_for()


async def play_turns(page, turns, of=26):
    for turn in turns:
        await my_move(page)
        # When the deck has run out, this leaves one card in each slot.
        await page.keyboard.press(str(turn % 3 + 1))
        await live_after(page, turn, of)


async def claim(page, name):
    """Claim a name, and return the line of its key."""
    await page.get_by_label("Your name").fill(name)
    await button(page, "Claim this name").click()
    line = await page.get_by_label("Your key").input_value()
    await download(page, button(page, "Save as a file"))
    return line


async def import_key(page, line):
    await page.get_by_label("Key to import").fill(line)
    await button(page, "Import").click()


async def enter(page, name):
    await page.get_by_label("Your name").fill(name)
    await button(page, "Enter").click()
    await page.get_by_text(f"You are in, as {name}").wait_for()


async def withdraw(page):
    await button(page, "Withdraw").click()
    await button(page, "Yes, withdraw").click()


async def create_table(page, mode, name=None, **choices):
    """Fill in the lobby's form, and return the link to the new table."""
    await page.get_by_label(mode).check()
    if name:
        await page.get_by_label("Your name").fill(name)
    for label, value in choices.items():
        await page.get_by_role("combobox", name=label, exact=True).select_option(str(value))
    await button(page, "Create the table").click()
    await page.wait_for_url("**/games/*")
    return page.url


async def join(page, name):
    await page.get_by_label("Your name").fill(name)
    await button(page, "Join").click()


async def resign(page):
    await button(page, "Resign").click()
    await button(page, "Yes, resign").click()


async def download(page, control):
    async with page.expect_download() as started:
        await control.click()
    return await (await started.value).path()


async def drop(page, data, name="game.jsonl"):
    script = """([bytes, name]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes, c => c.charCodeAt(0))], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    await page.evaluate(script, [data.decode("latin-1"), name])
