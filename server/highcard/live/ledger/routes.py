"""The ledger over HTTP. Nothing here is cached for good, since a restore replaces tiles."""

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
from highcard.ledger.tiles import Tile, bundle
from highcard.live.http.responses import TEXT, query_of, respond
from highcard.live.ledger.integrator import Integrator
from highcard.live.limits import Limits
from highcard.live.tables.pacer import Pacer
from highcard.store.ledger.proving import position_to_prove
from highcard.store.ledger.reading import ledger_status, reading_ledger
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
        wanted = Tile.parse(request.path_params["tile"])
        async with pacer.reading(), reading_ledger(store) as ledger:
            if not wanted or wanted.least_size > (await ledger.status()).size:
                raise HTTPException(HTTPStatus.NOT_FOUND)
            if wanted.level is None:
                body = bundle(await ledger.bodies(wanted.numbers.start, wanted.numbers.stop))
            else:
                body = b"".join(await ledger.hashes(wanted.subtrees))
        return respond(request, body, _BINARY)

    async def proof(request: Request) -> Response:
        give_up = monotonic() + _PROOF_SECONDS
        while True:
            async with pacer.reading():
                position = await position_to_prove(store, request.path_params["game"])
                if position is not None:
                    signed = await integrator.checkpoint()
                    async with reading_ledger(store) as ledger:
                        proved = await ledger.proof(position, signed)
                    return respond(request, proved.text.encode(), TEXT)
            if not await integrator.next_round(give_up - monotonic()):
                raise Refusal("busy", "the game is still waiting for its entry", retry_after=1)

    async def records(request: Request) -> Response:
        start, count = astuple(query_of(request, _Batch))
        async with pacer.reading():
            size = (await ledger_status(store)).size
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
