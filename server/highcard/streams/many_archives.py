"""Cutting a stream of archives, one after another, into its games and tournaments."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Final, NamedTuple

from msgspec import Struct, json

from highcard.errors import BadInput
from highcard.streams.chain import canonical
from highcard.text.decoding import as_utf_8

# For a tournament's own lines: sixteen times those of the largest round robin.
MAX_TOURNAMENT_BYTES: Final = 256 * 2**20

# A string cannot hold this, since its quotes would be escaped.
_CREATED: Final = re.compile(rb'"type"[ \t]*:[ \t]*"(game|tournament)_created"')
_ID: Final = re.compile(rb'"(?:game|tournament)"[ \t]*:[ \t]*"([^"]*)"')


class _Withdrawal(Struct, tag_field="type", tag="game_withdrawn", forbid_unknown_fields=True):
    game: str
    reason: str


def withdrawal_line(game_id: str, reason: str) -> bytes:
    """Return the line that stands, in a tournament's archive, for a game that it lacks."""
    return canonical(_Withdrawal(game_id, reason))


class Piece(NamedTuple):
    """The text of one record, in UTF-8. Nothing in it has been checked."""

    data: bytes
    first_line: int

    @property
    def is_tournament(self) -> bool:
        return _is_tournament(self.data)

    @property
    def record_id(self) -> str:
        named = _ID.search(self.data)
        return named[1].decode(errors="replace") if named else ""

    def without_withdrawals(self) -> tuple["Piece", dict[str, str]]:
        """Take out the lines that stand for withdrawn games, and return the reason for each."""
        if b'"game_withdrawn"' not in self.data:
            return self, {}
        lines, found = self.data.splitlines(), {}
        for number, line in enumerate(lines):
            with suppress(ValueError):
                if b'"game_withdrawn"' in line:
                    withdrawal = json.decode(line, type=_Withdrawal)
                    lines[number], found[withdrawal.game] = b"", withdrawal.reason
        return self._replace(data=b"\n".join(lines)), found


class TooLarge(BadInput):
    def __init__(self, piece: Piece, max_bytes: int) -> None:
        super().__init__(f"the record at line {piece.first_line} has over {max_bytes:,} bytes")
        self.piece = piece
        self.max_bytes = max_bytes


def split_archives(chunks: Iterable[bytes], max_bytes: int) -> Iterator[Piece]:
    """Yield at least one piece, holding no more than one and a chunk. A game may have `max_bytes`.

    Raise TooLarge, or UnicodeDecodeError if the stream is marked as UTF-16 and is not.
    """
    held, searched, first_line = bytearray(), 0, 1
    for chunk in chain(as_utf_8(chunks), [b"\n"]):
        held += chunk
        # Only whole lines are searched, since the id may follow the type.
        whole = max(held.rfind(b"\n", searched), held.rfind(b"\r", searched), searched)
        while created := _CREATED.search(held, searched, whole):
            start = _line_start(held, created.start())
            searched = created.end()
            if _starts_another(held, start):
                piece = Piece(bytes(held[:start]), first_line)
                _check_size(held, start, first_line, max_bytes)
                yield piece
                first_line += piece.data.count(b"\n") or piece.data.count(b"\r")
                del held[:start]
                searched, whole = searched - start, whole - start
        searched = whole
        _check_size(held, max(whole, len(held) - whole - 1), first_line, max_bytes)
    yield Piece(bytes(held[:-1]), first_line)


def _check_size(held: bytearray, size: int, first_line: int, max_bytes: int) -> None:
    if size > max_bytes and _is_tournament(held):
        max_bytes = max(max_bytes, MAX_TOURNAMENT_BYTES)
    if size > max_bytes:
        raise TooLarge(Piece(bytes(held), first_line), max_bytes)


def _is_tournament(text: bytes | bytearray) -> bool:
    created = _CREATED.search(text)
    return created is not None and created[1] == b"tournament"


def _line_start(text: bytearray, position: int) -> int:
    newline = text.rfind(b"\n", 0, position)
    return max(newline, text.rfind(b"\r", newline + 1, position)) + 1


def _starts_another(held: bytearray, start: int) -> bool:
    """A first event that is only doubled or out of place stays, for the audit to name."""
    if held.rfind(b'"seal"', 0, start) >= 0:
        return True
    before, here = _ID.search(held, 0, start), _ID.search(held, start)
    return bool(before and here and before[1] != here[1] and _CREATED.search(held, 0, start))
