"""Lines from standard input, without holding up the connection."""

import asyncio
import os
import sys
from contextlib import suppress
from typing import Final

from highcard.text.decoding import decode_text
from highcard_clients.cli.output import note
from highcard_clients.cli.tables.tasks import in_daemon_thread

_LONGEST_LINE: Final = 1024


def has_screen() -> bool:
    """Whether the full-screen app can run."""
    streams = (sys.stdin, sys.stdout, sys.stderr)
    is_terminal = all(stream and stream.isatty() for stream in streams)
    return is_terminal and os.environ.get("TERM") != "dumb"


class Keyboard:
    def __init__(self) -> None:
        self.is_interactive = os.isatty(0)
        self._pending: asyncio.Future[str | None] | None = None

    async def ask(self, question: str) -> str | None:
        note(question)
        return await self.line()

    async def line(self) -> str | None:
        """Return the next line, trimmed and in lower case, or None at the end of the input."""
        if sys.stdin is None:
            # It was closed, so descriptor 0 now belongs to something else.
            return None
        if self._pending is None:
            self._pending = in_daemon_thread(_read_line)
        # A read cannot be cancelled, so its line is kept for the next to ask.
        line = await asyncio.shield(self._pending)
        self._pending = None
        return line


def _read_line() -> str | None:
    raw = b""
    with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as unbuffered:
        raw = unbuffered.readline(_LONGEST_LINE)
    return decode_text(raw, "replace").strip().lower() if raw else None
