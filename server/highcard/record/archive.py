"""Reading an archive back. What can be parsed is passed on as it is, for an audit to judge."""

import re
from typing import Any, Final

import msgspec

from highcard.errors import BadInput
from highcard.record.chain import Row, canonical, too_new
from highcard.record.json_lines import read_objects
from highcard.record.log import RawLog
from highcard.record.signing import Seal

MAX_ARCHIVE_BYTES: Final = 16 * 2**20
# Over ten times what the longest game holds. Without it, a file of tiny lines is slow to refuse.
MAX_EVENTS: Final = 20_000

_HASH: Final = re.compile("[0-9a-f]{64}")


def parse_archive(data: bytes) -> RawLog:
    """Read an archive, however it was saved. Raise BadInput if it is not one, naming the line."""
    game_id: str | None = None
    events: list[dict[str, Any]] = []
    for number, fields in read_objects(data):
        if fields.get("type") == "game_created":
            _refuse_newer(fields)
            named = fields.get("game")
            if game_id is None and isinstance(named, str):
                game_id = named
            elif isinstance(named, str) and named != game_id:
                raise BadInput(f"line {number} starts a second game, and an archive holds one")
        if not fields.keys() & {"seq", "hash"}:
            raise BadInput(f"line {number} is not an event: it has no seq and no hash")
        if len(events) == MAX_EVENTS:
            raise BadInput(f"it has more events than the limit of {MAX_EVENTS:,}")
        events.append(fields)
    if not events:
        raise BadInput("it is empty")
    seal = _take_seal(events[-1])
    return RawLog(game_id or "", [_row(*numbered) for numbered in enumerate(events, 1)], seal)


def _refuse_newer(created: dict[str, Any]) -> None:
    if reason := too_new(canonical(created)):
        raise BadInput(reason)


def _take_seal(last: dict[str, Any]) -> Seal | None:
    """A seal that is malformed or misplaced stays in its event, where it fails the audit."""
    try:
        seal = msgspec.convert(last.get("seal"), Seal)
    except msgspec.ValidationError:
        return None
    del last["seal"]
    return seal


def _row(position: int, fields: dict[str, Any]) -> Row:
    claimed = fields.pop("hash", None)
    is_hash = isinstance(claimed, str) and _HASH.fullmatch(claimed)
    return position, canonical(fields), bytes.fromhex(claimed) if is_hash else b""
