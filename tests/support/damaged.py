"""One set of archives, most of them damaged, on which every verifier must agree."""

import json
from copy import deepcopy
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from highcard.game import receipts
from highcard.game.commands import Abort, Join, Resign
from highcard.game.seat_proofs import seat_proof
from highcard.rulesets.formats import transcript
from highcard.rulesets.highcard.events import DealOut
from tests.support.forging import (
    GAME,
    STRANGER,
    Table,
    as_archive,
    eventful_game,
    rearranged,
    resealed,
    with_one_field_changed,
)
from tests.support.rulesets import signed_game

NAME_KEY = Ed25519PrivateKey.from_private_bytes(bytes([9] * 32))
PROOF = seat_proof(NAME_KEY, GAME, Table().game.created.commitment, "Ada")
# Each is in NFC and visible under one version of Unicode, and not under another.
UNSTABLE_NAMES = ["\u0ece", "\u0628\u0897\u0650", "\U0001171e", "\ua7cbab", "e\u0301", "\u0301"]


class Case(NamedTuple):
    what: str
    archive: bytes
    receipts: bytes | None = None


def short_game(ada=2, zoe=0, entropy="tea", game_id=GAME):
    return Table(game_id).start(entropy).turn(ada, zoe).run(Resign(1))


def cases():
    return [
        *_edited(),
        *_unreadable(),
        *_names(),
        *_limits_of_proof(),
        *_with_receipts(),
        *_of_piles(),
    ]


def _edited():
    """Each edit as an outsider would leave it, and as the holder of the key would seal it."""
    events = short_game().events()
    edits = [(f"{name} of {seq}", changed) for seq, name, changed in with_one_field_changed(events)]
    for what, changed in [*(edit for edit in edits if "cards" not in edit[0]), *rearranged(events)]:
        yield Case(what, as_archive(changed))
        yield Case(f"{what}, sealed again", resealed(changed))
    stacked = deepcopy(events)
    stacked[4]["cards"][-2:] = stacked[4]["cards"][:-3:-1]
    yield Case("a stacked deck", resealed(stacked))
    yield Case("an event after the seal", as_archive([*events, events[-2]]))
    yield Case("another's seal", resealed(events, STRANGER))


def _unreadable():
    table = short_game()
    good, nested = table.archive(), b'"seq":2,"a":%b%b'
    edits = {
        "a repeated key": b'"seq":2,"s\\u0065q":2',
        "a fraction": b'"seq":2.0',
        "minus zero": b'"seq":2,"seq2":-0',
        "the largest number": b'"seq":9007199254740992',
        "too large a number": b'"seq":9007199254740993',
        "half a surrogate pair": b'"seq":2,"a":"\\ud800"',
        "not UTF-8": b'"seq":2,"a":"\xe9"',
        "the deepest nesting": nested % (b"[" * 7, b"]" * 7),
        "too deep a nesting": nested % (b"[" * 8, b"]" * 8),
        "a long line": b'"seq":2,"a":"%b"' % ("\U0001f0a1" * 65_000).encode(),
        "too long a line": b'"seq":2,"a":"%b"' % (b"a" * 65_536),
    }
    for what, edit in edits.items():
        yield Case(what, good.replace(b'"seq":2,', edit + b",", 1))
    yield Case("a later format", good.replace(b'"format":1', b'"format":3'))
    yield Case("the most events", b'{"seq":1}\n' * 20_000)
    yield Case("too many events", b'{"seq":1}\n' * 20_001)
    yield Case("not an event", good + b'{"a":1}')
    yield Case("torn", good[:-20])
    yield Case("empty", b"\n")
    yield Case("an array", json.dumps(table.events()).encode())
    yield Case("a transcript", transcript(table.log().events()).encode())
    yield Case("receipts", _file_of(table.notes))
    yield Case("UTF-16", good.decode().replace("\n", "\r\n").encode("utf-16"))


def _names():
    events = Table().run(Join("Ada"), Abort("nobody came")).events()
    refused = ["a b", "a\xa0b", "a\u180eb", "a\u2029", "a\x85", "a\u2066", "a*", "", "x" * 33]
    for name in [*UNSTABLE_NAMES, "\U0001f0a1" * 32, *refused]:
        events[1]["name"] = name
        yield Case(f"the name {name!a}", resealed(events))


def _limits_of_proof():
    neutral = "01" + "00" * 31
    yield Case("eventful", eventful_game().archive())
    yield Case("a deal", Table(kind="deal", seats=3).run(DealOut()).archive())
    yield Case("seeded", Table(seed=7, bots=1).run(Join("Ada"), Abort("enough")).archive())
    yield Case("no entropy", Table().run(Join("Ada"), Join("Bo"), Resign(0)).archive())
    yield Case("a seat proof", short_game(entropy=PROOF).archive())
    yield Case("a copied proof", short_game(entropy=PROOF, game_id="b" * 16).archive())
    yield Case("another key", short_game(entropy=f"seat1:{'1' * 64}{PROOF[70:]}").archive())
    yield Case("a weak key", short_game(entropy=f"seat1:{neutral}:{neutral}{'0' * 64}").archive())


def _with_receipts():
    played = short_game()
    kept = _file_of(played.notes)
    early = [*Table().start().notes, receipts.Unfinished(GAME, 0, 11)]
    given = played.notes[-1]
    false = replace(given, receipt=replace(given.receipt, signature="0" * 128))
    archives = {
        "as played": played.archive(),
        "another play": short_game(ada=0).archive(),
        "another's play": short_game(zoe=1).archive(),
        "other entropy": short_game(entropy="jam").archive(),
        "an invented resignation": Table().start().turn(2, 0).run(Resign(0)).archive(),
        "an invented turn": Table().start().turn(2, 0).turn().run(Resign(1)).archive(),
        "a dropped turn": Table().start().run(Resign(1)).archive(),
        "another key": resealed(played.events(), STRANGER),
    }
    for what, archive in archives.items():
        yield Case(f"receipts and {what}", archive, kept)
    yield Case("receipts saved early", played.archive(), _file_of(early))
    yield Case("torn receipts", played.archive(), kept[:-30] + kept[:50] + kept[:-30])
    yield Case("receipts in UTF-16", played.archive(), kept.decode().encode("utf-16")[:-3])
    yield Case("a false receipt", played.archive(), _file_of([*played.notes, false]))


def _of_piles():
    archive = signed_game().archive()
    events = [json.loads(line) for line in archive.splitlines()]
    edits = [(f"{name} of {seq}", changed) for seq, name, changed in with_one_field_changed(events)]
    yield Case("format 2", archive)
    for what, changed in [*edits, *rearranged(events)]:
        if not what.startswith(("hash", "seal", "at ", "seq")):
            yield Case(f"format 2, {what}", resealed(changed))


def _file_of(notes):
    return b"".join(map(receipts.note_line, notes))
