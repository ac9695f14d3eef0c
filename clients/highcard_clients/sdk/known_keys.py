"""Each server's signing key, as it was last seen."""

from typing import Final

from highcard.errors import HighcardError
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.private_files import editing

_FILE: Final = "known-keys.json"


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
