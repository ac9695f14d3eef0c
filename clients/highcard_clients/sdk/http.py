"""The files that a server offers over HTTP. httpx takes long to import, so load this late."""

import asyncio
import ssl
import time
from collections.abc import AsyncGenerator
from contextlib import closing, suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, Final, get_args
from urllib.request import getproxies, proxy_bypass

import httpx

from highcard.errors import HighcardError
from highcard.ledger.entries import WithdrawalReason
from highcard.ledger.remote import MaybeCutOff
from highcard.protocol.base import WITHDRAWN_HEADER
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.errors import HttpError, Unreachable

_TRIES: Final = 3
_LONGEST_EXPLANATION: Final = 2000
# A proxy's address may be malformed, or need a library that is missing.
_FAILURES: Final = (httpx.HTTPError, httpx.InvalidURL, ValueError, ImportError)


async def download(address: Address, path: str, patience: float, limit: int) -> bytes:
    """Return a file of up to `limit` bytes. Wait for a busy server, for half of `patience`."""
    url, waited, tries = f"{address}{path}", 0.0, 1
    while True:
        try:
            return await asyncio.to_thread(_get, address, url, patience, limit)
        except HttpError as error:
            waited += error.retry_after or 0
            if error.retry_after is None or waited > patience / 2:
                raise
            await asyncio.sleep(error.retry_after)
        except _FAILURES as error:
            was_cut_off = isinstance(error, httpx.ReadError | httpx.RemoteProtocolError)
            if not was_cut_off or tries == _TRIES:
                raise Unreachable(f"cannot download {url}: {error}") from None
            tries += 1


async def stream(
    address: Address, path: str, media_type: str, patience: float
) -> AsyncGenerator[bytes]:
    """Yield a response as it comes. Give it up after `patience` seconds of silence."""
    url, headers = f"{address}{path}", {"Accept": media_type, "Accept-Encoding": "identity"}
    try:
        async with (
            httpx.AsyncClient(**_settings(address, patience)) as client,
            client.stream("GET", url, headers=headers) as response,
        ):
            chunks = response.aiter_raw()
            if not response.is_success:
                raise _refusal(url, response, await anext(chunks, b""))
            if not response.headers.get("Content-Type", "").startswith(media_type):
                raise Unreachable(f"{url} does not answer with {media_type}")
            async for chunk in chunks:
                yield chunk
    except _FAILURES as error:
        raise Unreachable(f"cannot read {url}: {str(error) or type(error).__name__}") from None


def _settings(address: Address, patience: float) -> dict[str, Any]:
    is_direct = address.is_loopback or proxy_bypass(address.location)
    proxy = None if is_direct else getproxies().get("https" if address.secure else "http")
    return {
        # Left to itself, httpx would fail on any of the environment's proxies, used or not.
        "trust_env": False,
        "proxy": proxy and (proxy if "://" in proxy else f"http://{proxy}"),
        "verify": _tls(with_roots=address.secure or not address.is_loopback),
        # On this machine, compressing would cost both ends time and save nothing.
        "headers": {"Accept-Encoding": "identity" if address.is_loopback else "gzip"},
        "timeout": patience,
    }


def _get(address: Address, url: str, patience: float, limit: int) -> bytes:
    with (
        httpx.Client(**_settings(address, patience)) as client,
        closing(_followed(client, url)) as response,
    ):
        if not response.is_success:
            raise _refusal(url, response, _start_of(response, _LONGEST_EXPLANATION))
        body = _start_of(response, limit + 1)
    if len(body) > limit:
        raise HighcardError(f"{url} is over the limit of {limit / 2**20:g} MiB")
    is_framed = {"content-length", "transfer-encoding"} & response.headers.keys()
    return body if is_framed else MaybeCutOff(body)


def _followed(client: httpx.Client, url: str) -> httpx.Response:
    """Follow redirects without reading their bodies, which httpx would do with no limit."""
    request = client.build_request("GET", url)
    for _ in range(client.max_redirects):
        response = client.send(request, stream=True)
        if not response.next_request:
            return response
        response.close()
        request = response.next_request
    raise httpx.TooManyRedirects("it redirects too often")


def _start_of(response: httpx.Response, size: int) -> bytes:
    # One layer of gzip makes a chunk at most a thousand times larger, and two a million times.
    if "," in response.headers.get("Content-Encoding", ""):
        raise httpx.DecodingError("it is compressed more than once")
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) >= size:
            break
    return bytes(body[:size])


def _refusal(url: str, response: httpx.Response, body: bytes) -> HttpError:
    headers = response.headers
    reason = headers.get(WITHDRAWN_HEADER)
    return HttpError(
        url,
        response.status_code,
        response.reason_phrase,
        headers.get("Content-Type", "").partition(";")[0],
        body[:_LONGEST_EXPLANATION],
        retry_after=_seconds(headers.get("Retry-After", "")),
        withdrawn=reason if reason in get_args(WithdrawalReason) else None,
    )


def _seconds(retry_after: str) -> float | None:
    if retry_after.isascii() and retry_after.isdigit():
        return max(1, int(retry_after[:9]))
    with suppress(ValueError, OverflowError):
        when = parsedate_to_datetime(retry_after)
        return max(1, when.replace(tzinfo=when.tzinfo or UTC).timestamp() - time.time())
    return None


@cache
def _tls(*, with_roots: bool) -> ssl.SSLContext:
    """Trust what the system trusts, as the websocket does. Loading that takes a while."""
    return ssl.create_default_context() if with_roots else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
