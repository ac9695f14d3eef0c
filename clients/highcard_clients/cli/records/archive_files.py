"""The archives in the files and folders that a user names, read one record at a time."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Final, NamedTuple, Self, cast

from highcard.errors import BadInput
from highcard.streams.file_kinds import ARCHIVE, RECEIPTS, what_it_is
from highcard.streams.many_archives import Piece, TooLarge, split_archives
from highcard.system.reading import STANDARD_INPUT, opened, over_the_limit, shown_name

_SUFFIXES: Final = (".jsonl", ".gz")
_CHUNK_BYTES: Final = 2**16
_COPIED_IN_MEMORY: Final = 2**20
_GZIP_MAGIC: Final = b"\x1f\x8b"
_USUAL_GAME_BYTES: Final = 25_000
_USUAL_COMPRESSION: Final = 4


class Part(NamedTuple):
    """One record of a file."""

    file: str
    piece: Piece

    @property
    def place(self) -> str:
        line = self.piece.first_line
        return self.file if line == 1 else f"{self.file}, line {line}"


class ArchiveFiles:
    """Use it in `with`. It can be read again: what came through a pipe is kept in a file."""

    def __init__(self, names: Sequence[str], max_bytes: int) -> None:
        self._names = names
        self._max_bytes = max_bytes
        self._copies: dict[str, IO[bytes]] = {}
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def parts(self) -> Iterator[Part | BadInput]:
        """A file that cannot be read gives its error, and does not stop the rest."""
        for name in self._names:
            is_folder, found = _is_folder(name), False
            for file in _files_in(name) if is_folder else [name]:
                for part in self._parts_of(file):
                    # A folder of downloads holds the receipts beside the archives.
                    if is_folder and isinstance(part, Part) and _is_receipts(part):
                        continue
                    found = True
                    yield part
            if not found:
                yield BadInput(f"{name} holds no archives: no file's name ends in .jsonl or .gz")

    def count(self) -> int | None:
        """Read them all once over, unless one is a pipe."""
        if any(map(_is_pipe, self._names)):
            return None
        return sum(1 for _ in self.parts())

    def rough_count(self) -> int:
        """Guess the number of games from the sizes alone."""
        files = (file for name in self._names for file in [name, *_files_in(name)])
        sizes = (
            Path(file).stat().st_size * (_USUAL_COMPRESSION if file.endswith(".gz") else 1)
            for file in files
            if os.path.isfile(file)  # noqa: PTH113
        )
        return sum(sizes) // _USUAL_GAME_BYTES

    def _parts_of(self, file: str) -> Iterator[Part | BadInput]:
        shown = shown_name(file)
        try:
            for piece in split_archives(self._chunks(file), self._max_bytes):
                yield Part(shown, piece)
        except TooLarge as error:
            kind, place = what_it_is(error.piece.data), Part(shown, error.piece).place
            excess = f"{place} is {over_the_limit(error.max_bytes, '--max-archive-bytes')}"
            yield BadInput(excess if kind in (None, ARCHIVE) else f"{excess}; {kind}")
        except UnicodeDecodeError:
            yield BadInput(f"cannot read {shown}: it is not UTF-8 or UTF-16 text, or is cut short")
        except (EOFError, zlib.error):
            yield BadInput(f"cannot read {shown}: its compressed data is damaged or cut short")
        except BadInput as error:
            yield error

    def _chunks(self, file: str) -> Iterator[bytes]:
        if copy := self._copies.get(file):
            copy.seek(0)
            yield from iter(partial(copy.read, _CHUNK_BYTES), b"")
            return
        if _is_pipe(file):
            spool = SpooledTemporaryFile(_COPIED_IN_MEMORY)  # noqa: SIM115
            copy = self._copies[file] = self._stack.enter_context(spool)
        with opened(file) as raw:
            buffered = io.BufferedReader(cast(io.RawIOBase, raw))
            try:
                is_gzip = buffered.peek(2).startswith(_GZIP_MAGIC)
                stream = gzip.GzipFile(fileobj=buffered) if is_gzip else buffered
                while chunk := stream.read(_CHUNK_BYTES):
                    if copy:
                        copy.write(chunk)
                    yield chunk
            finally:
                buffered.detach()


def _is_folder(name: str) -> bool:
    return name != STANDARD_INPUT and os.path.isdir(name)  # noqa: PTH112


def _is_pipe(name: str) -> bool:
    # Unlike pathlib's, these tests do not raise for a name that is too long.
    return name == STANDARD_INPUT or not (os.path.isfile(name) or _is_folder(name))  # noqa: PTH113


def _files_in(folder: str) -> Iterator[str]:
    """Walk a folder in order of name, past whatever is hidden."""
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if name.lower().endswith(_SUFFIXES) and not name.startswith("."):
                yield str(Path(parent, name))
    # Opening one of these gives its error.
    yield from (error.filename for error in unreadable if _is_folder(error.filename))


def _is_receipts(part: Part) -> bool:
    return what_it_is(part.piece.data) == RECEIPTS
