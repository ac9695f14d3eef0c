"""Checkpoints and verifier keys: C2SP's tlog-checkpoint, signed as a signed-note."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import product
from typing import Final, NamedTuple

from highcard.errors import BadInput
from highcard.ledger.tree import TreeHead
from highcard.streams.signing import Signer, verifies

MAX_CHECKPOINT_BYTES: Final = 64 * 1024
HASH_PATTERN: Final = "[A-Za-z0-9+/]{43}="
BASE64_PATTERN: Final = "(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"
NUMBER_PATTERN: Final = "0|[1-9][0-9]{0,17}"

_ED25519: Final = b"\x01"
# The format allows further lines after the root, which the signature covers too.
_BODY: Final = re.compile(f"([!-*,-~]{{1,200}})\n({NUMBER_PATTERN})\n({HASH_PATTERN})\n(?:.+\n)*")
# A key's id, and at least one byte more.
_SIGNATURE: Final = re.compile(f"\u2014 ([^\\s+]+) (?=[^=]{{7}})({BASE64_PATTERN})")
_CONTROL: Final = re.compile("[\x00-\x09\x0b-\x1f]")


class Checkpoint(NamedTuple):
    head: TreeHead
    # The whole note, with any signatures of witnesses.
    text: str

    @classmethod
    def sign(cls, head: TreeHead, signer: Signer) -> "Checkpoint":
        body = f"{head.origin}\n{head.size}\n{base64(head.root)}\n"
        signature = _key_id(head.origin, signer.public_key) + signer.sign(body.encode())
        return cls(head, f"{body}\n\u2014 {head.origin} {base64(signature)}\n")

    @classmethod
    def parse(cls, text: str) -> "Checkpoint":
        """Read a checkpoint without checking its signature. Raise BadInput if it is not one."""
        lines = lines_of(text)
        tidy = [line.rstrip(" \t") for line in lines]
        gap = max((number for number, line in enumerate(tidy) if not line), default=len(tidy))
        # A terminal may pad any line, but in one that follows the root a space may be signed.
        body, signatures = "\n".join(tidy[:gap][:3] + lines[3:gap]), tidy[gap + 1 :]
        note = "\n".join([body, "", *signatures, ""])
        fields = _BODY.fullmatch(f"{body}\n")
        if not fields:
            raise BadInput("it is not a checkpoint, which starts with an origin, a size and a root")
        if _CONTROL.search(note):
            raise BadInput("the checkpoint holds a control character")
        if not (signatures and all(map(_SIGNATURE.fullmatch, signatures))):
            raise BadInput("the checkpoint's signature is missing or malformed")
        return cls(TreeHead(fields[1], int(fields[2]), b64decode(fields[3])), note)

    def signer_among(self, keys: Iterable[str]) -> str | None:
        """Return the one of these keys that signed it. One false signature by any spoils it."""
        body = (self.text.partition("\n\n")[0] + "\n").encode()
        claimed = list(self._signatures(keys))
        is_sound = all(verifies(key, signature, body) for key, signature in claimed)
        return claimed[0][0] if claimed and is_sound else None

    def names_any(self, keys: Iterable[str]) -> bool:
        """Whether it claims to be signed by one of these keys."""
        return any(self._signatures(keys))

    def _signatures(self, keys: Iterable[str]) -> Iterator[tuple[str, str]]:
        origin, lines = self.head.origin, self.text.partition("\n\n")[2]
        signatures = [b64decode(text) for name, text in _SIGNATURE.findall(lines) if name == origin]
        for key, signature in product(keys, signatures):
            if is_public_key(key) and signature[:4] == _key_id(origin, key):
                yield key, signature[4:].hex()


def lines_of(text: str) -> list[str]:
    """Split a note, whatever an editor did to the ends of its lines."""
    return re.split("\r\n|\r|\n", text.strip(" \t\r\n"))


def is_public_key(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{64}", text))


def verifier_key(origin: str, key: str) -> str:
    return f"{origin}+{_key_id(origin, key).hex()}+{base64(_ED25519 + bytes.fromhex(key))}"


def base64(data: bytes) -> str:
    return b64encode(data).decode()


def _key_id(origin: str, key: str) -> bytes:
    return sha256(b"%b\n%b%b" % (origin.encode(), _ED25519, bytes.fromhex(key))).digest()[:4]
