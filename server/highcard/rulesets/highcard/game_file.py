"""cardgame.txt: two names and a seed."""

import codecs
import re
from itertools import takewhile
from typing import Final, NamedTuple

from highcard.cards.shuffles import MAX_SEED
from highcard.errors import BadInput, Refusal
from highcard.game.names import checked_name
from highcard.text.decoding import decode_text

MAX_GAME_FILE_BYTES: Final = 64 * 1024

_BYTE_ORDER_MARKS: Final = (
    codecs.BOM_UTF8,
    codecs.BOM_UTF16_LE,
    codecs.BOM_UTF16_BE,
    codecs.BOM_UTF32_BE,
)
_NUMBER: Final = re.compile(r"\+?0*([0-9]{1,18})")
_EXPECTED: Final = "it should hold two names and then a seed"
_QUOTED_LENGTH: Final = 40


class GameFile(NamedTuple):
    names: tuple[str, str]
    seed: int
    # For the user, if the encoding had to be guessed.
    warning: str | None = None


class _Word(NamedTuple):
    line: int
    text: str


def parse_game_file(data: bytes, source: str) -> GameFile:
    """Read a file's bytes, or raise BadInput. `source` names the file in messages."""
    text, warning = _decoded(data, source)
    words = [
        _Word(number, word)
        for number, line in enumerate(text.splitlines(), start=1)
        for word in takewhile(lambda word: not word.startswith(("#", "//")), line.split())
    ]
    if len(words) != 3:
        raise BadInput(f"{source}{_miscounted(words)}")
    first, second, seed = words
    names = _name(first, source), _name(second, source)
    try:
        return GameFile(names, parse_seed(seed.text), warning)
    except BadInput as error:
        raise BadInput(f"{source}, line {seed.line}: {error}") from None


def parse_seed(text: str) -> int:
    return parse_number(text, "the seed", MAX_SEED)


def parse_number(text: str, what: str, most: int) -> int:
    """Read ASCII digits only: `int` would also take 6_82, and digits of other scripts."""
    number = _NUMBER.fullmatch(text)
    if not (number and 1 <= int(number[1]) <= most):
        raise BadInput(f"{what} must be a whole number from 1 to {most}, not {_quoted(text)}")
    return int(number[1])


def _decoded(data: bytes, source: str) -> tuple[str, str | None]:
    try:
        return decode_text(data), None
    except UnicodeDecodeError as error:
        if data.startswith(_BYTE_ORDER_MARKS):
            raise BadInput(
                f"{source} is marked as {error.encoding.upper()} but is not valid: {error.reason}"
            ) from None
    try:
        return data.decode("cp1252"), f"{source} is not UTF-8, so it was read as Windows-1252"
    except UnicodeDecodeError:
        raise BadInput(f"{source} is not text in UTF-8, UTF-16 or Windows-1252") from None


def _name(word: _Word, source: str) -> str:
    try:
        return checked_name(word.text)
    except Refusal as refusal:
        raise BadInput(f"{source}, line {word.line}: {refusal}") from None


def _miscounted(words: list[_Word]) -> str:
    """Say what is most likely wrong with a file that does not hold three words."""
    if not words:
        return f" is empty: {_EXPECTED}"
    last = words[-1]
    if len(words) < 3:
        if _NUMBER.fullmatch(last.text):
            return f", line {last.line}: a name is missing before {_quoted(last.text)}: {_EXPECTED}"
        missing = "the seed is" if len(words) == 2 else "a name and the seed are"
        return f", line {last.line}: {missing} missing after {_quoted(last.text)}: {_EXPECTED}"
    seed, extra = words[2:4]
    if _NUMBER.fullmatch(seed.text):
        return f", line {extra.line}: {_quoted(extra.text)} follows the seed, which comes last"
    for line in (words[0].line, words[1].line):
        name = [word.text for word in words if word.line == line]
        if len(name) > 1 and line != last.line:
            return f", line {line}: a name is one word, not {_quoted(' '.join(name))}"
    return f", line {seed.line}: {_quoted(seed.text)} stands where the seed should: {_EXPECTED}"


def _quoted(text: str) -> str:
    return repr(text if len(text) <= _QUOTED_LENGTH else f"{text[:_QUOTED_LENGTH]}…")
