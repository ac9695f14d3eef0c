"""The proof that one entry is in a ledger: C2SP's tlog-proof, with the entry as its extra data."""

import re
from base64 import b64decode
from contextlib import suppress
from typing import Final, NamedTuple

from highcard.errors import BadInput
from highcard.ledger.checkpoints import (
    BASE64_PATTERN,
    HASH_PATTERN,
    NUMBER_PATTERN,
    Checkpoint,
    base64,
    lines_of,
)
from highcard.ledger.entries import Sealing, decode_entry, ref
from highcard.ledger.tree import includes

_FIRST_LINE: Final = "c2sp.org/tlog-proof@v1"
_PATH: Final = re.compile(
    f"extra ({BASE64_PATTERN})\nindex ({NUMBER_PATTERN})((?:\n{HASH_PATTERN})*)\n\n"
)


class Proof(NamedTuple):
    entry: bytes
    position: int
    path: list[bytes]
    checkpoint: Checkpoint

    @classmethod
    def parse(cls, text: str) -> "Proof":
        """Read a proof without checking it. Raise BadInput if it is not one."""
        lines = lines_of(text)
        first, _, rest = "\n".join(line.rstrip() for line in lines).partition("\n")
        if first != _FIRST_LINE:
            raise BadInput(f"it is not a proof, which starts with {_FIRST_LINE}")
        fields = _PATH.match(rest)
        if not fields:
            raise BadInput("the proof is cut short, or its entry, index or hashes are malformed")
        path = [b64decode(line) for line in fields[3].split()]
        checkpoint = Checkpoint.parse("\n".join(lines[1 + fields[0].count("\n") :]))
        return cls(b64decode(fields[1]), int(fields[2]), path, checkpoint)

    @property
    def text(self) -> str:
        lines = [_FIRST_LINE, f"extra {base64(self.entry)}", f"index {self.position}"]
        return "\n".join([*lines, *map(base64, self.path), "", self.checkpoint.text])

    def sealing_of(self, record_id: str) -> Sealing | None:
        """Return its entry, if that enters this game or tournament."""
        with suppress(ValueError):
            entry = decode_entry(self.entry)
            if isinstance(entry, Sealing) and entry.ref == ref(record_id):
                return entry
        return None

    def leads_to_root(self) -> bool:
        return includes(self.checkpoint.head, self.position, self.entry, self.path)
