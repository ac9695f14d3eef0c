"""Reading archives and receipts files, however they were saved and whatever is in them."""

import json
import random
from itertools import repeat

import pytest

from highcard.audit import audit
from highcard.errors import BadInput
from highcard.game.commands import Abort, Join
from highcard.game.receipts import note_line, parse_notes
from highcard.rulesets.formats import GAMES, parse_archive, transcript
from highcard.rulesets.highcard.narrative import account
from highcard.streams.checks import examine
from highcard.streams.many_archives import TooLarge, split_archives
from highcard.text.wording import is_inert
from tests.support.forging import Table, as_archive, audited, eventful_game, resealed

TABLE = Table().start(entropy='a\u2028b\x85"\\/😀{[[[[[[[[[').finish()
ARCHIVE = TABLE.archive()
RECEIPTS = b"".join(map(note_line, TABLE.notes))


def respelled(text, **options):
    objects = [dict(reversed(json.loads(line).items())) for line in text.split("\n") if line]
    return "\n".join(json.dumps(each, **options) for each in objects).encode()


SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "PowerShell's >": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16BE with no mark": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \n\t\n  ")).encode(),
    "no final line end": lambda text: text.rstrip().encode(),
    "key order and escapes": respelled,
    "spacing": lambda text: respelled(text, ensure_ascii=False, separators=(" ,\t", " : ")),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(way):
    report = audited(SAVED[way](ARCHIVE.decode()))
    assert report.ok
    assert report.log.archive() == ARCHIVE
    assert parse_notes(SAVED[way](RECEIPTS.decode())) == TABLE.notes


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "it is empty"),
        (b" \r\n", "it is empty"),
        (ARCHIVE[:-20], r"line \d+ is cut short"),
        (ARCHIVE.decode().encode("utf-16")[:-1], "cut short"),
        (b"\x89PNG\r\n\x1a\n", "not UTF-8 or UTF-16"),
        (b"North\nSouth\n682\n", "line 1 is not a JSON object"),
        (b'{\n  "seq": 1\n}\n', "jq -c"),
        (RECEIPTS, "line 1 is not an event"),
        (b'{"seq":1,"seq":1}', "line 1 repeats the key 'seq'"),
        (b'{"seq":1,"s\\u0065q":1}', "repeats the key"),
        (b'{"seq":1,"plays":[{"a":1,"a":1}]}', "repeats the key 'a'"),
        (b'{"seq":1.0}', "only whole numbers"),
        (b'{"seq":NaN}', "only whole numbers"),
        (b'{"seq":9007199254740993}', r"above 2\^53"),
        (b'{"seq":' + b"9" * 9000 + b"}", r"above 2\^53"),
        (b'{"seq":1,"name":"\\ud800"}', "surrogate"),
        (b'{"seq":1,"name":"\xed\xa0\x80"}', "not UTF-8"),
        (b'{"seq":' + b"[" * 30_000 + b"]" * 30_000 + b"}", "nested deeper than the limit of 8"),
        (b'{"seq":' + b"[" * 1_000_000, "longer than the limit"),
        (b'{"seq":1}\n' * 30_000, "more events than the limit of 20,000"),
        (b'\r\n\r\n{"seq":1},', "line 3 goes on after its object ends"),
        (b'{"seq" 1}', r"line 1 is not JSON: .* \(column 8\)"),
        (ARCHIVE.replace(b'"format":1', b'"format":3'), "format 3.*upgrade Highcard"),
        (ARCHIVE.replace(b'"rules":1', b'"rules":2,"new":1'), "rules 2.*upgrade Highcard"),
        (ARCHIVE + eventful_game("b" * 16).archive(), "starts a second game"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_archive_is_refused_with_the_cause(data, message):
    with pytest.raises(BadInput, match=message):
        parse_archive(data)


def test_an_archive_is_not_taken_for_receipts():
    with pytest.raises(BadInput, match="line 1 is not part of a receipts file"):
        parse_notes(ARCHIVE)


def mangled(data, rng):
    pieces = [b'"', b"{", b"}", b"[", b"]", b",", b"\\", b"\n", b"\0", b"\xff", b"-", b"9", b"null"]
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        start, source = rng.randrange(len(data)), rng.randrange(len(data))
        new = rng.choice([b"", rng.choice(pieces), rng.randbytes(1), data[source : source + 30]])
        data[start : start + rng.choice([0, 1, 1, 20])] = new
    return bytes(data)


def test_mangled_bytes_are_refused_or_fail_or_are_the_same_game():
    rng, table = random.Random(5), eventful_game()
    archive, kept = table.archive(), b"".join(map(note_line, table.notes))
    outcomes = set()
    for _ in range(1500):
        try:
            report = audited(mangled(archive, rng))
            assert not report.ok or report.log.archive() == archive
            outcomes.add(report.ok)
            audited(archive, notes=parse_notes(mangled(kept, rng)))
        except BadInput as error:
            assert is_inert(str(error))
            outcomes.add("refused")
    assert outcomes == {True, False, "refused"}


def test_sealed_nonsense_is_reported_and_told_in_inert_text():
    rng, table = random.Random(6), eventful_game()
    originals = table.events()
    values = [-1, 0, 1, 3, 11, 2**53, -(2**53), None, True, [], [9], [{}], {}, ["AC"], ""]
    values += ["\x1b[2J\nok", "\x9b\u202e", "deal", "deck", "clock", "bot", "gcc"]
    values += [event["type"] for event in originals[::3]]
    failed = 0
    for _ in range(800):
        events = [dict(event) for event in originals]
        for _ in range(rng.randint(1, 2)):
            event = rng.choice([events[0], rng.choice(events), rng.choice(events)])
            if rng.random() < 0.2:
                seq, other = event["seq"], dict(rng.choice(originals))
                event.clear()
                event |= other | {"seq": seq}
            else:
                event[rng.choice(list(event))] = rng.choice(values)
        try:
            raw = parse_archive(rng.choice([resealed, resealed, as_archive])(events))
        except BadInput:
            continue
        report = audit(raw, notes=table.notes)
        failed += not report.ok
        assert all(is_inert(str(check)) for check in report.checks)
        assert all(
            is_inert(told.sentence)
            for told in account(examine(GAMES, raw, (), must_end=True).events)
        )
    assert failed > 600


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (RECEIPTS, "a receipts file. Give it with --receipts"),
        (RECEIPTS.decode().encode("utf-16"), "a receipts file"),
        (transcript(TABLE.log().events()).encode(), "a transcript.*highcard export"),
        (json.dumps(TABLE.events(), indent=2).encode(), "a JSON array.*jq -c"),
        (json.dumps(audited(ARCHIVE).as_json()).encode(), "a report on a game"),
        (b"SQLite format 3\0\x10\0\x01\xff", "a database. Give it with --db"),
        (b"c2sp.org/tlog-proof@v1\nindex 0\n", "a proof. Give it with --proof"),
        (b"<!DOCTYPE html>\n<title>Ada</title>", "a web page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_kind_of_file_is_named_with_what_to_use(data, advice):
    with pytest.raises(BadInput, match=advice):
        parse_archive(data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_receipts_that_are_torn_at_any_byte_lose_only_the_torn_note(encoding):
    *whole, last = Table().start().turn().notes
    start = len(b"".join(map(note_line, whole)).decode().encode(encoding))
    data = b"".join(map(note_line, [*whole, last])).decode().encode(encoding)
    for size in range(start, len(data) - 2):
        assert parse_notes(data[:size]) == whole, size


def test_receipts_that_were_written_on_after_a_tear_lose_only_the_torn_note():
    first, torn, *rest = Table().start('{"type":"play","game":').turn().notes
    after = b"".join(map(note_line, rest))
    for size in range(len(note_line(torn)) - 1):
        for gap in (b"", b"\0" * 9, b"\n"):
            data = note_line(first) + note_line(torn)[:size] + gap + after
            assert parse_notes(data) == [first, *rest], data
    assert parse_notes(note_line(first) + note_line(torn).rstrip() + after) == [first, torn, *rest]


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("chunk", [50, 10**6])
def test_a_file_of_many_archives_is_cut_into_them_however_it_was_saved(way, chunk):
    named_like_an_event = Table("c" * 16).run(Join("game_created"), Abort('"seal"')).archive()
    archives = [ARCHIVE, named_like_an_event, eventful_game("b" * 16).archive(), ARCHIVE]
    data = SAVED[way](b"".join(archives).decode())
    chunks = (data[start : start + chunk] for start in range(0, len(data), chunk))
    pieces = list(split_archives(chunks, 2 * len(ARCHIVE)))
    assert [audited(piece.data).log.archive() for piece in pieces] == archives


def test_each_archive_of_many_has_the_limit_to_itself_and_its_own_line_numbers():
    unsealed = b"".join(eventful_game("b" * 16).archive().splitlines(keepends=True)[:5])
    pieces = list(split_archives([ARCHIVE + unsealed + ARCHIVE], len(ARCHIVE)))
    lines = ARCHIVE.count(b"\n")
    assert pieces == [(ARCHIVE, 1), (unsealed, lines + 1), (ARCHIVE, lines + 6)]
    for data in (ARCHIVE, ARCHIVE * 2, unsealed + ARCHIVE):
        with pytest.raises(TooLarge):
            list(split_archives([data], len(ARCHIVE) - 1))
    with pytest.raises(TooLarge):
        list(split_archives(repeat(b"x" * 1000), len(ARCHIVE)))
