"""The signing key. It lives outside the database, so a copy of the database cannot sign."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from highcard.errors import HighcardError
from highcard.record.signing import Signer
from highcard.system.files import sync
from highcard.system.home import data_folder

_OPEN_TO_OTHERS = 0o077


def key_path(path: Path | None) -> Path:
    return path or data_folder() / "signing.key"


def load_signer(path: Path | None = None) -> Signer:
    """Read the key, making it on first use."""
    path = key_path(path)
    if not path.exists():
        _create(path)
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise HighcardError(
            f"{path} is not an Ed25519 private key in PEM form; "
            "restore it from a backup, or move it away to have a new key made"
        )
    if os.name == "posix" and path.stat().st_mode & _OPEN_TO_OTHERS:
        raise HighcardError(f"the signing key is open to other users; run: chmod 600 {path}")
    return Signer(key)


def _create(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    pem = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:
        draft.write(pem)
        draft.flush()
        os.fsync(draft.fileno())
        # A link appears whole or not at all, and of programs that start together one wins.
        with suppress(FileExistsError):
            os.link(draft.name, path)
    sync(path.parent)
