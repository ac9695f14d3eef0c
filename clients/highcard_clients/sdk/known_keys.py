"""The key of each server, and of each name that was met at a table, as it was last seen."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Final

from highcard.errors import HighcardError
from highcard.text.wording import one_line
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.private_files import editing

_FILE: Final = "known-keys.json"
_HOLDERS_FILE: Final = "known-names.json"


def remember_key(address: Address, key: str) -> str | None:
    """Record a server's key, and return a warning if it used to have another."""
    try:
        with editing(_FILE, dict[str, str]) as keys:
            earlier = keys.get(address.http_url, key)
            keys[address.http_url] = key
    except (OSError, HighcardError) as error:
        return f"the key of {address} cannot be checked or remembered: {error}"
    if earlier == key:
        return None
    return (
        f"the signing key of {address} has changed from {earlier} to {key}. "
        "Its operator replaced the key, or this is another server"
    )


def remember_holders(address: Address, holders: Mapping[str, str]) -> None:
    """Record the key that proved each of these names, and warn of any that had another."""
    if not holders or address.stands_in_for:
        return
    with (
        suppress(OSError, HighcardError),
        editing(_HOLDERS_FILE, dict[str, dict[str, str]]) as servers,
    ):
        known = servers.setdefault(address.http_url, {})
        for name, key in holders.items():
            if known.get(name, key) != key:
                logging.getLogger(__package__).warning(
                    "warning: the name %s has changed hands since you last met it: "
                    "its key was %s, and is now %s",
                    one_line(name),
                    known[name],
                    key,
                )
        known.update(holders)
