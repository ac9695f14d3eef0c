"""One game's archive, from a file or a server."""

from itertools import islice

from highcard.audit import audit
from highcard.errors import BadInput
from highcard.streams.archive import parse_archive
from highcard.streams.chain import canonical
from highcard.streams.checks import read_events
from highcard.streams.json_lines import read_objects
from highcard.streams.log import RawLog
from highcard_clients.cli.records.archive_files import ArchiveFiles
from highcard_clients.cli.records.source import View


def read_archive(name: str, max_bytes: int) -> "Archive":
    with ArchiveFiles([name], max_bytes) as files:
        first, *others = islice(files.parts(), 2)
    if isinstance(first, BadInput):
        raise first
    try:
        archive = Archive(first.piece.data)
    except BadInput as error:
        raise BadInput(f"cannot read {first.file}: {error}") from None
    for other in others:
        many = BadInput(f"{name} holds more than one game; `highcard import` stores them all")
        raise other if isinstance(other, BadInput) else many
    return archive


class Archive:
    """Nobody vouches for it, so it is audited before it is shown."""

    def __init__(self, data: bytes, *, imported: bool = False) -> None:
        self._data = data
        parsed = parse_archive(data)
        self.raw = RawLog(parsed.id, parsed.rows, parsed.seal, imported)

    def view(self) -> View:
        raw, game_id, report = self.raw, self.raw.id, audit(self.raw)
        signer = report.signer if raw.imported else None
        if report.ok and report.log:
            return View(game_id, report.log.events(), report.log.lines(), signer)
        lines = [canonical(fields) for _, fields in read_objects(self._data)]
        return View(game_id, read_events(raw.rows)[0], lines, signer, report.failure)
