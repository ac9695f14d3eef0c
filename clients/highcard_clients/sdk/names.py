"""The keys behind this user's names: one for each server, so that none can relay a signature."""

import logging
from contextlib import suppress
from typing import Final
from urllib.parse import quote

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import Struct, json

from highcard.errors import BadInput, HighcardError, Refusal
from highcard.game.names import checked_name
from highcard.game.seat_proofs import public_key_of, seat_proof, sign_claim
from highcard.protocol.messages import Done
from highcard.protocol.players import Claim, RatedPlayer
from highcard.streams.signing import Hex32
from highcard.text.wording import one_line
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.private_files import editing, read

_FILE: Final = "names.json"
_LABEL: Final = "highcard-name1"
_LINE: Final = f"{_LABEL} SERVER NAME KEY"


class _Identity(Struct):
    private_key: Hex32
    # None while the key holds no name. A key is never deleted, since it cannot be made again.
    name: str | None = None

    @property
    def key(self) -> Ed25519PrivateKey:
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(self.private_key))


_Identities = dict[str, _Identity]


def claimed_name(address: Address) -> str | None:
    identity = read(_FILE, _Identities).get(_server(address))
    return identity.name if identity else None


def key_for(address: Address, name: str) -> Ed25519PrivateKey | None:
    """Return the key that holds this name on a server, if this user has it."""
    identity = read(_FILE, _Identities).get(_server(address))
    return identity.key if identity and identity.name == name else None


def proof_for(address: Address, game: str, commitment: str, name: str) -> str | None:
    key = key_for(address, name)
    return seat_proof(key, game, commitment, name) if key else None


async def claim(connection: Connection, name: str) -> str:
    address, name = connection.address, checked_name(name)
    key, before = _own_key(address), claimed_name(address)
    # Noted first, in case the reply never comes. A join finds out if the claim was not made.
    _set_name(address, before or name)
    request = Claim(0, name, public_key_of(key), sign_claim(key, name))
    try:
        await connection.request(request, Done)
    except Refusal as error:
        if not error.retry_after:
            _set_name(address, before)
        raise
    _set_name(address, name)
    return name


def forget_claim(address: Address) -> None:
    """The server knows no such claim. One that only stands in for it may have another database."""
    if not address.stands_in_for:
        _set_name(address, None)


async def warn_if_lost(connection: Connection, name: str, refusal: Refusal) -> None:
    """Tell a user whose own name is refused to them if another key now holds it."""
    if refusal.code == "name_taken" and (key := key_for(connection.address, name)):
        with suppress(HighcardError, ValueError):
            profile = await connection.get(f"/api/players/{quote(name, safe='')}")
            if json.decode(profile, type=RatedPlayer).key != public_key_of(key):
                lost = "warning: the name %s has changed hands, and is no longer yours"
                logging.getLogger(__package__).warning(lost, one_line(name))


def export_line(address: Address) -> str:
    """Return the line that moves a name to another device. Whoever has it holds the name."""
    identity = read(_FILE, _Identities).get(_server(address))
    if not (identity and identity.name):
        raise BadInput(f"you have claimed no name at {address}; `highcard name claim NAME` does")
    return f"{_LABEL} {address.location} {identity.name} {identity.private_key}"


def import_line(line: str, *, replace: bool = False) -> tuple[str, str]:
    """Keep the key in an exported line, and return its server and its name."""
    # No message quotes the line, which holds a secret.
    words = line.strip().strip("\"'`").split()
    if len(words) != len(_LINE.split()) or words[0] != _LABEL:
        raise BadInput(f"that is not an exported name, which is one line: {_LINE}")
    _, location, name, private_key = words
    private_key, name = private_key.lower(), checked_name(name)
    if len(private_key) != 64 or private_key.strip("0123456789abcdef"):
        raise BadInput("the key at the line's end is not 64 hex digits; was all of it copied?")
    server = _server(Address.parse(f"http://{location}"))
    with editing(_FILE, _Identities) as identities:
        held = identities.get(server)
        if held and held.name and held.private_key != private_key and not replace:
            raise BadInput(
                f"you hold the name {held.name} at {location}, and this line would replace its "
                "key; export that name first"
            )
        identities[server] = _Identity(private_key, name)
    return location, name


def _own_key(address: Address) -> Ed25519PrivateKey:
    """Return this user's key for a server. A new one is on disk before it signs anything."""
    with editing(_FILE, _Identities) as identities:
        new = _Identity(Ed25519PrivateKey.generate().private_bytes_raw().hex())
        return identities.setdefault(_server(address), new).key


def _set_name(address: Address, name: str | None) -> None:
    with editing(_FILE, _Identities) as identities:
        identities[_server(address)].name = name


def _server(address: Address) -> str:
    address = address.stands_in_for or address
    # A browser says localhost where a command says 127.0.0.1.
    return f"localhost:{address.port}" if address.is_loopback else address.location
