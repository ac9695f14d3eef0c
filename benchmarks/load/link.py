"""A websocket client cut down to what a load needs, so that it costs less than any server."""

import socket
import struct
from typing import Final

from benchmarks.errors import Invalid, require

PATIENCE_SECONDS: Final = 60

_TEXT, _PING, _PONG = 0x81, 0x89, 0x8A
# Linux's number for it; the socket module has no name for this option.
_SO_TIMESTAMPNS: Final = 35
_TIMESPEC: Final = struct.Struct("ll")
_ANCILLARY_BYTES: Final = socket.CMSG_SPACE(_TIMESPEC.size)
_UPGRADE: Final = (
    "GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


class Link:
    """A blocking connection to a loopback port, with no compression."""

    def __init__(self, port: int, path: str) -> None:
        self.socket = socket.socket()
        # When the kernel got the latest bytes, so that a late read adds nothing to a latency.
        self.arrived_at = 0.0
        self._buffer = b""
        option = self.socket.setsockopt
        option(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        option(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
        # Python's own timeout would add a poll to every read.
        option(socket.SOL_SOCKET, socket.SO_RCVTIMEO, _TIMESPEC.pack(PATIENCE_SECONDS, 0))
        # A reset leaves no port in TIME_WAIT, and a run would use them all up.
        option(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.socket.connect(("127.0.0.1", port))
        self.socket.sendall(_UPGRADE.format(path=path, port=port).encode())
        while b"\r\n\r\n" not in self._buffer:
            self._fill()
        response, _, self._buffer = self._buffer.partition(b"\r\n\r\n")
        require(response.startswith(b"HTTP/1.1 101"), f"a connection was refused: {response!r}")

    def send(self, payload: bytes, kind: int = _TEXT) -> None:
        size = len(payload)
        length = bytes([0x80 | size]) if size < 126 else struct.pack("!BH", 0x80 | 126, size)
        # A mask of zeros leaves the payload as it is. The server still has to apply it.
        self.socket.sendall(b"%c%b\0\0\0\0%b" % (kind, length, payload))

    def receive(self) -> list[bytes]:
        """Return the messages that one read completes, and answer pings."""
        if messages := self._buffer and self._unframe():
            return messages
        self._fill()
        return self._unframe()

    def _fill(self) -> None:
        try:
            data, ancillary, _, _ = self.socket.recvmsg(65536, _ANCILLARY_BYTES)
        except OSError as error:
            raise Invalid(f"a server stopped answering: {error}") from None
        require(data, "a server closed a connection")
        self._buffer += data
        for _, _, stamp in ancillary:
            seconds, nanoseconds = _TIMESPEC.unpack(stamp)
            self.arrived_at = seconds + nanoseconds / 1e9

    def _unframe(self) -> list[bytes]:
        data, at, messages = self._buffer, 0, []
        while at + 2 <= len(data):
            kind, size, start = data[at], data[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if start + size > len(data):
                break
            at = start + size
            if kind == _TEXT:
                messages.append(data[start:at])
            elif kind == _PING:
                self.send(data[start:at], _PONG)
            else:
                raise Invalid(f"a server sent the frame {kind:#x}: {data[start:at]!r}")
        self._buffer = data[at:]
        return messages
