"""What the holder of a name signs: the claim to it, each seat under it, and their moves.

A name is signed as a log stores it, so pass it through `checked_name` first.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from highcard.game.events import GameCreated, PlayerJoined
from highcard.streams.chain import canonical
from highcard.streams.signing import verifies

SEAT_PROOF_PREFIX: Final = "seat1:"

_KEY_AND_SIGNATURE: Final = re.compile("([0-9a-f]{64}):([0-9a-f]{128})")


def public_key_of(private_key: Ed25519PrivateKey) -> str:
    return private_key.public_key().public_bytes_raw().hex()


def sign_claim(private_key: Ed25519PrivateKey, name: str) -> str:
    return private_key.sign(_claim(name)).hex()


def is_signed_claim(name: str, key: str, signature: str) -> bool:
    return _signer(f"{key}:{signature}", _claim(name)) is not None


def seat_proof(private_key: Ed25519PrivateKey, game_id: str, commitment: str, name: str) -> str:
    """Return the entropy with which a name's holder joins a game."""
    signature = private_key.sign(_seat(game_id, commitment, name))
    return f"{SEAT_PROOF_PREFIX}{public_key_of(private_key)}:{signature.hex()}"


def offers_proof(joined: PlayerJoined) -> bool:
    return (joined.entropy or "").startswith(SEAT_PROOF_PREFIX)


def proven_key(created: GameCreated, joined: PlayerJoined) -> str | None:
    """Return the key that signed for this name in this game, if the join's entropy proves one."""
    return key_of_proof(joined.entropy, created.game, created.commitment, joined.name)


def key_of_proof(entropy: str | None, game_id: str, commitment: str, name: str) -> str | None:
    """The same, for a join that is not in a log yet."""
    if not (entropy and entropy.startswith(SEAT_PROOF_PREFIX)):
        return None
    return _remembered_signer(
        entropy.removeprefix(SEAT_PROOF_PREFIX), _seat(game_id, commitment, name)
    )


def sign_move(
    private_key: Ed25519PrivateKey, created: GameCreated, prompt: int, choice: Sequence[str]
) -> str:
    return private_key.sign(_move(created, prompt, choice)).hex()


def is_signed_move(
    created: GameCreated, prompt: int, choice: Sequence[str], key: str, signature: str
) -> bool:
    return _signer(f"{key}:{signature}", _move(created, prompt, choice)) is not None


def _move(created: GameCreated, prompt: int, choice: Sequence[str]) -> bytes:
    heading = f"highcard move v1\n{created.game}\n{created.commitment}\n{prompt}\n"
    return heading.encode() + canonical(choice)


def _claim(name: str) -> bytes:
    return f"highcard claim v1\n{name}".encode()


def _seat(game_id: str, commitment: str, name: str) -> bytes:
    return f"highcard seat v1\n{game_id}\n{commitment}\n{name}".encode()


def _signer(key_and_signature: str, statement: bytes) -> str | None:
    parts = _KEY_AND_SIGNATURE.fullmatch(key_and_signature)
    if not parts:
        return None
    key, signature = parts.groups()
    return key if verifies(key, signature, statement) else None


# A seat that signs its moves is asked for its key at each.
_remembered_signer: Final = lru_cache(maxsize=4096)(_signer)
