import json

from playwright.async_api import expect

from tests.support.browser import assert_usable
from tests.support.forging import eventful_game
from tests.web import pages
from tests.web.pages import PHONE, at, button, seat

pytestmark = pages.in_browser

# The final scores of each seat's what-if: untouched, and along the line that it is given.
IMAGINE = """async ([archive, lines]) => {
    const { framesOf } = await import("/static/js/game/frames.js");
    const { imagine } = await import("/static/js/review/imagine.js");
    const events = archive.trim().split("\\n").map((line) => JSON.parse(line));
    const played = framesOf(events[0], events);
    const score = (seat, line) => imagine(played, seat, line).at(-1).seats[seat].score;
    return [lines.map((_, seat) => score(seat, [])), lines.map((line, seat) => score(seat, line))];
}"""


def served(library, link, name):
    return library.get(f"{link.removeprefix(library.url)}/{name}")


async def test_a_replay_shows_the_review_and_a_key_goes_round_its_swings(visit, library):
    review = json.loads(served(library, library.classic, "review.json"))
    page = await visit(library.classic)
    panel = page.get_by_role("region", name="Review")
    await expect(panel.locator(".headline")).to_have_text(review["headline"])
    cells = await panel.get_by_role("row", name="South").get_by_role("cell").all_inner_texts()
    deal, play, score, best = (int(cell.replace("\N{MINUS SIGN}", "-")) for cell in cells)
    assert (deal, score, best) == (round(review["deal"][1]), review["scores"][1], review["best"][1])
    assert deal + play == score
    await expect(page.locator(".chart polyline.dashes")).to_have_count(2)
    turns = sorted(swing["turn"] for swing in review["swings"])
    await expect(page.locator(".chart .swing")).to_have_count(len(turns))
    for turn in [*turns, turns[0]]:
        await page.keyboard.press("s")
        await at(page, f"Turn {turn} of 26")
        await expect(page.locator(".turns [aria-current]")).to_contain_text("swing")
    await assert_usable(page)

    await page.get_by_label("Hide results").check()
    for key in "st":
        await page.keyboard.press(key)
    await at(page, f"Turn {turns[0]} of 26")
    await expect(page.locator(".review, .what-if, .dashes, .swing")).to_have_count(0)


async def test_another_card_changes_the_score_plainly_as_a_what_if_and_is_not_kept(visit, library):
    review = json.loads(served(library, library.classic, "review.json"))
    page = await visit(f"{library.classic}?turn=1", **PHONE)
    await expect(page.locator(".headline")).to_be_visible()
    stored = await page.evaluate("Object.keys(localStorage).sort()")
    await button(page, "Try another card").click()
    await at(page, "The deal")
    # North really threw the five of clubs under South's ten.
    await button(page, "Play the 3 of spades").tap()
    await expect(page.locator(".caption")).to_have_text("What if: South takes 13 points")
    await expect(page.locator(".felt.imagined")).to_be_visible()
    await expect(button(page, "Play the 5 of clubs")).to_be_visible()
    await assert_usable(page)

    await page.get_by_label("Play for").select_option("South")
    await button(page, "Show the best line").click()
    row = page.get_by_role("region", name="What if").get_by_role("row", name="South")
    real, best = review["scores"][1], review["best"][1]
    await expect(row.get_by_role("cell")).to_have_text([str(real), str(best), f"+{best - real}"])
    await button(page, "To the end").click()
    await expect(seat(page, 1).locator(".score")).to_have_text(str(best))
    await expect(page.locator(".caption.result")).to_have_count(0)

    await button(page, "Back to the real game").click()
    await expect(seat(page, 1).locator(".score")).to_have_text(str(real))
    assert await page.evaluate("Object.keys(localStorage).sort()") == stored


async def test_a_what_if_agrees_with_the_game_and_with_the_best_line_of_every_seat(visit, library):
    page = await visit(library.url)
    for link in (library.classic, library.ten, library.resigned):
        review = json.loads(served(library, link, "review.json"))
        archive = served(library, link, "archive.jsonl")
        found = await page.evaluate(IMAGINE, [archive, review["best_slots"]])
        assert found == [review["scores"], review["best"]]


async def test_a_file_gets_its_review_from_the_server_only_when_asked(visit, library, club):
    headline = json.loads(served(library, library.resigned, "review.json"))["headline"]
    for server, answer in [(library, headline), (club, "This server has no review")]:
        page = await visit(f"{server.url}/?view=file")
        await expect(page.get_by_text("Choose a file")).to_be_visible()
        await pages.drop(page, eventful_game().archive())
        panel = page.get_by_role("region", name="Review")
        await expect(panel).to_contain_text("highcard review FILE")
        await button(page, "ask this server").click()
        await expect(panel).to_contain_text(answer)
    visit.excuse_refusals()


async def test_players_and_spectators_each_see_the_cards_that_they_have_not_seen(visit, club):
    ada = await visit(club.url)
    watcher = await visit(await pages.create_table(ada, "Play bots", "Ada", Clock=0))
    await pages.play_turns(ada, [1])
    await pages.live_after(watcher, 1)
    played = await pages.names_of(ada.locator(".plays .card"))
    hand = await pages.names_of(pages.face_up(ada, 0))
    await ada.keyboard.press("u")
    await button(watcher, "Unseen").click()
    for page, seen in [(ada, played + hand), (watcher, played)]:
        panel = page.get_by_role("region", name="Unseen cards")
        await expect(panel).to_contain_text(f"{52 - len(seen)} cards")
        assert len({*await pages.names_of(panel.get_by_role("img")), *seen}) == 52
    await assert_usable(ada)
