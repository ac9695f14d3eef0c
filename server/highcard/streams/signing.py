"""Seals and receipts: the server's Ed25519 signatures over a game's chain."""

import hmac
from typing import Annotated, Literal

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import Meta, Struct
from nacl.bindings import crypto_sign, crypto_sign_seed_keypair
from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

from highcard.cards.shuffles import mix

Hex32 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
Hex64 = Annotated[str, Meta(pattern="^[0-9a-f]{128}$", max_length=128)]


class Seal(Struct, frozen=True, forbid_unknown_fields=True):
    """A signature over the last hash of an ended game."""

    key: Hex32
    signature: Hex64

    def covers(self, game_id: str, seq: int, head: bytes) -> bool:
        return verifies(self.key, self.signature, _statement("seal", game_id, seq, head.hex()))


class Receipt(Struct, frozen=True, gc=False):
    """A signature over the chain so far. The head is blinded, or it would give a card away."""

    seq: int
    head: Hex32
    key: Hex32
    signature: Hex64

    def is_signed(self, game_id: str) -> bool:
        statement = _statement("receipt", game_id, self.seq, self.head)
        return verifies(self.key, self.signature, statement)


class Signer:
    def __init__(self, private_key: Ed25519PrivateKey) -> None:
        self._seed = private_key.private_bytes_raw()
        public_key, self._secret_key = crypto_sign_seed_keypair(self._seed)
        self.public_key = public_key.hex()

    def seal(self, game_id: str, seq: int, head: bytes) -> Seal:
        return Seal(self.public_key, self.sign(_statement("seal", game_id, seq, head.hex())).hex())

    def receipt(self, game_id: str, seq: int, head: bytes, secret: str) -> Receipt:
        blinded = blind(secret, seq, head)
        signature = self.sign(_statement("receipt", game_id, seq, blinded))
        return Receipt(seq, blinded, self.public_key, signature.hex())

    def sign(self, statement: bytes) -> bytes:
        """The statement's first line must tell it from a seal and a receipt."""
        # Every turn is signed, and libsodium gives OpenSSL's bytes in two thirds of the time.
        return crypto_sign(statement, self._secret_key)[:64]

    def derive(self, text: bytes) -> bytes:
        """Return 256 bits that only this key's holders can work out from the text."""
        return hmac.digest(self._seed, text, "sha256")


def blind(secret: str, seq: int, head: bytes) -> str:
    return mix("highcard blind v1", secret, str(seq), head.hex()).hex()


def _statement(label: Literal["seal", "receipt"], game_id: str, seq: int, head: str) -> bytes:
    return f"highcard {label} v1\n{game_id}\n{seq}\n{head}".encode()


def verifies(key: str, signature: str, statement: bytes) -> bool:
    """libsodium refuses a key of small order, under which one signature fits every statement."""
    try:
        VerifyKey(bytes.fromhex(key)).verify(statement, bytes.fromhex(signature))
    except (BadSignatureError, ValueError):
        return False
    return True
