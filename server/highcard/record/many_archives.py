"""Cutting a stream of archives, one after another, into its games and tournaments."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Final, NamedTuple

from highcard.errors import BadInput

# A string cannot hold this, since its quotes would be escaped.
_CREATED: Final = re.compile(rb'"type"[ \t]*:[ \t]*"(game|tournament)_created"')
_ID: Final = re.compile(rb'"(?:game|tournament)"[ \t]*:[ \t]*"([^"]*)"')


class Piece(NamedTuple):
    """The text of one record, in UTF-8. Nothing in it has been checked."""

    data: bytes
    first_line: int

    @property
    def is_tournament(self) -> bool:
        created = _CREATED.search(self.data)
        return created is not None and created[1] == b"tournament"


class TooLarge(BadInput):
    def __init__(self, piece: Piece) -> None:
        super().__init__(f"the record at line {piece.first_line} is too large")
        self.piece = piece


def split_archives(chunks: Iterable[bytes], max_bytes: int) -> Iterator[Piece]:
    """Yield at least one piece, holding no more than one and a chunk. Each may have `max_bytes`."""
    held, searched, first_line = bytearray(), 0, 1
    for chunk in chain(_as_utf_8(iter(chunks)), [b"\n"]):
        held += chunk
        # Only whole lines are searched, since the id may follow the type.
        whole = max(held.rfind(b"\n", searched), held.rfind(b"\r", searched), searched)
        while created := _CREATED.search(held, searched, whole):
            start = _line_start(held, created.start())
            searched = created.end()
            if _starts_another(held, start):
                piece = Piece(bytes(held[:start]), first_line)
                yield _within(piece, max_bytes)
                first_line += piece.data.count(b"\n") or piece.data.count(b"\r")
                del held[:start]
                searched, whole = searched - start, whole - start
        searched = whole
        if whole > max_bytes or len(held) - whole > max_bytes + 1:
            raise TooLarge(Piece(bytes(held), first_line))
    yield _within(Piece(bytes(held[:-1]), first_line), max_bytes)


def _within(piece: Piece, max_bytes: int) -> Piece:
    if len(piece.data) > max_bytes:
        raise TooLarge(piece)
    return piece


def _line_start(text: bytearray, position: int) -> int:
    newline = text.rfind(b"\n", 0, position)
    return max(newline, text.rfind(b"\r", newline + 1, position)) + 1


def _starts_another(held: bytearray, start: int) -> bool:
    """A first event that is only doubled or out of place stays, for the audit to name."""
    if held.rfind(b'"seal"', 0, start) >= 0:
        return True
    before, here = _ID.search(held, 0, start), _ID.search(held, start)
    return bool(before and here and before[1] != here[1] and _CREATED.search(held, 0, start))


def _as_utf_8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(chunks, b"")
    encoding = json.detect_encoding(first)
    if encoding.startswith("utf-8"):
        yield from chain([first], chunks)
        return
    try:
        yield from map(str.encode, codecs.iterdecode(chain([first], chunks), encoding))
    except UnicodeDecodeError:
        raise BadInput("it is not UTF-8 or UTF-16 text, or is cut short") from None
