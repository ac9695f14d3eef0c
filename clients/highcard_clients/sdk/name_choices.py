"""Which names to try for a seat or an entry, and the refusals that end a try."""

import getpass
from typing import Final

from highcard.errors import Refusal
from highcard.game.names import MAX_NAME_LENGTH, checked_name
from highcard_clients.sdk import names
from highcard_clients.sdk.address import Address

NAMES_TRIED: Final = 5
# After these the server holds nothing for the token that was sent, so it can be forgotten.
NEVER_ADMITTED: Final = frozenset(
    {
        "already_started",
        "bad_request",
        "game_over",
        "name_blocked",
        "name_not_claimed",
        "name_taken",
        "table_full",
    }
)


def default_name(address: Address) -> str:
    """Return the name that this user has claimed on a server, or else their login name."""
    if claimed := names.claimed_name(address):
        return claimed
    try:
        return checked_name(getpass.getuser())
    except (Refusal, OSError, KeyError):
        return "Player"


def namesakes(name: str, count: int) -> list[str]:
    """Return name, name-2, name-3 and so on."""
    stem = name[: MAX_NAME_LENGTH - len(f"-{count}")]
    return [name, *(f"{stem}-{number}" for number in range(2, count + 1))]
