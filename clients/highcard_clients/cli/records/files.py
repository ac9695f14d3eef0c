"""Archives and other files that a user names."""

from collections.abc import Callable
from typing import TypeVar

from highcard.errors import BadInput
from highcard.record.archive import parse_archive
from highcard.record.audit import Report, audit
from highcard.record.audit.integrity import read_events
from highcard.record.chain import canonical
from highcard.record.json_lines import read_objects
from highcard.record.log import RawLog
from highcard.system.reading import read_limited, shown_name
from highcard_clients.cli.records.source import View, Witness

T = TypeVar("T")


def read_file(name: str, max_bytes: int, parse: Callable[[bytes], T]) -> T:
    data = read_limited(name, max_bytes, "--max-archive-bytes")
    try:
        return parse(data)
    except BadInput as error:
        raise BadInput(f"cannot read {shown_name(name)}: {error}") from None


class Archive:
    """A source of one game. Nobody vouches for it, so it is audited before it is shown."""

    def __init__(self, data: bytes, *, imported: bool = False) -> None:
        self._data = data
        parsed = parse_archive(data)
        self.raw = RawLog(parsed.game_id, parsed.rows, parsed.seal, imported)

    async def find(self, game: str) -> str:
        return self.raw.game_id

    async def view(self, game_id: str) -> View:
        raw, report = self.raw, audit(self.raw)
        signer = report.signer if raw.imported else None
        if report.ok and report.log:
            return View(game_id, report.log.events(), report.log.lines(), signer)
        lines = [canonical(fields) for _, fields in read_objects(self._data)]
        return View(game_id, read_events(raw.rows)[0], lines, signer, report.failure)

    async def audit(self, game_id: str, witness: Witness) -> Report:
        return audit(self.raw, keys=witness.keys, notes=witness.notes(game_id))
