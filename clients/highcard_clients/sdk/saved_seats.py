"""Remembered seats: what a player needs to come back after a crash."""

import secrets
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Final

from msgspec import Struct

from highcard.protocol.summary import Summary
from highcard_clients.sdk import names
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.name_choices import default_name, namesakes
from highcard_clients.sdk.private_files import TOKENS_KEPT_SECONDS, TokenLock, editing, read

_FILE: Final = "seats.json"
_MOST_NAMESAKES: Final = 20


class SavedSeat(Struct, frozen=True):
    host: str
    game: str
    name: str
    token: str
    entropy: str
    commitment: str
    made: int


class SeatLock(TokenLock):
    def __init__(self, seat: SavedSeat) -> None:
        super().__init__("seat", seat.token)
        self.seat = seat

    def forget(self) -> None:
        self.release()
        with editing(_FILE, list[SavedSeat]) as saved:
            saved[:] = [seat for seat in saved if seat != self.seat]
            with suppress(OSError):
                self._path.unlink()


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
    first = name or default_name(address)
    choices = [one for one in namesakes(first, _MOST_NAMESAKES) if one not in refused]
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
    saved[:] = [seat for seat in saved if now - seat.made < TOKENS_KEPT_SECONDS]
    for seat in saved:
        if (seat.host, seat.game, seat.name) == (host, game, name) and token in (None, seat.token):
            return seat
    entropy = names.proof_for(address, game, commitment, name) or secrets.token_hex(32)
    token = token or secrets.token_urlsafe(24)
    saved.insert(0, SavedSeat(host, game, name, token, entropy, commitment, now))
    return saved[0]
