"""Reading an archive back. What can be parsed is passed on as it is, for an audit to judge."""

import re
from typing import Any, Final

import msgspec

from highcard.errors import BadInput
from highcard.rulesets.highcard.events import GameCreated
from highcard.streams.chain import Row, canonical, decode_event, too_new
from highcard.streams.file_kinds import ARCHIVE, what_it_is
from highcard.streams.json_lines import MAX_LINE_LENGTH, parse_line, read_lines
from highcard.streams.log import RawLog
from highcard.streams.signing import Seal

MAX_ARCHIVE_BYTES: Final = 16 * 2**20
# Over ten times what the longest game holds. Without it, a file of tiny lines is slow to refuse.
MAX_EVENTS: Final = 20_000

_HASH: Final = re.compile("[0-9a-f]{64}")
_HASH_AT_THE_END: Final = re.compile(',"hash":"([0-9a-f]{64})"}')
_HASH_LENGTH: Final = len(',"hash":""}') + 64
_MAY_BE_TOO_LARGE: Final = re.compile(b"[0-9]{16}")


def parse_archive(data: bytes, first_line: int = 1) -> RawLog:
    """Read an archive, however it was saved. Raise BadInput if it is not one, naming the line."""
    try:
        return _parse(data, first_line)
    except BadInput:
        if (kind := what_it_is(data)) in (None, ARCHIVE):
            raise
    raise BadInput(f"line {first_line} is not an event: {kind}")


def _parse(data: bytes, first_line: int) -> RawLog:
    game_id: str | None = None
    rows: list[Row] = []
    fields: dict[str, Any] | None = None
    for number, line in read_lines(data, first_line):
        if len(rows) == MAX_EVENTS:
            raise BadInput(f"it has more events than the limit of {MAX_EVENTS:,}")
        if row := _row_as_exported(len(rows) + 1, line):
            rows.append(row)
            fields = None
            continue
        fields = parse_line(number, line)
        if fields.get("type") == "game_created":
            game_id = _game_created(number, fields, game_id)
        elif fields.get("type") == "tournament_created":
            raise BadInput(f"line {number} starts a tournament, and this takes one game")
        if not fields.keys() & {"seq", "hash"}:
            raise BadInput(f"line {number} is not an event: it has no seq and no hash")
        rows.append(row_of(len(rows) + 1, fields))
    if not rows:
        raise BadInput("it is empty")
    seal = take_seal(fields or {})
    if fields and seal:
        rows[-1] = row_of(len(rows), fields)
    return RawLog(game_id or "", rows, seal)


def _row_as_exported(position: int, line: str) -> Row | None:
    """A line that is a canonical event and its hash has one reading, and needs no careful one."""
    ending = _HASH_AT_THE_END.fullmatch(line[-_HASH_LENGTH:])
    if not ending or len(line) > MAX_LINE_LENGTH:
        return None
    body = f"{line[:-_HASH_LENGTH]}}}".encode()
    try:
        event = decode_event(body)
    except (ValueError, RecursionError):
        return None
    if type(event) is GameCreated or canonical(event) != body or _MAY_BE_TOO_LARGE.search(body):
        return None
    return position, body, bytes.fromhex(ending[1])


def _game_created(number: int, fields: dict[str, Any], game_id: str | None) -> str | None:
    """Return the archive's id, now that a line has created a game."""
    if reason := too_new(canonical(fields)):
        raise BadInput(reason)
    named = fields.get("game")
    if not isinstance(named, str):
        return game_id
    if game_id not in (None, named):
        raise BadInput(
            f"line {number} starts a second game; only `audit` and `import` take a file of many"
        )
    return named


def take_seal(last: dict[str, Any]) -> Seal | None:
    """A seal that is malformed or misplaced stays in its event, where it fails the audit."""
    try:
        seal = msgspec.convert(last.get("seal"), Seal)
    except msgspec.ValidationError:
        return None
    del last["seal"]
    return seal


def row_of(position: int, fields: dict[str, Any]) -> Row:
    claimed = fields.get("hash")
    body = canonical({name: value for name, value in fields.items() if name != "hash"})
    if isinstance(claimed, str) and _HASH.fullmatch(claimed):
        return position, body, bytes.fromhex(claimed)
    return position, body, b""
