"""Telling someone what a file is, when it is not what they took it for."""

import re
from typing import Final

from highcard.text.decoding import decode_text

_CARD: Final = r"(10|[2-9AJQK])[CHSD]\[\d+\]"
_EXPORT: Final = "`highcard export GAME` writes a game's archive"

RECEIPTS: Final = "this is a receipts file. Give it with --receipts, beside the game's archive"
ARCHIVE: Final = "this is a game's archive"
TOURNAMENT: Final = (
    "this is a tournament's archive, which `highcard audit` and `highcard import` take"
)

# How each kind of file starts, and what to say of it.
_KINDS: Final = {
    r'\{(?!.*"hash").*"type"\s*:\s*"(commitment|seated|play|receipt)"': RECEIPTS,
    r'\{.*"type"\s*:\s*"game_created"': ARCHIVE,
    r'\{.*"type"\s*:\s*"tournament_created"': TOURNAMENT,
    r'\{.*"(checks|turns_played|expected)"\s*:': f"this is a report on a game; {_EXPORT}",
    r"\{\s*[\r\n]": "this is JSON spread over many lines; `jq -c .` puts each object on one",
    r"\[\s*[{\]]": "this is a JSON array; `jq -c '.[]'` puts each object on a line of its own",
    rf"{_CARD}|\d+\) |Here are our hands|. of (Club|Diamond|Heart|Spade)s /|Aborted: ": (
        f"this is a transcript, which cannot be verified; {_EXPORT}"
    ),
    r"SEQ +TIME": f"this is what `highcard log` prints; {_EXPORT}",
    r"c2sp\.org/tlog-proof": "this is a proof. Give it with --proof, beside the game's archive",
    r"highcard/\S+\s+\d+\s": "this is a checkpoint. Give it to `highcard audit --all --checkpoint`",
    r'"?ended_at"?[,;]"?game': f"this is a table of results, which cannot be verified; {_EXPORT}",
    r"(?i:<!doctype|<html)": "this is a web page; its Archive button downloads the game's archive",
    r"SQLite format 3": "this is a database. Give it with --db",
    r"PK\x03\x04": "this is a zip file; unpack it first",
}


def what_it_is(data: bytes) -> str | None:
    """Say what a file is and what to do with it, if its start is of a known kind."""
    start = decode_text(data[:4096], "ignore").lstrip()
    return next((kind for pattern, kind in _KINDS.items() if re.match(pattern, start)), None)
