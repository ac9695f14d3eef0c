import json
from copy import deepcopy

import pytest
import pytest_asyncio
from playwright.async_api import expect

from highcard.errors import BadInput
from highcard.game.commands import Abort, Join, Resign
from highcard.game.receipts import note_line, parse_notes
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard.streams.many_archives import split_archives
from tests.support import damaged, forging
from tests.support.browser import INSECURE_HOST, Visitors, assert_usable
from tests.support.forging import as_archive, eventful_game, first_of, resealed
from tests.web import pages
from tests.web.pages import at, button

pytestmark = pages.in_browser

# Gives, for each archive with its receipts, the report or why the file cannot be read.
VERIFY = """async (json) => {
    const entry = document.querySelector("script[src$='main.js']").src;
    const load = (name) => import(new URL(`verify/${name}.js`, entry));
    const [{ readArchive }, { readNotes }, { Fault }, { verify }] =
        await Promise.all(["archive", "notes", "fault", "verify"].map(load));
    const file = (text) => new Blob([Uint8Array.from(text, (c) => c.charCodeAt(0))]);
    return JSON.stringify(await Promise.all(JSON.parse(json).map(async ([archive, receipts]) => {
        try {
            const record = await readArchive(file(archive));
            return await verify(record, { notes: await readNotes(file(receipts)) });
        } catch (error) {
            if (error instanceof Fault) return error.message;
            throw error;
        }
    })));
}"""


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def reports(browser, library):
    visitors = Visitors(browser)
    page = await visitors(library.url)

    async def reports(pairs):
        texts = [[(data or b"").decode("latin-1") for data in pair] for pair in pairs]
        return json.loads(await page.evaluate(VERIFY, json.dumps(texts)))

    yield reports
    await visitors.close()


@pytest.fixture
def judge(reports):
    """Give, for each archive, "passed" or where it first fails."""

    def told(report):
        if isinstance(report, str):
            return report
        bad = report["firstFailure"]
        return f"{bad['name']} at {bad['position']}" if bad else report["outcome"]

    async def judge(*archives, receipts=None):
        return list(map(told, await reports((archive, receipts) for archive in archives)))

    return judge


async def test_the_page_and_the_command_agree_on_every_damaged_archive(reports):
    def by_the_command(case):
        try:
            (piece,) = split_archives([case.archive], MAX_ARCHIVE_BYTES)
            report = forging.audited(piece.data, notes=parse_notes(case.receipts or b""))
        except BadInput:
            return "unreadable"
        if report.ok:
            return "passed", [limit.code for limit in report.unproven]
        return "failed", report.first_failure.seq

    def by_the_page(report):
        if isinstance(report, str):
            return "unreadable"
        if report["outcome"] == "passed":
            return "passed", [limit["code"] for limit in report["unproven"]]
        return report["outcome"], report["firstFailure"]["position"]

    cases = damaged.cases()
    in_page = [*map(by_the_page, await reports((case.archive, case.receipts) for case in cases))]
    for case, verdict in zip(cases, in_page, strict=True):
        expected = by_the_command(case)
        if case.what.startswith("format 2") and expected[0] == "failed":
            # Without a ruleset, the two may blame different events of one command.
            assert verdict[0] == "failed", case.what
        else:
            assert verdict == expected, case.what
    verdicts = {case.what: verdict for case, verdict in zip(cases, in_page, strict=True)}
    assert verdicts["cut after 14"] == ("failed", 15) and verdicts["drop 1"] == ("failed", 1)
    assert verdicts["secret of 19, sealed again"] == ("failed", 19)
    assert verdicts["format 2"][0] == "passed" and "no_ruleset" in verdicts["format 2"][1]
    assert verdicts["format 2, signature of 13"] == ("failed", 13)
    assert all(verdicts[f"the name {name!a}"][0] == "passed" for name in damaged.UNSTABLE_NAMES)


async def test_the_button_verifies_a_served_game(visit, library):
    page = await visit(library.classic)
    await button(page, "Verify").click()
    await expect(page.locator(".verdict")).to_have_text("Verified in this browser")
    await expect(page.locator(".checks")).to_contain_text(library.get("/key").strip())
    await expect(page.locator(".limits")).to_contain_text("the shuffle was seeded")


async def test_a_dropped_archive_is_not_uploaded_and_a_changed_one_is_rejected(visit, library):
    page = await visit(f"{library.url}/?view=file")
    await page.wait_for_function("() => localStorage.getItem('highcard.key')")
    await expect(page.get_by_text("Choose a file")).to_be_visible()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    events = eventful_game().events()
    await pages.drop(page, as_archive(events))
    await at(page, "The deal")
    await button(page, "Verify").click()
    await expect(page.locator(".verdict")).to_contain_text("anyone can make such a file")

    scored = first_of(events, "score_changed")
    scored["total"] += 1
    await pages.drop(page, as_archive(events), "changed.jsonl")
    await expect(page.get_by_text("changed.jsonl")).to_be_visible()
    await button(page, "Verify").click()
    await expect(page.locator(".verdict")).to_have_text(
        f"This record fails at event {scored['seq']}"
    )
    await expect(page.locator(".events .bad")).to_contain_text("score_changed")
    await expect(page.locator(".events .bad")).to_be_in_viewport()
    await assert_usable(page)

    scored["seat"] = 9
    await pages.drop(page, as_archive(events), "seat.jsonl")
    await expect(page.get_by_text("seat.jsonl")).to_be_visible()
    await button(page, "Details").click()
    await expect(page.locator(".checks")).to_contain_text("seat cannot be 9")
    await pages.drop(page, b"Ada\nBo\n682\n", "cardgame.txt")
    await expect(page.locator(".error")).to_contain_text("cardgame.txt cannot be opened. Line 1")
    assert [url for url in requests if "/static/" not in url] == []


async def test_verify_works_on_a_page_that_is_not_a_secure_context(visit, library):
    page = await visit(library.classic.replace("127.0.0.1", INSECURE_HOST))
    await button(page, "Verify").click()
    await expect(page.locator(".verdict")).to_have_text("Verified in this browser")


async def test_every_kind_of_game_and_shuffle_passes(judge, library):
    links = [library.classic, library.ten, library.deal, library.deck, library.resigned]
    served = [library.get(f"{link.removeprefix(library.url)}/archive.jsonl") for link in links]
    seeded = [
        forging.Table(seed=2**32 - 1, shuffle=shuffle, bots=1).run(
            Join("Wren", "lowest"), Join("Ada"), Abort("enough")
        )
        for shuffle in ("gcc", "msvc", "fair")
    ]
    archives = [text.encode() for text in served] + [table.archive() for table in seeded]
    assert await judge(*archives) == ["passed"] * 8


async def test_an_archive_that_went_through_windows_or_jq_passes(judge):
    table = forging.Table().start(entropy='line\u2028 "1.5" {').turn().run(Resign(1))
    text = table.archive().decode()
    windows = text.replace("\n", "\r\n")
    respelled = as_archive(dict(reversed(event.items())) for event in table.events())
    saved = [
        windows.encode("utf-8-sig"),
        windows.encode("utf-16"),
        f"\ufeff{windows}".encode("utf-16-be"),
        text.replace("\n", "\r").rstrip().encode(),
        text.replace("\n", "\n \n").encode(),
        respelled,
    ]
    assert await judge(*saved) == ["passed"] * len(saved)


async def test_json_that_readers_could_differ_on_is_refused_with_its_cause(judge):
    good = eventful_game().archive()
    refused = {
        'line 1 repeats the key "seq"': good.replace(b"{", b'{"s\\u0065q":1,', 1),
        "numbers must be whole": good.replace(b'"seq":1,', b'"seq":1.0,', 1),
        "nested too deeply": b'{"a":' + b"[" * 999 + b"]" * 999 + b"}",
        "too long": b"[" * 70_000,
        "not a whole JSON object": good[:-20],
        "not UTF-8": good.replace(b"Ada", b"\xe9"),
        "empty": b"\n",
        "a newer Highcard": good.replace(b'"format":1', b'"format":3'),
        "Format at 2": good.replace(b'"name":"Bo"', b'"name":"Bo","__proto__":1', 1),
    }
    for cause, verdict in zip(refused, await judge(*refused.values()), strict=True):
        assert cause in verdict


async def test_any_changed_field_is_blamed_and_any_rearrangement_fails(judge):
    events = forging.Table().start().turn(2, 0).run(Resign(1)).events()
    changes = list(forging.with_one_field_changed(events))
    verdicts = await judge(*(as_archive(changed) for _, _, changed in changes))
    for (seq, field, _), verdict in zip(changes, verdicts, strict=True):
        assert verdict.endswith(f" {seq}") or (field, verdict) == ("seal", "Seal at None")
    verdicts = await judge(*(as_archive(moved) for _, moved in forging.rearranged(events)))
    assert not {"passed", "skipped"} & set(verdicts)


async def test_a_server_that_holds_the_key_is_caught_cheating(judge):
    honest = eventful_game().events()
    lies = [
        ("Shuffle", "deck_shuffled", "cards", first_of(honest, "deck_shuffled")["cards"][::-1]),
        ("Rules", "card_dealt", "card", "2C"),
        ("Rules", "card_played", "card", "AC"),
        ("Rules", "card_played", "by", "bot"),
        ("Rules", "turn_resolved", "winner", 0),
        ("Rules", "score_changed", "total", 99),
        ("Rules", "game_finished", "winners", [1]),
    ]
    for check, type_name, field, value in lies:
        events = deepcopy(honest)
        first_of(events, type_name)[field] = value
        assert await judge(resealed(events)) == [f"{check} at {first_of(events, type_name)['seq']}"]
    honest[0]["commitment"] = "0" * 64
    assert await judge(resealed(honest)) == [f"Commitment at {len(honest)}"]


async def test_a_players_evidence_catches_a_rewritten_game(judge):
    def game(ada, zoe):
        return forging.Table().start().turn(ada, zoe).run(Resign(1))

    played = game(0, 0)
    receipt = played.notes[-1].receipt
    kept = b"".join(map(note_line, played.notes))
    resigned = forging.Table().start().turn(0, 0).run(Resign(0))
    archives = [table.archive() for table in (played, game(1, 0), game(0, 1), resigned)]
    assert await judge(*archives, receipts=kept) == [
        "passed",
        "Your receipts at 12",
        f"Your receipts at {receipt.seq}",
        f"Your receipts at {receipt.seq + 1}",
    ]
