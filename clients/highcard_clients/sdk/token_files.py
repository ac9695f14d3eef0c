"""Remembered tokens: what lets a program go on with a seat or an entry after a crash."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from typing import Final, Generic, TypeVar

from filelock import FileLock, Timeout
from msgspec import Struct, field

from highcard_clients.sdk.address import Address
from highcard_clients.sdk.private_files import editing, private_path, read

_KEPT_SECONDS: Final = 365 * 86_400


class Saved(Struct, frozen=True, kw_only=True):
    # An address's `token_host`.
    host: str
    token: str
    made: int = field(default_factory=lambda: int(time.time()))


S = TypeVar("S", bound=Saved)


class TokenFile(Generic[S]):
    """A list in the data folder, newest first."""

    def __init__(self, name: str, kind: str, shape: type[list[S]]) -> None:
        self.kind = kind
        self._name = name
        self._shape = shape

    def remembered(self, address: Address) -> list[S]:
        return [
            saved for saved in read(self._name, self._shape) if saved.host == address.token_host
        ]

    @contextmanager
    def editing(self) -> Iterator[list[S]]:
        with editing(self._name, self._shape) as kept:
            kept[:] = [saved for saved in kept if time.time() - saved.made < _KEPT_SECONDS]
            yield kept

    def lock(self, saved: S) -> "TokenLock[S]":
        return TokenLock(self, saved)

    def lock_idle(self, candidates: Iterable[S]) -> "TokenLock[S] | None":
        """Lock the first that no running program uses."""
        return next((lock for lock in map(self.lock, candidates) if lock.is_exclusive), None)


class TokenLock(Generic[S]):
    """Tells other programs that a saved token is in use, and goes when this one dies."""

    def __init__(self, file: TokenFile[S], saved: S) -> None:
        self.saved = saved
        self._file = file
        digest = sha256(saved.token.encode()).hexdigest()[:16]
        self._path = private_path("locks", f"{file.kind}-{digest}")
        self._lock = FileLock(self._path, mode=0o600, thread_local=False)
        with suppress(Timeout):
            self._lock.acquire(timeout=0)

    @property
    def is_exclusive(self) -> bool:
        return self._lock.is_locked

    def release(self) -> None:
        self._lock.release()

    def forget(self) -> None:
        self.release()
        with self._file.editing() as kept:
            kept[:] = [saved for saved in kept if saved != self.saved]
            with suppress(OSError):
                self._path.unlink()
