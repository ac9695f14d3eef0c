"""Reading an archive back. What can be parsed is passed on as it is, for an audit to judge."""

import re
from typing import Any, Final

import msgspec

from highcard.errors import BadInput
from highcard.streams.chain import Row, canonical
from highcard.streams.file_kinds import ARCHIVE, TOURNAMENT, what_it_is
from highcard.streams.json_lines import MAX_LINE_LENGTH, parse_line, read_lines
from highcard.streams.log import RawLog
from highcard.streams.signing import Seal
from highcard.streams.stream import Decoder, FirstEvent, Kind

MAX_ARCHIVE_BYTES: Final = 16 * 2**20
_STARTS: Final = re.compile("(game|tournament)_created")
_HASH: Final = re.compile("[0-9a-f]{64}")
_HASH_AT_THE_END: Final = re.compile(',"hash":"([0-9a-f]{64})"}')
_HASH_LENGTH: Final = len(',"hash":""}') + 64
_MAY_BE_TOO_LARGE: Final = re.compile(b"[0-9]{16}")


def read_archive(kind: Kind[Any], data: bytes, first_line: int = 1) -> RawLog:
    """Read an archive, however it was saved. Raise BadInput if it is not one, naming the line."""
    try:
        return _parse(kind, data, first_line)
    except BadInput:
        own = ARCHIVE if kind.noun == "game" else TOURNAMENT
        if (other := what_it_is(data)) in (None, own):
            raise
    raise BadInput(f"line {first_line} is not an event: {other}")


def _parse(kind: Kind[Any], data: bytes, first_line: int) -> RawLog:
    stream_id: str | None = None
    rows: list[Row] = []
    decode: Decoder | None = None
    fields: dict[str, Any] | None = None
    for number, line in read_lines(data, first_line):
        if len(rows) == kind.max_events:
            raise BadInput(f"it has more events than the limit of {kind.max_events:,}")
        if decode and (row := _row_as_exported(len(rows) + 1, line, decode)):
            rows.append(row)
            fields = None
            continue
        fields = parse_line(number, line)
        if starts := _STARTS.fullmatch(str(fields.get("type"))):
            stream_id = _id_in(kind, starts[1], number, fields, stream_id)
            decode = kind.decoder_for(canonical(fields))
        if not fields.keys() & {"seq", "hash"}:
            raise BadInput(f"line {number} is not an event: it has no seq and no hash")
        rows.append(_row_of(len(rows) + 1, fields))
    if not rows:
        raise BadInput("it is empty")
    seal = _take_seal(fields or {})
    if fields and seal:
        rows[-1] = _row_of(len(rows), fields)
    return RawLog(stream_id or "", rows, seal)


def _row_as_exported(position: int, line: str, decode: Decoder) -> Row | None:
    """A line that is a canonical event and its hash has one reading, and needs no careful one."""
    ending = _HASH_AT_THE_END.fullmatch(line[-_HASH_LENGTH:])
    if not ending or len(line) > MAX_LINE_LENGTH:
        return None
    body = f"{line[:-_HASH_LENGTH]}}}".encode()
    try:
        event = decode(body)
    except (ValueError, RecursionError):
        return None
    if isinstance(event, FirstEvent) or canonical(event) != body or _MAY_BE_TOO_LARGE.search(body):
        return None
    return position, body, bytes.fromhex(ending[1])


def _id_in(
    kind: Kind[Any], noun: str, number: int, fields: dict[str, Any], stream_id: str | None
) -> str | None:
    """Return the archive's id, now that a line has created a game or a tournament."""
    if noun != kind.noun:
        raise BadInput(f"line {number} starts a {noun}, and this takes one {kind.noun}")
    named = fields.get(noun)
    if not isinstance(named, str):
        return stream_id
    if stream_id not in (None, named):
        raise BadInput(
            f"line {number} starts a second {noun}; only `audit` and `import` take a file of many"
        )
    return named


def _take_seal(last: dict[str, Any]) -> Seal | None:
    """A seal that is malformed or misplaced stays in its event, where it fails the audit."""
    try:
        seal = msgspec.convert(last.get("seal"), Seal)
    except msgspec.ValidationError:
        return None
    del last["seal"]
    return seal


def _row_of(position: int, fields: dict[str, Any]) -> Row:
    claimed = fields.get("hash")
    body = canonical({name: value for name, value in fields.items() if name != "hash"})
    if isinstance(claimed, str) and _HASH.fullmatch(claimed):
        return position, body, bytes.fromhex(claimed)
    return position, body, b""
