"""JSON Lines, however they were saved, with nothing in them that two readers could differ on."""

import json
import re
from collections.abc import Iterator
from typing import Any, Final, NoReturn

from highcard.errors import BadInput
from highcard.text.decoding import decode_text

MAX_DEPTH: Final = 8
MAX_INTEGER: Final = 2**53
MAX_LINE_LENGTH: Final = 65_536

# Joining files leaves a byte-order mark at the start of a line.
_LINE: Final = re.compile(r"[^\s\ufeff].*")
# The closing quote is optional so that a string which never ends is scanned only once.
_STRING_OR_BRACKET: Final = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]')
_OPEN_STRING: Final = re.compile(r'"(?:[^"\\]|\\.)*+\\?')


class CutShort(BadInput):
    """A line stops before its object ends."""


def read_objects(data: bytes) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each line's number and object. Raise BadInput at the first that is neither."""
    for number, line in read_lines(data):
        yield number, parse_line(number, line)


def read_lines(data: bytes, first: int = 1) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank, numbered from `first`."""
    try:
        text = decode_text(data)
    except UnicodeDecodeError as error:
        raise BadInput(
            f"it is not UTF-8 or UTF-16 text, or is cut short (at byte {error.start})"
        ) from None
    return numbered_lines(text, first)


def numbered_lines(text: str, first: int = 1) -> Iterator[tuple[int, str]]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    number, counted_to = first, 0
    for line in _LINE.finditer(text):
        number += text.count("\n", counted_to, line.start())
        counted_to = line.end()
        yield number, line[0].rstrip()


def parse_line(number: int, line: str) -> dict[str, Any]:
    try:
        return _parse(line)
    except CutShort as error:
        raise CutShort(f"line {number} {error}") from None
    except ValueError as error:
        raise BadInput(f"line {number} {error}") from None


def _parse(line: str) -> dict[str, Any]:
    if len(line) > MAX_LINE_LENGTH:
        raise ValueError(f"is longer than the limit of {MAX_LINE_LENGTH} characters")
    if line == "{":
        raise CutShort("is cut short after `{`; an object goes on one line, as `jq -c .` puts it")
    if not line.startswith("{"):
        raise ValueError("is not a JSON object")
    _check_depth(line)
    try:
        found: dict[str, Any] = _decode(line)
    except json.JSONDecodeError as error:
        column = f"(column {error.colno})"
        if _closes_before(line, error.pos):
            raise ValueError(f"goes on after its object ends {column}") from None
        if error.pos >= len(line) or line[-1] != "}" or _OPEN_STRING.fullmatch(line, error.pos):
            raise CutShort("is cut short") from None
        raise ValueError(f"is not JSON: {error.msg.lower()} {column}") from None
    if "\\u" in line:
        try:
            json.dumps(found, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise ValueError("escapes half of a surrogate pair, which is not text") from None
    return found


def _closes_before(line: str, position: int) -> bool:
    brackets = _STRING_OR_BRACKET.findall(line, 0, position)
    return sum((token in ("{", "[")) - (token in ("}", "]")) for token in brackets) == 0


def _check_depth(line: str) -> None:
    if line.count("{") + line.count("[") <= MAX_DEPTH:
        return
    depth = 0
    for token in _STRING_OR_BRACKET.findall(line):
        depth += (token in ("{", "[")) - (token in ("}", "]"))
        if depth > MAX_DEPTH:
            raise ValueError(f"is nested deeper than the limit of {MAX_DEPTH} levels")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"repeats the key {key[:40]!r}")
        fields[key] = value
    return fields


def _whole(digits: str) -> int:
    if len(digits) > len(str(-MAX_INTEGER)) or abs(int(digits)) > MAX_INTEGER:
        raise ValueError("holds a number above 2^53")
    return int(digits)


def _not_whole(number: str) -> NoReturn:
    raise ValueError(f"holds {number[:40]}, and only whole numbers are allowed")


_decode: Final = json.JSONDecoder(
    object_pairs_hook=_without_repeats,
    parse_int=_whole,
    parse_float=_not_whole,
    parse_constant=_not_whole,
).decode
