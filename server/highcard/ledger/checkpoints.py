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
_SIGNATURE: Final = re.compile(f"\u2014 ([^ +]+) ({BASE64_PATTERN})")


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
        lines = tidied(text)
        body, _, signatures = lines.partition("\n\n")
        fields = _BODY.fullmatch(f"{body}\n")
        if not fields:
            raise BadInput("it is not a checkpoint, which starts with an origin, a size and a root")
        if not all(map(_SIGNATURE.fullmatch, signatures.split("\n"))):
            raise BadInput("the checkpoint's signature is missing or malformed")
        return cls(TreeHead(fields[1], int(fields[2]), b64decode(fields[3])), f"{lines}\n")

    def signer_among(self, keys: Iterable[str]) -> str | None:
        """Return the one of these public keys that signed it, if any did."""
        body = self.text.partition("\n\n")[0] + "\n"
        signers = (key for key, sig in self._signatures(keys) if verifies(key, sig, body.encode()))
        return next(signers, None)

    def names_any(self, keys: Iterable[str]) -> bool:
        """Whether it claims to be signed by one of these keys."""
        return any(self._signatures(keys))

    def _signatures(self, keys: Iterable[str]) -> Iterator[tuple[str, str]]:
        origin, lines = self.head.origin, self.text.partition("\n\n")[2]
        signatures = [b64decode(text) for name, text in _SIGNATURE.findall(lines) if name == origin]
        for key, signature in product(keys, signatures):
            if is_public_key(key) and signature[:4] == _key_id(origin, key):
                yield key, signature[4:].hex()


def tidied(text: str) -> str:
    """Undo what a terminal or an editor does to the ends of lines."""
    return "\n".join(line.rstrip() for line in text.strip().splitlines())


def is_public_key(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{64}", text))


def verifier_key(origin: str, key: str) -> str:
    return f"{origin}+{_key_id(origin, key).hex()}+{base64(_ED25519 + bytes.fromhex(key))}"


def base64(data: bytes) -> str:
    return b64encode(data).decode()


def _key_id(origin: str, key: str) -> bytes:
    return sha256(b"%b\n%b%b" % (origin.encode(), _ED25519, bytes.fromhex(key))).digest()[:4]
