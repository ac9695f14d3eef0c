"""Messages as websocket frames, built once and then written to any number of sockets."""

from struct import pack
from typing import Final

import msgspec

from highcard.errors import Refusal
from highcard.protocol.base import BasePush, Done
from highcard.protocol.messages import Error, Failed

_FINAL_TEXT: Final = 0x81
_MAX_ERROR_LENGTH: Final = 400
_encode: Final = msgspec.json.Encoder().encode


def frame(message: Done | Failed | BasePush) -> bytes:
    return _framed(_encode(message))


def events_frame(game_id: str, lines: list[bytes], receipt: bytes = b"") -> bytes:
    """Frame an EventsPush around events, and any receipt, that are JSON already."""
    parts = game_id.encode(), b",".join(lines), receipt and b',"receipt":', receipt
    return _framed(b'{"push":"events","game":"%b","events":[%b]%b%b}' % parts)


def error_of(refusal: Refusal) -> Error:
    return Error(refusal.code, refusal.message[:_MAX_ERROR_LENGTH], refusal.retry_after)


def _framed(payload: bytes) -> bytes:
    # RFC 6455, section 5.2. A server's frames are not masked.
    size = len(payload)
    if size < 126:
        return pack("!BB", _FINAL_TEXT, size) + payload
    if size < 2**16:
        return pack("!BBH", _FINAL_TEXT, 126, size) + payload
    return pack("!BBQ", _FINAL_TEXT, 127, size) + payload
