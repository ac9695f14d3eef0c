"""The files that a server offers over HTTP."""

import asyncio
from http import HTTPStatus
from http.client import HTTPException
from typing import Final
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

from highcard.errors import HighcardError, Refusal, UnknownGame
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.errors import Unreachable

_MAX_MIB: Final = 16


async def fetch(address: Address, name: str, patience: float, game: str | None = None) -> bytes:
    """Download one of the server's files, or one of a game's."""
    url = f"{address}/games/{quote(game, safe='')}/{name}" if game else f"{address}/{name}"
    try:
        body = await asyncio.to_thread(_download, url, patience, direct=address.is_loopback)
    except HTTPError as error:
        error.close()
        if game and error.code == HTTPStatus.NOT_FOUND:
            raise UnknownGame(game) from None
        if game and error.code == HTTPStatus.CONFLICT:
            message = f"game {game} has not ended, so its {name.split('.')[0]} is not ready"
            raise Refusal("not_finished", message) from None
        raise HighcardError(f"{url} answers HTTP {error.code} {error.reason}") from None
    except (OSError, HTTPException) as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise Unreachable(f"cannot download {url}: {cause}") from None
    if len(body) > _MAX_MIB * 2**20:
        raise HighcardError(f"{url} is over the limit of {_MAX_MIB} MiB")
    return body


def _download(url: str, patience: float, *, direct: bool) -> bytes:
    opener = build_opener(ProxyHandler({} if direct else None))
    with opener.open(url, timeout=patience) as response:
        body: bytes = response.read(_MAX_MIB * 2**20 + 1)
        if response.length and len(body) <= _MAX_MIB * 2**20:
            raise HTTPException("the connection closed before the end")
        return body
