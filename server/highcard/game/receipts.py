"""A player's own record of a game: what they saw, what they sent, and what the server signed.

A client appends one note a line to `receipts/<game>.jsonl` in the data folder. A note of something
sent is written before it is sent, so the file never lacks what the server may have received.
Players who share a data folder share the file, and a note may be repeated.
"""

import re
from typing import Final

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from highcard.errors import BadInput
from highcard.streams.file_kinds import RECEIPTS, what_it_is
from highcard.streams.json_lines import CutShort, numbered_lines, parse_line
from highcard.streams.signing import Hex32, Receipt
from highcard.text.decoding import decode_text
from highcard.text.wording import one_line

RECEIPTS_FOLDER: Final = "receipts"
# After its id, this names the copy of an unfair game that is kept beside the receipts.
COPY_SUFFIX: Final = "-archive.jsonl"

# A client that resumes may write on straight after a line that was torn. No string can hold this.
_NOTE_START: Final = re.compile('(?<=.)(?=[{]"type":"[a-z]+","game":)')


class _Note(Struct, tag_field="type", frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    game: str


class CommitmentSeen(_Note, tag="commitment", frozen=True):
    """Written before any entropy is sent. `key` is the key that the server showed then."""

    commitment: Hex32
    key: Hex32 | None = None


class Seated(_Note, tag="seated", frozen=True):
    """A join was accepted. `entropy` is what the first join for this seat sent."""

    seat: int
    entropy: str


class LeaveSent(_Note, tag="leave", frozen=True):
    seat: int


class ResignSent(_Note, tag="resign", frozen=True):
    seat: int


class PlaySent(_Note, tag="play", frozen=True):
    """`card` is what the player was shown in the slot. Written again with `seq` once accepted."""

    seat: int
    turn: int
    slot: int
    card: str | None = None
    seq: int | None = None

    @property
    def prompt(self) -> int:
        return self.turn

    @property
    def when(self) -> str:
        return f"in turn {self.turn}"

    def agrees_with(self, logged: "MoveNote") -> bool:
        if not isinstance(logged, PlaySent):
            return False
        return replace(self, seq=None, card=self.card or logged.card) == logged

    def __str__(self) -> str:
        return f"slot {self.slot} ({self.card})" if self.card else f"slot {self.slot}"


class MoveSent(_Note, tag="move", frozen=True):
    """The same for format 2."""

    seat: int
    prompt: int
    choice: tuple[str, ...]
    seq: int | None = None

    @property
    def when(self) -> str:
        return f"at prompt {self.prompt}"

    def agrees_with(self, logged: "MoveNote") -> bool:
        return replace(self, seq=None) == logged

    def __str__(self) -> str:
        return " ".join(self.choice)


class ReceiptGiven(_Note, tag="receipt", frozen=True):
    receipt: Receipt


class Unfinished(_Note, tag="unfinished", frozen=True):
    """Ends a copy that was taken while the game ran. It says nothing of events after `seq`."""

    seat: int
    seq: int


MoveNote = PlaySent | MoveSent
Note = CommitmentSeen | Seated | LeaveSent | ResignSent | MoveNote | ReceiptGiven | Unfinished


def note_line(note: Note) -> bytes:
    return msgspec.json.encode(note) + b"\n"


def parse_notes(data: bytes) -> list[Note]:
    """Read a receipts file, however it was saved. Raise BadInput, naming the line.

    A note that a crash or a full disk tore is passed over: what it was about was never sent.
    """
    if (kind := what_it_is(data)) not in (None, RECEIPTS):
        raise BadInput(f"line 1 is not part of a receipts file: {kind}")
    # A tear can split a character, and a loss of power can leave zeros in place of the end.
    text = decode_text(data, "replace").replace("\0", "")
    notes: list[Note] = []
    for number, line in numbered_lines(text):
        for written in filter(None, _NOTE_START.split(line.rstrip("\ufffd"))):
            try:
                notes.append(msgspec.convert(parse_line(number, written), Note))
            except CutShort:
                continue
            except msgspec.ValidationError as error:
                cause = one_line(str(error)[:200])
                raise BadInput(f"line {number} is not part of a receipts file: {cause}") from None
    return notes
