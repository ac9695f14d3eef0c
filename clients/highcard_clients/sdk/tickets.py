"""Remembered seats: what a player needs to come back after a crash."""

import getpass
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout
from msgspec import Struct

from highcard.errors import Refusal
from highcard.protocol.summary import Summary
from highcard.rules.names import MAX_NAME_LENGTH, checked_name
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.private_files import editing, private_path, read

_FILE: Final = "seats.json"
_KEPT_SECONDS: Final = 365 * 86_400


class Ticket(Struct, frozen=True):
    # A token is shown only to the host that it was made for, since any server can claim any id.
    host: str
    game: str
    name: str
    token: str
    entropy: str
    commitment: str
    made: int


class Claim:
    """A ticket in use. Its lock tells other programs so, and goes when this one dies."""

    def __init__(self, ticket: Ticket) -> None:
        self.ticket = ticket
        self._lock = FileLock(_lock_path(ticket), mode=0o600, thread_local=False)
        with suppress(Timeout):
            self._lock.acquire(timeout=0)

    @property
    def is_exclusive(self) -> bool:
        return self._lock.is_locked

    def release(self) -> None:
        self._lock.release()

    def forget(self) -> None:
        self.release()
        with editing(_FILE, list[Ticket]) as tickets:
            tickets[:] = [ticket for ticket in tickets if ticket != self.ticket]
            with suppress(OSError):
                _lock_path(self.ticket).unlink()


def remembered(address: Address) -> list[Ticket]:
    """Return the seats that are held on a server, newest first."""
    return [ticket for ticket in read(_FILE, list[Ticket]) if ticket.host == _host(address)]


def login_name() -> str:
    try:
        return checked_name(getpass.getuser())
    except (Refusal, OSError, KeyError):
        return "Player"


def claim(address: Address, table: Summary, name: str | None, *, numbered: bool) -> Claim:
    """Find the ticket to join with, or make one. It is on disk before the server sees it.

    A `numbered` name stands for itself, or else for name-2, name-3 and so on.
    """
    now, host = int(time.time()), _host(address)
    name = None if name is None else checked_name(name)
    with editing(_FILE, list[Ticket]) as tickets:
        tickets[:] = [ticket for ticket in tickets if now - ticket.made < _KEPT_SECONDS]
        ours = {t.name: t for t in tickets if (t.host, t.game) == (host, table.id)}
        if name is None or numbered:
            names = list(_numbered(name or login_name()))
            resumable = [t for t in ours.values() if name is None or t.name in names]
            for ticket in resumable:
                if (idle := Claim(ticket)).is_exclusive:
                    return idle
            if resumable and len(table.players) == table.seats:
                return Claim(resumable[0])
            taken = {used.casefold() for used in [*ours, *(p.name for p in table.players)]}
            name = next((free for free in names if free.casefold() not in taken), names[0])
        if name not in ours:
            token, entropy = secrets.token_urlsafe(24), secrets.token_hex(32)
            ours[name] = Ticket(host, table.id, name, token, entropy, table.commitment, now)
            tickets.insert(0, ours[name])
        return Claim(ours[name])


def _numbered(name: str) -> Iterator[str]:
    yield name
    for number in range(2, 21):
        yield f"{name[: MAX_NAME_LENGTH - 3]}-{number}"


def _host(address: Address) -> str:
    # This machine's servers count as one, since an embedded server has a new port each time.
    return "localhost" if address.is_loopback else address.http_url


def _lock_path(ticket: Ticket) -> Path:
    return private_path("locks", f"seat-{sha256(ticket.token.encode()).hexdigest()[:16]}")
