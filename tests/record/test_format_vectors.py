"""The vectors in docs/format.md, and canonical JSON against another implementation."""

import json
import re
from itertools import islice

import msgspec
import rfc8785

from highcard.cards.deck import Deck
from highcard.cards.shuffles import fair_words, glibc_rand, mix, msvc_rand
from highcard.game.commands import Resign
from highcard.game.receipts import parse_notes
from highcard.game.seat_proofs import sign_claim, sign_move
from highcard.rulesets.highcard.events import DealOut
from highcard.streams.chain import canonical
from highcard.streams.signing import Receipt
from highcard.system.ruleset_files import load_ruleset
from tests.support import ROOT
from tests.support.damaged import NAME_KEY, PROOF
from tests.support.forging import GAME, SECRET, SIGNER, Table, aborted_game, audited, eventful_game
from tests.support.rulesets import CUT, Played

PAGE = (ROOT / "docs" / "format.md").read_text(encoding="utf-8")
VECTORS = PAGE[PAGE.index("## Test vectors") : PAGE.index("## Format 2")]
ARCHIVE, SINGLES, RECEIPTS = (
    block.encode() for block in re.findall(r"```jsonl?\n(.*?)```", VECTORS, re.DOTALL)
)


def test_the_engine_writes_the_documented_archive():
    table = Table(clock_ms=30_000, pace_ms=1000).start().turn(0, 2).run(Resign(1))
    assert table.archive() == ARCHIVE


def test_the_engine_writes_the_documented_archive_of_format_2():
    documented = re.findall(r"```jsonl\n(.*?)```", PAGE, re.DOTALL)[-1].encode()
    game = Played(load_ruleset(str(CUT)), entropy={0: PROOF})
    ours, theirs = (game.choices(seat).split()[:1] for seat in (0, 1))
    game.move(ours, 0, sign_move(NAME_KEY, game.created, game.prompt_of(0), ours))
    game.move(theirs, 1)
    assert game.archive() == documented
    for line in documented.splitlines():
        event = {
            key: value for key, value in json.loads(line).items() if key not in ("hash", "seal")
        }
        assert line.startswith(rfc8785.dumps(event)[:-1])


def test_the_documented_archive_passes_with_the_documented_receipts():
    report = audited(ARCHIVE, keys=[SIGNER.public_key], notes=parse_notes(RECEIPTS))
    assert {check.status for check in report.checks} == {"passed"}
    assert report.unproven == []


def test_the_documented_canonical_form_and_receipt_are_ours():
    entries = audited(ARCHIVE).log.entries
    body, receipt = SINGLES.splitlines()
    assert body == entries[2].body
    ours = SIGNER.receipt(GAME, 11, entries[10].hash, SECRET)
    assert msgspec.json.decode(receipt, type=Receipt) == ours


def test_the_documented_mixes_are_ours():
    rows = re.findall(r"^\| `(\".*\")` \| `(\w{64})` \| ([\d ]+) \|$", VECTORS, re.MULTILINE)
    assert len(rows) == 4
    for strings, key, words in rows:
        ours = mix(*json.loads(f"[{strings}]"))
        assert ours.hex() == key
        assert list(islice(fair_words(ours), 3)) == list(map(int, words.split()))


def test_the_documented_seeded_shuffles_are_ours():
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \|([\d ]+)\| `(.*)` \|$", VECTORS, re.MULTILINE)
    assert len(rows) == 6
    for method, seed, values, top in rows:
        deck = Deck(suits=Deck.GAME_SUITS)
        deck.shuffle(int(seed), method)
        assert [card.code for card in deck][:8] == top.split()
        if rand := {"gcc": glibc_rand, "msvc": msvc_rand}.get(method):
            assert list(islice(rand(int(seed)), 3)) == list(map(int, values.split()))


def test_every_kind_of_event_is_canonical_as_rfc_8785_has_it():
    deck = Table(kind="deck", seats=1, repeat_packs=1, seed=4294967295).run(DealOut())
    for table in (eventful_game(), aborted_game(), deck):
        for entry in table.recorder.entries:
            assert entry.body == rfc8785.dumps(json.loads(entry.body))


def test_every_character_is_written_as_rfc_8785_has_it():
    text = "".join(chr(code) for code in range(0x110000) if not 0xD800 <= code <= 0xDFFF)
    assert canonical({"entropy": text}) == rfc8785.dumps({"entropy": text})


def test_the_documented_seat_proof_and_claim_are_the_ones_that_are_made():
    assert f"\n{PROOF}\n{sign_claim(NAME_KEY, 'Ada')}\n" in VECTORS
