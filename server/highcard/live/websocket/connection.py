"""One websocket, from its upgrade to its close, around the I/O-free protocol of `websockets`.

It has no task of its own while it is idle, which is what keeps a spectator cheap.
"""

import asyncio
import random
from contextlib import suppress
from typing import Any, Final, cast

from uvicorn import Config
from uvicorn.server import ServerState
from websockets import CloseCode, Frame, Opcode, Protocol, Request, Side, State
from websockets.frames import apply_mask  # type: ignore[attr-defined]
from websockets.server import ServerProtocol

from highcard.live.admission.admission import Visitor
from highcard.live.sending.outbox import Outbox
from highcard.live.websocket.endpoint import Endpoint
from highcard.live.websocket.handshake import response_to
from highcard.live.websocket.session import Session

_GOODBYE_SECONDS: Final = 2


class Connection(asyncio.Protocol):
    """uvicorn makes one for an upgrade, and hands it the transport and the request's bytes."""

    __slots__ = (
        *("_all", "_endpoint", "_fragments", "_outbox", "_session", "_silences", "_timer"),
        *("_plain_bytes", "_transport", "_unparsed", "_visitor", "_websocket"),
    )

    def __init__(
        self, config: Config, server_state: ServerState, app_state: dict[str, Any]
    ) -> None:
        self._all = cast(set[object], server_state.connections)
        self._endpoint: Endpoint = app_state["endpoint"]
        self._visitor: Visitor = app_state["visitor"]
        self._outbox: Outbox = app_state["outbox"]
        self._websocket: Protocol = ServerProtocol()
        self._session: Session | None = None
        self._fragments: bytearray | None = None
        self._silences = 0
        # Bytes that the parser has of a frame, and the longest message that may go around it.
        self._unparsed, self._plain_bytes = 0, -1

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        # A crowd that arrives at once, as after a restart, is not to be pinged at once for ever.
        first_check = self._patience * random.uniform(1, 2)
        self._timer = asyncio.get_running_loop().call_later(first_check, self._check_alive)
        self._all.add(self)

    def data_received(self, data: bytes) -> None:
        self._silences = 0
        size = len(data) - 6
        # Nearly every read is one short, whole, masked text frame. Taking that here spares a
        # play the parser's generators, which are a tenth of all the Python that it runs.
        is_plain = 0 <= size < 126 and data[0] == 0x81 and data[1] == 0x80 | size
        if is_plain and size <= self._plain_bytes and self._session and self._outbox.is_open:
            self._session.receive(apply_mask(data[6:], data[2:6]))
        else:
            self._parse(data)

    def pause_writing(self) -> None:
        self._outbox.backed_up()

    def resume_writing(self) -> None:
        self._outbox.cleared()

    def connection_lost(self, exc: Exception | None) -> None:
        self._outbox.closed()
        self._timer.cancel()
        self._all.discard(self)
        self._endpoint.admission.leave(self._visitor)
        # The parser is a generator that refers to its owner; this spares the collector a cycle.
        self._websocket.parser.close()
        if self._session:
            self._session.close()

    async def finish(self) -> None:
        """Answer what is under way, and then say that the server is going away."""
        if self._session and self._session.worker:
            await asyncio.wait([self._session.worker], timeout=_GOODBYE_SECONDS)
        if self._websocket.state is State.OPEN:
            self._websocket.send_close(CloseCode.GOING_AWAY, "the server is shutting down")
            self._flush()

    def abort(self) -> None:
        self._outbox.abort()

    @property
    def _patience(self) -> float:
        return self._endpoint.limits.silent_seconds / 2

    def _parse(self, data: bytes) -> None:
        websocket = self._websocket
        self._unparsed += len(data)
        websocket.receive_data(data)
        for event in websocket.events_received():
            if isinstance(event, Frame):
                self._unparsed -= _least_wire_size(event)
                self._receive_frame(event)
            elif isinstance(event, Request):
                self._open(cast(ServerProtocol, websocket), event)
        if websocket is not self._websocket:
            websocket.parser.close()
        is_between_messages = not self._unparsed and self._fragments is None
        self._plain_bytes = self._endpoint.limits.message_bytes if is_between_messages else -1
        if self._websocket.writes:
            self._flush()

    def _open(self, handshake: ServerProtocol, request: Request) -> None:
        endpoint = self._endpoint
        handshake.send_response(response_to(handshake, request, self._visitor, endpoint.admission))
        self._flush()
        if handshake.state is State.OPEN:
            # The handshake's parser would keep the request's headers for as long as it lives.
            self._websocket = Protocol(Side.SERVER, max_size=endpoint.limits.message_bytes)
            self._session = endpoint.new_session(
                self._transport, self._outbox, self._visitor.address
            )
            self._silences, self._unparsed = 1, 0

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
        if self._silences > 2 or self._websocket.state is not State.OPEN:
            self._endpoint.count_silent()
            self.abort()
            return
        self._timer = asyncio.get_running_loop().call_later(self._patience, self._check_alive)
        if self._silences == 2:
            self._websocket.send_ping(b"")
            self._flush()


def _least_wire_size(frame: Frame) -> int:
    """RFC 6455, section 5.2. A client that pads its lengths merely stays on the parser's path."""
    size = len(frame.data)
    return size + (6 if size < 126 else 8 if size < 2**16 else 14)
