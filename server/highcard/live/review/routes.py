"""/games/ID/review.json. A review is worked out in slices, between which people's plays go on."""

import asyncio
from typing import Final

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from highcard.live.http.responses import respond
from highcard.live.tables.pacer import Pacer
from highcard.live.tables.reads import Reads
from highcard.protocol.masks import Masks
from highcard.rulesets.formats import format_of

# The spectators of a game all ask at once. The largest review takes 6 KB.
_REVIEWS_KEPT: Final = 64


def routes(reads: Reads, pacer: Pacer) -> list[Route]:
    # By the last hash, since after a failover a game may end a second time, and otherwise.
    recent: dict[bytes, bytes] = {}
    # So that those who wait hold no log in memory.
    one_at_a_time = asyncio.Lock()

    async def review(request: Request) -> Response:
        async with one_at_a_time:
            # Read even for a review that is kept, since the game may have been withdrawn since.
            log = await reads.log(request.path_params["game"])
            head = log.entries[-1].hash
            if head not in recent:
                for finished in format_of(log.state.created).review(log.state, log.events()):
                    await pacer.turn()
                    if finished:
                        recent[head] = finished
                if len(recent) > _REVIEWS_KEPT:
                    del recent[next(iter(recent))]
            return respond(request, _masked(recent[head], reads.masks), "application/json")

    return [Route("/games/{game}/review.json", review)]


def _masked(review: bytes, masks: Masks) -> bytes:
    fields = msgspec.json.decode(review)
    names = [name and masks.name(name) for name in fields["names"]]
    if names == fields["names"]:
        return review
    headline = masks.sentence(fields["headline"], filter(None, fields["names"]))
    return msgspec.json.encode(fields | {"names": names, "headline": headline})
