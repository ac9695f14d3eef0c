"""What a player sees when the database loses moves, or another server takes the table."""

import re

from playwright.async_api import expect

from tests.support.stores import execute
from tests.support.wire import Wire, eventually, metric
from tests.web import pages
from tests.web.pages import button, face_up, live_after, my_move, seat

pytestmark = pages.in_browser


async def test_a_game_that_the_database_has_rewound_goes_on_from_the_earlier_turn(visit, serve, db):
    server = serve()
    ada = await visit(server.url)
    link = await pages.create_table(ada, "Play bots", "Ada", Clock=0)
    watcher = await visit(link)
    await pages.play_turns(ada, [1])
    await expect(seat(ada, 1)).to_contain_text("played")
    hand = await pages.names_of(face_up(ada, 0))
    [(kept,)] = await execute(db, "SELECT max(seq) FROM events")
    await pages.play_turns(ada, [2, 3])
    await live_after(watcher, 3)
    await execute(db, "DROP TRIGGER events_refuse_delete", f"DELETE FROM events WHERE seq > {kept}")

    await ada.keyboard.press("1")
    for page in (ada, watcher):
        await live_after(page, 1)
        await expect(page.locator("#notices")).to_contain_text("has lost the latest moves")
        await expect(page.locator(".turns button")).to_have_count(2)
    assert await pages.names_of(face_up(ada, 0)) == hand
    await pages.play_turns(ada, [2, 3, 4])
    await live_after(watcher, 4)

    # Her receipts are for a history that is gone.
    await pages.resign(ada)
    await expect(ada.locator(".fairness")).to_contain_text("This game fails its check")
    await button(watcher, "Verify").click()
    await expect(watcher.locator(".verdict")).to_have_text("Verified in this browser")


async def test_the_clock_runs_on_when_another_server_takes_the_table(visit, serve, postgres):
    db = postgres.new_database()
    first, second = serve(db=db), serve(db=db)
    ada = await Wire.open(first.url)
    game = await ada.create(clock=600)
    await ada.join(game, "Ada")
    bo = await visit(f"{second.url}/games/{game}")
    await pages.join(bo, "Bo")
    await my_move(bo)
    timer = seat(bo, 1).get_by_role("timer")
    await expect(timer).to_have_text(re.compile(r"^9:([0-4]\d|5[0-7])$"))
    await timer.evaluate("""timer => {
        window.shown = [];
        new MutationObserver(() => shown.push(timer.hidden ? "hidden" : timer.textContent))
            .observe(timer, {childList: true, attributes: true});
    }""")

    await ada.close()
    await eventually(lambda: metric(first.url, "highcard_tables"), 0)
    # A spectator's arrival makes the second server report its own deadline.
    await visit(bo.url)
    await expect(bo.get_by_text("1 watching")).to_be_visible()
    shown = set(await bo.evaluate("shown"))
    assert shown and not shown & {"hidden", "10:00", "9:59"}
    await bo.keyboard.press("1")
    await expect(seat(bo, 1)).to_contain_text("played")
