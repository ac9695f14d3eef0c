"""However a client's bytes are cut into reads, they mean the same."""

import json
from types import SimpleNamespace

import pytest
from websockets import Frame, Opcode

from highcard.live.admission.admission import Admission, Visitor
from highcard.live.limits import Limits
from highcard.live.monitoring.metrics import Metrics
from highcard.live.sending.outbox import Outbox, Outboxes
from highcard.live.websocket.connection import Connection

UPGRADE = (
    b"GET /v1 HTTP/1.1\r\nHost: here\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def masked(payload, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)


def received_from(*reads, **limits):
    """Return the messages that reach a session, and whether the connection is still open."""
    limits, messages = Limits(**limits), []
    session = SimpleNamespace(receive=lambda data: messages.append(bytes(data)), close=list)
    endpoint = SimpleNamespace(
        limits=limits, admission=Admission(limits, (), ()), new_session=lambda *_: session
    )
    transport = SimpleNamespace(
        set_write_buffer_limits=max, write=len, is_closing=bool, write_eof=list
    )
    outbox = Outbox(transport, Outboxes(limits, Metrics()))
    state = {"endpoint": endpoint, "visitor": Visitor(), "outbox": outbox}
    connection = Connection(None, SimpleNamespace(connections=set()), state)
    connection.connection_made(transport)
    for data in (UPGRADE, *reads):
        connection.data_received(data)
    is_open = outbox.is_open
    connection.connection_lost(None)
    return messages, is_open


async def test_a_cut_at_any_byte_changes_nothing():
    messages = [json.dumps({"id": 1, "op": "ping"}).encode(), b"x" * 126, b"", b"y" * 125]
    frames = [masked(message) for message in messages]
    frames.insert(2, masked(b"", Opcode.PING))
    stream = b"".join(frames)
    assert received_from(*frames) == (messages, True)
    for cut in range(1, len(stream)):
        assert received_from(stream[:cut], stream[cut:], frames[0]) == (
            [*messages, messages[0]],
            True,
        )


async def test_a_payload_that_looks_like_a_frame_is_not_taken_for_one():
    inner = masked(b"inner")
    header = bytes([0x81, 0x80 | len(inner)]) + bytes(4)
    assert received_from(header, inner) == ([inner], True)


@pytest.mark.parametrize(
    ("reads", "limits"),
    [
        ([masked(b"begun", fin=False), masked(b"another")], {}),
        ([masked(b"eleven byte")], {"message_bytes": 10}),
        ([masked(b"", Opcode.CLOSE), masked(b"late")], {}),
    ],
)
async def test_a_short_frame_is_held_to_the_protocol_too(reads, limits):
    assert received_from(*reads, **limits) == ([], False)
