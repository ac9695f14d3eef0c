"""The ledger over HTTP. Nothing here is cached for good, since a restore replaces tiles."""

from functools import partial
from http import HTTPStatus
from time import monotonic
from typing import Annotated, Final

from msgspec import Meta, Struct
from msgspec.structs import astuple
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from highcard.errors import Refusal
from highcard.ledger.batches import Packed, pack
from highcard.ledger.checkpoints import verifier_key
from highcard.ledger.tiles import Tile
from highcard.live.http.responses import TEXT, query_of, respond
from highcard.live.ledger.integrator import Integrator
from highcard.live.limits import Limits
from highcard.live.tables.pacer import Pacer
from highcard.store.ledger import queries
from highcard.store.ledger.reading import ledger_status
from highcard.store.ledger.records import shown_logs
from highcard.store.store import Store

_BINARY: Final = "application/octet-stream"
_PROOF_SECONDS: Final = 2
# Other readers get their turn between slices of a batch.
_SLICE: Final = 16


class _Batch(Struct):
    start: Annotated[int, Meta(ge=0, le=2**53)]
    count: Annotated[int, Meta(ge=1)] = 2**53


def ledger_routes(
    store: Store, integrator: Integrator, pacer: Pacer, limits: Limits, public_key: str
) -> list[Route]:
    async def checkpoint(request: Request) -> Response:
        async with pacer.reading():
            return respond(request, (await integrator.checkpoint()).text.encode(), TEXT)

    async def vkey(request: Request) -> Response:
        async with pacer.reading():
            origin = (await ledger_status(store)).origin
        return respond(request, f"{verifier_key(origin, public_key)}\n".encode(), TEXT)

    async def tile(request: Request) -> Response:
        body = None
        if wanted := Tile.parse(request.path_params["tile"]):
            async with pacer.reading():
                body = await store.database.read(partial(queries.tile, wanted=wanted))
        if not body:
            raise HTTPException(HTTPStatus.NOT_FOUND)
        return respond(request, body, _BINARY)

    async def proof(request: Request) -> Response:
        give_up = monotonic() + _PROOF_SECONDS
        while True:
            async with pacer.reading():
                if proved := await integrator.proof(request.path_params["game"]):
                    return respond(request, proved.text.encode(), TEXT)
            if not await integrator.next_round(give_up - monotonic()):
                raise Refusal("busy", "the game is still waiting for its entry", retry_after=1)

    async def records(request: Request) -> Response:
        start, count = astuple(query_of(request, _Batch))
        async with pacer.reading():
            size = (await ledger_status(store)).size
        if start > size:
            # The reader has seen entries that are gone, as after a restore from a backup.
            raise Refusal("bad_request", f"the ledger has {size} entries, and no entry {start}")
        stop = min(start + min(count, limits.batch_entries), size)
        logs: dict[int, Packed] = {}
        while start < stop and sum(len(log.events) for log in logs.values()) < limits.batch_bytes:
            async with pacer.reading():
                logs |= await shown_logs(store, start, after := min(start + _SLICE, stop))
            start = after
        return Response(pack(logs, start), media_type="application/jsonl")

    return [
        Route("/ledger/checkpoint", checkpoint),
        Route("/ledger/vkey", vkey),
        Route("/ledger/tile/{tile:path}", tile),
        Route("/ledger/records", records),
        Route("/games/{game}/proof.tlog-proof", proof),
    ]
