"""Remembered seats: what a player needs to come back after a crash."""

import getpass
import secrets
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout
from msgspec import Struct

from highcard.errors import Refusal
from highcard.protocol.summary import Summary
from highcard.rules.names import MAX_NAME_LENGTH, checked_name
from highcard_clients.sdk import names
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.private_files import editing, private_path, read

_FILE: Final = "seats.json"
_KEPT_SECONDS: Final = 365 * 86_400
_MOST_NAMESAKES: Final = 20


class SavedSeat(Struct, frozen=True):
    host: str
    game: str
    name: str
    token: str
    entropy: str
    commitment: str
    made: int


class SeatLock:
    """Tells other programs that a saved seat is in use, and goes when this one dies."""

    def __init__(self, seat: SavedSeat) -> None:
        self.seat = seat
        self._lock = FileLock(_lock_path(seat), mode=0o600, thread_local=False)
        with suppress(Timeout):
            self._lock.acquire(timeout=0)

    @property
    def is_exclusive(self) -> bool:
        return self._lock.is_locked

    def release(self) -> None:
        self._lock.release()

    def forget(self) -> None:
        self.release()
        with editing(_FILE, list[SavedSeat]) as saved:
            saved[:] = [seat for seat in saved if seat != self.seat]
            with suppress(OSError):
                _lock_path(self.seat).unlink()


def remembered(address: Address) -> list[SavedSeat]:
    """Return the seats that are held on a server, newest first."""
    return [seat for seat in read(_FILE, list[SavedSeat]) if seat.host == address.token_host]


def is_idle(seat: SavedSeat) -> bool:
    """Whether no running program is using a seat."""
    lock = SeatLock(seat)
    try:
        return lock.is_exclusive
    finally:
        lock.release()


def default_name(address: Address) -> str:
    """Return the name that this user has claimed on a server, or else their login name."""
    if claimed := names.claimed_name(address):
        return claimed
    try:
        return checked_name(getpass.getuser())
    except (Refusal, OSError, KeyError):
        return "Player"


def lock_named(
    address: Address, game: str, commitment: str, name: str, token: str | None = None
) -> SeatLock:
    """Return the seat that is saved under a name, or a new one. It is on disk before it is used."""
    with editing(_FILE, list[SavedSeat]) as saved:
        return SeatLock(_found_or_added(saved, address, game, commitment, name, token))


def lock_any(
    address: Address, table: Summary, name: str | None, refused: Collection[str]
) -> SeatLock:
    """Return a saved seat that no program uses, or a new one under name, name-2 and so on."""
    choices = [one for one in _numbered(name or default_name(address)) if one not in refused]
    with editing(_FILE, list[SavedSeat]) as saved:
        ours = [seat for seat in saved if (seat.host, seat.game) == (address.token_host, table.id)]
        resumable = [seat for seat in ours if name is None or seat.name in choices]
        for seat in resumable:
            if (idle := SeatLock(seat)).is_exclusive:
                return idle
        if resumable and len(table.players) == table.seats:
            return SeatLock(resumable[0])
        taken = {seat.name.casefold() for seat in ours}
        taken |= {player.name.casefold() for player in table.players}
        free = next((one for one in choices if one.casefold() not in taken), choices[0])
        return SeatLock(_found_or_added(saved, address, table.id, table.commitment, free, None))


def _found_or_added(
    saved: list[SavedSeat],
    address: Address,
    game: str,
    commitment: str,
    name: str,
    token: str | None,
) -> SavedSeat:
    now, host = int(time.time()), address.token_host
    saved[:] = [seat for seat in saved if now - seat.made < _KEPT_SECONDS]
    for seat in saved:
        if (seat.host, seat.game, seat.name) == (host, game, name) and token in (None, seat.token):
            return seat
    entropy = names.proof_for(address, game, commitment, name) or secrets.token_hex(32)
    token = token or secrets.token_urlsafe(24)
    saved.insert(0, SavedSeat(host, game, name, token, entropy, commitment, now))
    return saved[0]


def _numbered(name: str) -> Iterator[str]:
    yield name
    for number in range(2, _MOST_NAMESAKES + 1):
        yield f"{name[: MAX_NAME_LENGTH - 3]}-{number}"


def _lock_path(seat: SavedSeat) -> Path:
    return private_path("locks", f"seat-{sha256(seat.token.encode()).hexdigest()[:16]}")
