"""Following a server's feed, across every outage."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from http import HTTPStatus
from typing import Any, Final
from urllib.parse import urlencode

import msgspec
from msgspec.structs import replace

from highcard.errors import HighcardError
from highcard.protocol.feed import (
    EVENT_STREAM,
    FEED_PATH,
    HEARTBEAT_SECONDS,
    FeedEvent,
    FeedQuery,
    Reset,
    Withdrawal,
)
from highcard.protocol.summary import Summary
from highcard.tournaments.view import TournamentSummary
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.connection import backoff
from highcard_clients.sdk.errors import HttpError, Unreachable
from highcard_clients.sdk.http import stream

_LONGEST_MESSAGE: Final = 2**20
_FIELD: Final = re.compile("^(id|event|data): ?(.*)", re.MULTILINE)
# A later release may add events, which are passed over.
_DATA: Final[dict[str, tuple[Any, ...]]] = {
    "game_ended": (Summary,),
    "tournament_ended": (TournamentSummary,),
    "restored": (Summary, TournamentSummary),
    "withdrawn": (Withdrawal,),
    "reset": (Reset,),
}


async def follow_feed(address: Address, query: FeedQuery) -> AsyncGenerator[FeedEvent]:
    """Any trouble is an error at first. Once the feed has begun, a passing one is waited out."""
    delays, has_begun = backoff(), False
    while True:
        path, wait = f"{FEED_PATH}?{urlencode(msgspec.to_builtins(query))}", 0.0
        try:
            async with aclosing(stream(address, path, EVENT_STREAM, 3 * HEARTBEAT_SECONDS)) as body:
                async for fields in _messages(body):
                    delays, has_begun = backoff(), True
                    query = replace(query, after=fields.get("id", query.after))
                    if fields.get("event") in _DATA:
                        yield _event(fields)
        except HttpError as error:
            is_passing = error.status >= HTTPStatus.INTERNAL_SERVER_ERROR or error.retry_after
            if not (has_begun and is_passing):
                raise error.as_refusal("the feed") from None
            wait = error.retry_after or 0
        except Unreachable:
            if not has_begun:
                raise
        await asyncio.sleep(wait + next(delays))


async def _messages(body: AsyncIterator[bytes]) -> AsyncIterator[dict[str, str]]:
    """A message counts only once its empty line has come, so one that is cut off comes again."""
    rest = b""
    async for chunk in body:
        *whole, rest = (rest + chunk).split(b"\n\n")
        for message in whole:
            yield dict(_FIELD.findall(message.decode(errors="replace")))
        if len(rest) > _LONGEST_MESSAGE:
            raise HighcardError("the server's feed has an event of over 1 MiB")


def _event(fields: dict[str, Any]) -> FeedEvent:
    for kind in _DATA[fields["event"]]:
        with suppress(KeyError, ValueError, RecursionError):
            data = msgspec.json.decode(fields["data"], type=kind)
            return FeedEvent(fields["id"], fields["event"], data)
    raise HighcardError(f"the server's feed has a {fields['event']} that cannot be read")
