"""The signing key. It lives outside the database, so a copy of the database cannot sign."""

import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from highcard.errors import HighcardError
from highcard.streams.signing import Signer
from highcard.system.files import sync
from highcard.system.home import data_folder


def key_path(path: Path | None) -> Path:
    return path or data_folder() / "signing.key"


def load_signer(path: Path | None = None) -> Signer:
    """Read the key, making it on first use. No advice here leads to a new key."""
    path = key_path(path)
    if not os.path.lexists(path):
        try:
            _create(path)
        except OSError as error:
            raise HighcardError(
                f"cannot find or make the signing key {path}: {error.strerror}"
            ) from None
    try:
        pem, status = path.read_bytes(), path.stat()
    except OSError as error:
        raise HighcardError(
            f"cannot read the signing key {path}: {error.strerror}; "
            "let this user read it, or name the right file with --key-file"
        ) from None
    key = _parse(pem, path)
    if os.name == "posix" and _is_open_to_others(status):
        raise HighcardError(
            f"the signing key is open to other users; run: chmod 600 {path} "
            "(or mount it with mode 0440)"
        )
    return Signer(key)


def _parse(pem: bytes, path: Path) -> Ed25519PrivateKey:
    try:
        key = serialization.load_pem_private_key(pem, password=None)
    except TypeError:
        raise HighcardError(
            f"{path} is locked with a passphrase; give --key-file an unlocked copy, "
            "which `openssl pkey -in FILE -out COPY` makes"
        ) from None
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise HighcardError(
            f"{path} is not an Ed25519 private key in PEM form; keep it, and "
            "restore it from a backup or name the right file with --key-file"
        )
    return key


def _is_open_to_others(status: os.stat_result) -> bool:
    """systemd and Kubernetes hand a secret to a service through its group, and read-only."""
    is_ours_to_change = status.st_uid == os.geteuid() and status.st_mode & stat.S_IWUSR
    allowed = 0 if is_ours_to_change else stat.S_IRGRP
    return bool(status.st_mode & (stat.S_IRWXG | stat.S_IRWXO) & ~allowed)


def _create(path: Path) -> None:
    """The key appears whole or not at all, and of programs that start together one makes it."""
    from filelock import FileLock

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    pem = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    lock = Path(f"{path}.lock")
    with FileLock(lock), tempfile.TemporaryDirectory(dir=path.parent) as folder:
        if not os.path.lexists(path):
            draft = Path(folder, path.name)
            draft.touch(mode=0o600)
            draft.write_bytes(pem)
            sync(draft)
            draft.replace(path)
            sync(path.parent)
    # Whoever still waits for the lock will find the key.
    with suppress(OSError):
        lock.unlink()
