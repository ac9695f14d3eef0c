"""Remembered tokens: what an organiser, or an entrant after a crash, needs to come back."""

import secrets
from collections.abc import Sequence
from typing import Final

from highcard.cards.shuffles import mix
from highcard_clients.sdk import names
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.token_files import Saved, TokenFile, TokenLock


class SavedToken(Saved, frozen=True):
    tournament: str
    # None for the organiser's.
    name: str | None


EntryLock = TokenLock[SavedToken]
_TOKENS: Final = TokenFile("tournaments.json", "entry", list[SavedToken])
remembered: Final = _TOKENS.remembered


def forget(token: SavedToken) -> None:
    _TOKENS.lock(token).forget()


def entries(address: Address, tournament: str) -> dict[str, SavedToken]:
    """Return this user's entries in one tournament, by name."""
    return {
        one.name: one for one in remembered(address) if one.tournament == tournament and one.name
    }


def organiser_token(address: Address, tournament: str) -> str | None:
    ours = (saved for saved in remembered(address) if saved.tournament == tournament)
    return next((saved.token for saved in ours if saved.name is None), None)


def keep(address: Address, tournament: str, name: str | None, token: str) -> None:
    """Make this the token of an entrant, or with no name of the organiser."""
    with _TOKENS.editing() as kept:
        ours = address.token_host, tournament, name
        kept[:] = [one for one in kept if (one.host, one.tournament, one.name) != ours]
        _add(kept, address, tournament, name, token)


def lock_entry(
    address: Address, tournament: str, choices: Sequence[str], *, any_name: bool, is_open: bool
) -> EntryLock:
    """Return an entry that no program plays, or else a new one under the first free choice.

    Where there can be no new one, take one over. A new token is on disk before it is sent.
    """
    with _TOKENS.editing() as kept:
        ours = entries(address, tournament)
        resumable = [one for name, one in ours.items() if any_name or name in choices]
        if idle := _TOKENS.lock_idle(resumable):
            return idle
        name = next((name for name in choices if name not in ours), None)
        if name is None or (resumable and not is_open):
            return _TOKENS.lock(resumable[0])
        return _TOKENS.lock(
            _add(kept, address, tournament, name, _new_token(address, tournament, name))
        )


def _new_token(address: Address, tournament: str, name: str) -> str:
    """A claimed name's token follows from its key, so each device with the key is one entrant."""
    if key := names.key_for(address, name):
        return mix("highcard entry token v1", key.private_bytes_raw().hex(), tournament).hex()
    return secrets.token_urlsafe(24)


def _add(
    kept: list[SavedToken], address: Address, tournament: str, name: str | None, token: str
) -> SavedToken:
    kept.insert(0, SavedToken(tournament, name, host=address.token_host, token=token))
    return kept[0]
