"""A file's verdict, the keys that a visitor trusts, and the server's ledger, in the browser."""

import asyncio
import json

from msgspec.structs import replace
from playwright.async_api import expect

from highcard.game.commands import Resign
from highcard.game.receipts import note_line
from highcard.ledger.tiles import Tile
from highcard.ledger.tree import Frontier, leaf_hash
from highcard.rulesets.formats import transcript
from tests.ledger import support as ledger
from tests.support.browser import assert_usable
from tests.support.damaged import NAME_KEY, PROOF, short_game
from tests.support.forging import SECRET, STRANGER, Table, as_archive, resealed, whole_game
from tests.support.in_process import highcard
from tests.web import pages
from tests.web.pages import at, button

pytestmark = pages.in_browser


async def choose(page, **files):
    await page.get_by_role("navigation").get_by_role("link", name="file").click()
    chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    await page.locator("input[type=file]").set_input_files(chosen)
    return page.locator(".file-verdict")


async def verdict_of(page, link):
    await page.goto(link)
    await button(page, "Verify").click()
    await page.locator(".checks").wait_for()
    return await page.locator(".verdict").inner_text()


async def test_a_forged_result_never_looks_like_a_win_even_after_a_reload(visit, library):
    events = whole_game().events()
    events[-1] |= {"scores": [999, 0], "winners": [0]}
    page = await visit(library.url, **pages.PHONE)
    notice = await choose(page, forged=as_archive(events))
    for _ in range(2):
        await expect(notice).to_contain_text(f"This record fails at event {len(events)}")
        await page.keyboard.press("End")
        await at(page, "Turn 26 of 26")
        await page.mouse.wheel(0, 2000)
        await expect(notice).to_be_in_viewport()
        await expect(page.locator(".caption.result")).to_have_count(0)
        await expect(page.locator("main")).not_to_contain_text("999")
        await assert_usable(page)
        await page.reload()
    elsewhere = await visit(page.url)
    await expect(elsewhere.locator(".error")).to_contain_text("this tab has no copy of it")


async def test_only_the_servers_own_seal_earns_a_tick(visit, library):
    archive = library.get(f"{library.classic.removeprefix(library.url)}/archive.jsonl")
    page = await visit(library.url)
    await expect(await choose(page, game=archive.encode())).to_have_class("file-verdict passed")
    renamed = [json.loads(line) for line in archive.replace("North", "Eve").splitlines()]
    notice = await choose(page, renamed=resealed(renamed, STRANGER))
    await expect(notice).to_contain_text("anyone can make such a file")
    await expect(notice).to_have_class("file-verdict skipped")


async def test_receipts_are_used_with_their_archive_or_after_it(visit, library):
    played = short_game(entropy=PROOF)
    receipts = b"".join(map(note_line, played.notes))
    page = await visit(library.url)
    await choose(page, kept=receipts)
    await expect(page.locator(".error")).to_contain_text("together with that game's archive")
    notice = await choose(page, kept=receipts, game=played.archive(), other=whole_game().archive())
    await expect(notice).to_contain_text("Checked with the receipts in kept. other was not used.")
    await button(page, "Details").click()
    key = NAME_KEY.public_key().public_bytes_raw().hex()
    await expect(page.locator(".checks")).to_contain_text(
        f"Ada signed for the seat with the key {key}"
    )
    await button(page, "Close").click()
    await expect(await choose(page, game=short_game(0, 0, PROOF).archive())).to_contain_text(
        "anyone"
    )
    await pages.drop(page, receipts, "kept")
    await expect(notice).to_contain_text("This record fails at event 12")


async def test_a_file_that_is_no_game_says_what_it_is_or_where_it_fails(visit, library):
    table = short_game()
    page = await visit(library.url)
    await choose(page, text=transcript(table.log().events()).encode())
    await expect(page.locator(".error")).to_contain_text("It is a transcript")
    notice = await choose(page, headless=as_archive(table.events()[1:]))
    await expect(notice).to_contain_text("This record fails at event 1")


async def test_a_new_key_is_heeded_until_trusted_and_the_old_one_stays(visit, serve, tmp_path):
    server = serve()
    page = await visit(server.url)
    older = await pages.create_table(page, "Play bots", "Ada")
    await pages.resign(page)
    await expect(page.locator(".fairness.passed")).to_be_visible()
    server.kill()
    server.flags = ("--key-file", tmp_path / "another.key")
    await page.goto("about:blank")
    await page.goto(server.start().url)
    await button(page, "Not now").click()
    await pages.create_table(page, "Play bots", "Ada")
    await pages.resign(page)
    await expect(page.locator(".fairness.skipped")).to_contain_text("the server's new key")
    await expect(page.locator("#key-warning")).to_be_empty()
    await button(page, "Verify").click()
    await button(page, "Look at the new key").click()
    await button(page, "Trust the new key").click()
    await expect(page.locator(".fairness.passed")).to_be_visible()
    assert await verdict_of(page, older) == "Verified in this browser"
    visit.excuse_outage()


async def test_a_proof_is_offered_and_a_rewritten_ledger_is_caught(visit, serve, db):
    logs = await asyncio.to_thread(ledger.store, db, ledger.games(3))
    server = serve()
    game = logs[0].state.id
    page = await visit(server.url)
    assert await verdict_of(page, f"{server.url}/games/{game}") == "Verified in this browser"
    proof = await pages.download(page, button(page, "Proof"))
    done = await asyncio.to_thread(highcard, "audit", game, "--proof", proof, "--db", db)
    assert "entry 0 of 3" in done.stdout
    await button(page, "Close").click()
    notice = await choose(page, game=logs[1].archive(), proof=proof.read_bytes())
    await expect(notice).to_contain_text("The proof fails its check")

    await page.goto("about:blank")
    server.kill()
    await asyncio.to_thread(ledger.rebuild_ledger, db, [logs[0], *ledger.games(4)])
    await page.goto(server.start().url)
    await pages.create_table(page, "Play bots", "Ada")
    await pages.resign(page)
    await expect(page.locator(".fairness.failed")).to_contain_text("has rewritten its ledger")
    await button(page, "Verify").click()
    kept = await pages.download(page, button(page, "The checkpoint you kept"))
    assert proof.read_text().endswith(kept.read_text())
    await button(page, "Go on from the new ledger").click()
    await expect(page.locator(".fairness.passed")).to_be_visible()
    visit.excuse_outage()


async def test_a_player_is_told_when_their_game_was_left_out_of_the_ledger(visit, club):
    page = await visit(club.url)
    await page.route("**/proof.tlog-proof", lambda route: route.fulfill(status=404))
    await pages.create_table(page, "Play bots", "Ada")
    await pages.resign(page)
    await expect(page.locator(".fairness.failed")).to_contain_text("has not entered this game")
    visit.excuse_refusals()


EXTENDS = """async ([roots, tiles, pairs]) => {
    const entry = document.querySelector("script[src$='main.js']").src;
    const { extendsTree } = await import(new URL("verify/merkle.js", entry));
    const bytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
    const head = (size, root = size) => ({ size, root: bytes(roots[root]) });
    const tile = async (path) => bytes(tiles[path]);
    return Promise.all(pairs.map(async ([earlier, later]) => [
        await extendsTree(head(later), head(earlier), tile),
        await extendsTree(head(later), head(earlier, 2), tile),
    ]));
}"""


async def test_growth_is_checked_from_tiles_on_both_sides_of_a_tiles_edge(visit, library):
    sizes = [1, 3, 255, 256, 257, 512, 65_535, 65_536, 65_793]
    frontier, roots, levels = Frontier(), {}, [[], [], []]
    for number in range(sizes[-1]):
        for level, digest in zip(
            levels, frontier.append(leaf_hash(b"%d" % number))[::8], strict=False
        ):
            level.append(digest)
        if frontier.size in (2, *sizes):
            roots[frontier.size] = frontier.root.hex()
    tiles = {
        tile.path: b"".join(hashes[number] for number in tile.numbers).hex()
        for size in sizes
        for level, hashes in enumerate(levels)
        for tile in (Tile.at(level, number, size) for number in (0, 1, 2, 255, 256, 257))
        if tile.width > 0
    }
    pairs = [[earlier, later] for later in sizes for earlier in sizes]
    page = await visit(library.url)
    found = await page.evaluate(EXTENDS, [{str(k): v for k, v in roots.items()}, tiles, pairs])
    assert found == [[earlier <= later, False] for earlier, later in pairs]


async def test_receipts_blame_the_server_only_for_what_it_signed(visit, library):
    def game(slot):
        return Table().start().turn(slot, 0).run(Resign(1))

    def receipts(notes):
        return b"".join(map(note_line, notes))

    logged, claimed = game(0), game(1)
    unsigned = [note for note in claimed.notes if not hasattr(note, "receipt")]
    signed = claimed.notes[-1]
    forged = STRANGER.receipt(signed.game, signed.receipt.seq, bytes(32), SECRET)
    page = await visit(f"{library.url}/?view=file")
    for name, notes in (("word", unsigned), ("forged", [replace(signed, receipt=forged)])):
        notice = await choose(page, game=logged.archive(), **{name: receipts(notes)})
        await expect(notice).to_contain_text(f"receipts in {name}")
        await expect(notice).to_contain_text("these files cannot show which is right")
        await page.goto(f"{library.url}/?view=file")
    notice = await choose(page, game=logged.archive(), kept=receipts(claimed.notes))
    await expect(notice).to_contain_text("This record fails at event 12")
    await button(page, "Details").click()
    await expect(page.locator(".checks")).to_contain_text("the server signed a different history")
