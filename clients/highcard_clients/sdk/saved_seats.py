"""Remembered seats: what a player needs to come back after a crash."""

import secrets
from collections.abc import Collection
from typing import Final

from highcard.protocol.summary import Summary
from highcard_clients.sdk import names
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.name_choices import default_name, namesakes
from highcard_clients.sdk.token_files import Saved, TokenFile, TokenLock

_MOST_NAMESAKES: Final = 20


class SavedSeat(Saved, frozen=True):
    game: str
    name: str
    entropy: str
    commitment: str


SeatLock = TokenLock[SavedSeat]
_SEATS: Final = TokenFile("seats.json", "seat", list[SavedSeat])
remembered: Final = _SEATS.remembered


def is_idle(seat: SavedSeat) -> bool:
    """Whether no running program is using a seat."""
    lock = _SEATS.lock(seat)
    try:
        return lock.is_exclusive
    finally:
        lock.release()


def lock_named(
    address: Address, game: str, commitment: str, name: str, token: str | None = None
) -> SeatLock:
    """Return the seat that is saved under a name, or a new one. It is on disk before it is used."""
    with _SEATS.editing() as saved:
        return _SEATS.lock(_found_or_added(saved, address, game, commitment, name, token))


def lock_any(
    address: Address, table: Summary, name: str | None, refused: Collection[str]
) -> SeatLock:
    """Return a saved seat that no program uses, or a new one under name, name-2 and so on."""
    first = name or default_name(address)
    choices = [one for one in namesakes(first, _MOST_NAMESAKES) if one not in refused]
    with _SEATS.editing() as saved:
        ours = [seat for seat in saved if (seat.host, seat.game) == (address.token_host, table.id)]
        resumable = [seat for seat in ours if name is None or seat.name in choices]
        if idle := _SEATS.lock_idle(resumable):
            return idle
        if resumable and len(table.players) == table.seats:
            return _SEATS.lock(resumable[0])
        taken = {seat.name.casefold() for seat in ours}
        taken |= {player.name.casefold() for player in table.players}
        free = next((one for one in choices if one.casefold() not in taken), choices[0])
        return _SEATS.lock(_found_or_added(saved, address, table.id, table.commitment, free, None))


def _found_or_added(
    saved: list[SavedSeat],
    address: Address,
    game: str,
    commitment: str,
    name: str,
    token: str | None,
) -> SavedSeat:
    host = address.token_host
    for seat in saved:
        if (seat.host, seat.game, seat.name) == (host, game, name) and token in (None, seat.token):
            return seat
    entropy = names.proof_for(address, game, commitment, name) or secrets.token_hex(32)
    token = token or secrets.token_urlsafe(24)
    saved.insert(0, SavedSeat(game, name, entropy, commitment, host=host, token=token))
    return saved[0]
