"""One socket, from accept to close, around the I/O-free protocol of `websockets`.

It has no task of its own while it is idle, which is what keeps a spectator cheap.
"""

import asyncio
from contextlib import suppress
from http import HTTPStatus
from typing import Final, cast

from websockets import CloseCode, Frame, Opcode, Request, Response, State
from websockets.server import ServerProtocol

from highcard.errors import Refusal
from highcard.live.addresses import Address
from highcard.live.door import TOLD_WHY, Door
from highcard.live.logs import log_bug
from highcard.live.outbox import Outbox
from highcard.live.pages import refusal_response, text_response
from highcard.live.session import Session
from highcard.protocol.messages import PATH

_MAX_REQUEST_BYTES: Final = 32 * 1024
_GOODBYE_SECONDS: Final = 2


class Connection(asyncio.Protocol):
    __slots__ = (
        *("_address", "_answering", "_door", "_fragments", "_outbox", "_proxied", "_refusal"),
        *("_request_bytes", "_session", "_silences", "_timer", "_transport", "_websocket"),
    )

    def __init__(self, door: Door) -> None:
        self._door = door
        self._websocket = ServerProtocol(max_size=door.services.limits.message_bytes)
        self._address: Address | None = None
        self._refusal: Refusal | None = None
        self._session: Session | None = None
        self._answering: asyncio.Task[None] | None = None
        self._fragments: bytearray | None = None
        self._request_bytes = 0
        self._silences = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        door = self._door
        self._transport = cast(asyncio.Transport, transport)
        self._outbox = Outbox(self._transport, door.backlogs)
        self._timer = asyncio.get_running_loop().call_later(self._patience / 2, self.abort)
        door.visitors.add(self)
        host = (transport.get_extra_info("peername") or [""])[0]
        self._proxied = door.addresses.is_proxy(host)
        if self._enter(None if self._proxied else door.addresses.of(host)) > TOLD_WHY:
            self.abort()

    def data_received(self, data: bytes) -> None:
        websocket = self._websocket
        self._silences = 0
        if not self._session:
            self._request_bytes += len(data)
            if self._request_bytes > _MAX_REQUEST_BYTES:
                self.abort()
                return
        websocket.receive_data(data)
        for event in websocket.events_received():
            if isinstance(event, Frame):
                self._receive_frame(event)
            elif isinstance(event, Request):
                self._receive_request(event)
        if websocket.writes:
            self._flush()

    def pause_writing(self) -> None:
        self._outbox.backed_up()

    def resume_writing(self) -> None:
        self._outbox.cleared()

    def connection_lost(self, exc: Exception | None) -> None:
        self._outbox.is_open = False
        self._outbox.cleared()
        self._timer.cancel()
        self._door.visitors.discard(self)
        # The parser is a generator that refers to its owner; this spares the collector a cycle.
        self._websocket.parser.close()
        if self._address:
            self._address.connections -= 1
        if self._session:
            self._session.close()

    async def finish(self) -> None:
        """Answer what is under way, and then say that the server is going away."""
        if pending := self._session.worker if self._session else self._answering:
            await asyncio.wait([pending], timeout=_GOODBYE_SECONDS)
        if self._websocket.state is State.OPEN:
            self._websocket.send_close(CloseCode.GOING_AWAY, "the server is shutting down")
            self._flush()
        elif self._outbox.is_open:
            self.abort()

    def abort(self) -> None:
        self._outbox.abort()

    @property
    def _patience(self) -> float:
        return self._door.services.limits.silent_seconds / 2

    def _enter(self, address: Address | None) -> int:
        if address:
            address.connections += 1
        self._address = address
        excess, self._refusal = self._door.crowding(address)
        return excess

    def _receive_request(self, request: Request) -> None:
        door = self._door
        if self._proxied and not self._refusal:
            self._enter(door.addresses.forwarded(request.headers.get_all("X-Forwarded-For")))
        try:
            if self._refusal:
                raise self._refusal
            if self._address:
                self._address.count_request()
        except Refusal as refusal:
            self._respond(request, refusal_response(refusal))
            return
        if request.path.partition("?")[0] != PATH:
            self._answering = asyncio.create_task(self._answer_page(request))
        elif door.allows_origin(request.headers):
            self._respond(request, self._websocket.accept(request))
        else:
            why = "this origin may not connect; the server's --allow-origin can name it"
            self._respond(request, text_response(HTTPStatus.FORBIDDEN, why))

    async def _answer_page(self, request: Request) -> None:
        try:
            response = await self._door.pages.answer(request)
        except Exception:
            log_bug("request_failed", op="http")
            response = text_response(HTTPStatus.INTERNAL_SERVER_ERROR, "the server failed")
        self._respond(request, response)

    def _respond(self, request: Request, response: Response) -> None:
        if not self._outbox.is_open or self._websocket.eof_sent:
            return
        if request.method == "HEAD":
            response.body = b""
        self._websocket.send_response(response)
        if self._websocket.state is State.OPEN:
            services = self._door.services
            self._session = Session(services, self._transport, self._outbox, self._address)
            self._timer.cancel()
            self._check_alive()
        self._flush()

    def _receive_frame(self, frame: Frame) -> None:
        opcode, session = frame.opcode, self._session
        if not (session and self._outbox.is_open):
            return
        if opcode is Opcode.TEXT:
            if frame.fin:
                session.receive(frame.data)
            else:
                self._fragments = bytearray(frame.data)
        elif opcode is Opcode.CONT and self._fragments is not None:
            self._fragments += frame.data
            if frame.fin:
                session.receive(self._fragments)
                self._fragments = None
        elif opcode is Opcode.BINARY and self._websocket.state is State.OPEN:
            self._websocket.fail(CloseCode.UNSUPPORTED_DATA, "requests are JSON in text frames")
            self._flush()

    def _flush(self) -> None:
        """Send what the protocol has to say: a response, a pong, a close."""
        outbox = self._outbox
        for data in self._websocket.data_to_send():
            if data:
                outbox.send(data)
            elif not self._transport.is_closing():
                with suppress(OSError):
                    self._transport.write_eof()
        if outbox.is_open and self._websocket.close_expected():
            outbox.is_open = False
            self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(self._patience, self.abort)

    def _check_alive(self) -> None:
        self._silences += 1
        if self._silences > 2:
            self._door.services.metrics.dropped.labels("silent_seconds").inc()
            self.abort()
            return
        self._timer = asyncio.get_running_loop().call_later(self._patience, self._check_alive)
        if self._silences == 2:
            self._websocket.send_ping(b"")
            self._flush()
