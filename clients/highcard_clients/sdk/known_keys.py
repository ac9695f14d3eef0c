"""Each server's signing key, as it was last seen."""

import logging
from typing import Final

from highcard.errors import HighcardError
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.private_files import editing, read

_FILE: Final = "known-keys.json"

_log: Final = logging.getLogger(__name__)


def known_key(address: Address) -> str | None:
    return read(_FILE, dict[str, str]).get(address.http_url)


def remember_key(address: Address, key: str) -> None:
    """Record a server's key, and warn if it used to have another."""
    try:
        with editing(_FILE, dict[str, str]) as keys:
            earlier = keys.get(address.http_url, key)
            keys[address.http_url] = key
    except (OSError, HighcardError) as error:
        _log.warning("warning: the key of %s cannot be checked or remembered: %s", address, error)
        return
    if earlier != key:
        _log.warning(
            "warning: the signing key of %s has changed from %s to %s. "
            "Its operator replaced the key, or this is another server",
            address,
            earlier,
            key,
        )
