"""The records in the files and folders that a user names, read one at a time."""

import gzip
import io
import os
import zlib
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Final, NamedTuple, Self, cast

from highcard.errors import BadInput
from highcard.rulesets.formats import parse_archive
from highcard.services.scratch import Scratch
from highcard.services.source import Batch, Kind, Record, Source, Withdrawal
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard.streams.file_kinds import ARCHIVE, RECEIPTS, what_it_is
from highcard.streams.many_archives import Piece, TooLarge, split_archives
from highcard.system.reading import STANDARD_INPUT, opened, over_the_limit, shown_name
from highcard.tournaments.audit import TournamentAudit
from highcard.tournaments.log import parse_tournament

_BYTES_A_BATCH: Final = 2**20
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

    def record(self, *, as_game: bool = False) -> Record | BadInput:
        data, first_line = self.piece
        kind: Kind = "tournament" if self.piece.is_tournament and not as_game else "game"
        try:
            raw = (parse_archive if kind == "game" else parse_tournament)(data, first_line)
        except BadInput as error:
            return BadInput(f"cannot read {self.file}: {error}")
        return Record(raw, kind, data, self.place)


class _Parts(NamedTuple):
    parts: Sequence[Part | BadInput]

    async def records(self) -> Iterable[Record | BadInput]:
        return (part.record() if isinstance(part, Part) else part for part in self.parts)


class FileSource(Source):
    """Use it in `with`. It can be read again: what came through a pipe is kept in a file."""

    counts_exactly = False

    def __init__(self, names: Sequence[str], max_bytes: int = MAX_ARCHIVE_BYTES) -> None:
        # Why each game is missing that the files themselves say was withdrawn.
        self.withdrawn: dict[str, str] = {}
        self._names = names
        self._max_bytes = max_bytes
        self._copies: dict[str, IO[bytes]] = {}
        self._stack = ExitStack()
        # A tournament's games may come before it or after it, so a scan holds it back.
        self._tournaments = self._stack.enter_context(Scratch[Record]())
        # The games that they need, and whether each came after its tournament. None until met.
        self._needed = self._stack.enter_context(Scratch[tuple[Part, bool] | None]())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    async def find(self, text: str, kind: Kind = "game") -> str:
        return text

    async def fetch(self, record_id: str, kind: Kind = "game") -> Record:
        """Return the one game that there is, whatever its id."""
        first, *others = islice(self._parts(), 2)
        record = first.record(as_game=True) if isinstance(first, Part) else first
        if isinstance(record, BadInput):
            raise record
        for other in others:
            many = f"{self._names[0]} holds more than one game; `highcard import` stores them all"
            raise other if isinstance(other, BadInput) else BadInput(many)
        return record

    async def fetch_games(self, ids: Sequence[str]) -> AsyncIterator[Record | Withdrawal]:
        for game_id in ids:
            if found := self._needed.get(game_id):
                if isinstance(record := found[0].record(), Record):
                    yield record._replace(in_tournament=found[1])
            elif game_id in self.withdrawn:
                yield Withdrawal(game_id, self.withdrawn[game_id])

    async def scan_games(self) -> AsyncIterator[Batch]:
        batch: list[Part | BadInput] = []
        size = 0
        for part in self._without_tournaments():
            batch.append(part)
            size += len(part.piece.data) if isinstance(part, Part) else 0
            if size >= _BYTES_A_BATCH:
                yield _Parts(batch)
                batch, size = [], 0
        yield _Parts(batch)

    async def scan_tournaments(self) -> AsyncIterator[Record]:
        if any(found is None for _, found in self._needed.items()):
            for part in self._parts():
                if isinstance(part, Part) and self._is_needed(part):
                    self._needed[part.piece.record_id] = part, False
        for _, record in self._tournaments.items():
            yield record

    def records(self) -> Iterator[Record | BadInput]:
        return (part.record() if isinstance(part, Part) else part for part in self._parts())

    def _without_tournaments(self) -> Iterator[Part | BadInput]:
        for number, part in enumerate(self._parts()):
            if isinstance(part, BadInput) or not (
                part.piece.is_tournament or self._is_needed(part)
            ):
                yield part
            elif isinstance(record := part.record(), BadInput):
                yield record
            elif record.kind == "game":
                self._needed[part.piece.record_id] = part, True
            else:
                self._tournaments[str(number)] = record
                for game_id in TournamentAudit(record.raw).games:
                    self._needed[game_id] = self._needed.get(game_id)

    def _is_needed(self, part: Part) -> bool:
        game_id = part.piece.record_id
        return game_id in self._needed and self._needed.get(game_id) is None

    def _parts(self) -> Iterator[Part | BadInput]:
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

    async def count(self) -> int:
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
                piece, withdrawn = piece.without_withdrawals()
                self.withdrawn |= withdrawn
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
