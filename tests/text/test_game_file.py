from random import Random

import pytest

from highcard.errors import BadInput
from highcard.game.names import checked_name
from highcard.rulesets.highcard.game_file import GameFile, parse_game_file
from highcard.text.wording import is_inert
from tests.support import DATA

CONFIGS = DATA / "configs"
REFUSED = {
    "empty": " is empty",
    "escape-in-name": ", line 1: the name .* holds a control character",
    "no-seed": ", line 2: the seed is missing",
    "one-name": ", line 2: a name is missing",
    "seed-fraction": ", line 3: the seed must be a whole number .* not '6.82'",
    "seed-negative": ", line 3: the seed must be a whole number from 1 ",
    "seed-too-large": ", line 3: the seed must be .* to 4294967295,",
    "seed-word": ", line 3: the seed must be a whole number .* not 'seven'",
    "seed-zero": ", line 3: the seed must be a whole number from 1 ",
    "two-seeds": ", line 4: '683' follows the seed",
    "two-word-name": ", line 1: a name is one word, not 'North East'",
}


def parse(text, encoding="utf-8"):
    return parse_game_file(text.encode(encoding), "game.txt")


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("same/*")), ids=lambda path: path.stem)
def test_however_it_was_saved_the_file_reads_the_same(path):
    assert parse_game_file(path.read_bytes(), path.name) == GameFile(("North", "South"), 682)


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("refused/*")), ids=lambda path: path.stem)
def test_a_refusal_names_the_file_the_line_and_the_cause(path):
    with pytest.raises(BadInput, match=f"^{path.name}{REFUSED[path.stem]}"):
        parse_game_file(path.read_bytes(), path.name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_names_in_any_script_survive_any_unicode_encoding_as_nfc(encoding):
    assert parse("Zoe\u0308\n李\n1\n", encoding) == GameFile(("Zoë", "李"), 1)


def test_other_bytes_are_read_as_windows_1252_with_a_warning():
    names, _, warning = parse("Zoë\nŠimon\n1\n", "cp1252")
    assert names == ("Zoë", "Šimon")
    assert warning == "game.txt is not UTF-8, so it was read as Windows-1252"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xef\xbb\xbfZo\xeb B 1", "marked as UTF-8"),
        ("A B 682".encode("utf-16")[:-1], "marked as UTF-16"),
        (b"A\x81 B 1", "is not text"),
    ],
)
def test_a_damaged_encoding_is_refused_and_not_guessed_at(data, cause):
    with pytest.raises(BadInput, match=cause):
        parse_game_file(data, "game.txt")


def test_a_comment_starts_only_at_the_start_of_a_word():
    assert parse("C# # one\nA//B //two\n7 #8").names == ("C#", "A//B")


def test_the_players_may_share_a_name_and_a_name_may_be_a_number():
    assert parse("7\n7\n8") == GameFile(("7", "7"), 8)


@pytest.mark.parametrize("seed", ["6_82", "٦٨٢", "1e3", "0x10", "682#x", "++1", "9" * 5000])
def test_a_seed_is_ascii_digits_and_nothing_else(seed):
    with pytest.raises(BadInput, match="line 3: the seed must be") as caught:
        parse(f"A\nB\n{seed}")
    assert len(str(caught.value)) < 200


def test_lines_are_counted_as_an_editor_counts_them():
    with pytest.raises(BadInput, match="line 5: the name 'B\\*'"):
        parse("# players\r\n\r\nA\r\rB*\n1")


def test_mutated_files_are_read_soundly_or_refused_in_one_printable_line():
    chance = Random(2)
    samples = [path.read_bytes() for path in sorted(CONFIGS.glob("*/*"))]
    pieces = [bytes([byte]) for byte in range(256)]
    pieces += [text.encode() for text in ("", "\ufeff", "\u202e", "\u2028", " #", "0" * 99)] * 30
    accepted = 0
    for _ in range(10_000):
        data = bytearray(chance.choice(samples))
        for _ in range(chance.randint(1, 3)):
            at = chance.randint(0, len(data))
            data[at : at + chance.randint(0, 2)] = chance.choice(pieces)
        try:
            names, seed, _ = parse_game_file(bytes(data), "game.txt")
        except BadInput as error:
            assert str(error).startswith("game.txt")
            assert is_inert(str(error))
        else:
            accepted += 1
            assert tuple(map(checked_name, names)) == names
            assert 1 <= seed < 2**32
    assert 500 < accepted < 9_500
