"""The files that a server offers over HTTP."""

import asyncio
import zlib
from gzip import GzipFile
from http.client import HTTPException
from typing import Final
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from highcard.errors import HighcardError
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.errors import HttpError, Unreachable

MAX_DOWNLOAD: Final = 16 * 2**20

_LONGEST_EXPLANATION: Final = 500


class _TryLater(HttpError):
    seconds: int


async def download(address: Address, path: str, patience: float, limit: int) -> bytes:
    """Return a file of up to `limit` bytes, waiting as long as a busy server asks."""
    url, waited = f"{address}{path}", 0
    while True:
        try:
            return await asyncio.to_thread(_get, url, patience, limit, direct=address.is_loopback)
        except _TryLater as refusal:
            waited += refusal.seconds
            if waited > patience / 2:
                raise
            await asyncio.sleep(refusal.seconds)
        except (OSError, HTTPException, EOFError, zlib.error) as error:
            cause = error.reason if isinstance(error, URLError) else error
            raise Unreachable(f"cannot download {url}: {cause}") from None


def _get(url: str, patience: float, limit: int, *, direct: bool) -> bytes:
    opener = build_opener(ProxyHandler({} if direct else None))
    # On this machine, compressing would cost both ends time and save nothing.
    headers = {} if direct else {"Accept-Encoding": "gzip"}
    try:
        response = opener.open(Request(url, headers=headers), timeout=patience)
    except HTTPError as error:
        with error:
            raise _refusal(url, error) from None
    with response:
        is_packed = response.headers["Content-Encoding"] == "gzip"
        body: bytes = (GzipFile(fileobj=response) if is_packed else response).read(limit + 1)
        if len(body) > limit:
            raise HighcardError(f"{url} is over the limit of {limit / 2**20:g} MiB")
        if response.length:
            raise HTTPException("the connection closed before the end")
        return body


def _refusal(url: str, error: HTTPError) -> HttpError:
    # A proxy's page of HTML explains nothing.
    is_text = error.headers.get_content_type() == "text/plain"
    text = error.read(_LONGEST_EXPLANATION).decode(errors="replace").strip() if is_text else ""
    wait = error.headers.get("Retry-After", "")
    if not (wait.isascii() and wait.isdigit()):
        return HttpError(url, error.code, error.reason, text)
    refusal = _TryLater(url, error.code, error.reason, text)
    refusal.seconds = max(1, int(wait[:9]))
    return refusal
