"""What an audit is given besides the record."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from highcard.audit import Report
from highcard.audit.receipts import signing_keys
from highcard.errors import BadInput
from highcard.game.receipts import COPY_SUFFIX, Note, parse_notes
from highcard.ledger.checkpoints import MAX_CHECKPOINT_BYTES, Checkpoint
from highcard.ledger.inclusion import check_proof
from highcard.ledger.proofs import Proof
from highcard.rulesets.formats import parse_archive
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard.streams.file_kinds import what_it_is
from highcard.streams.log import RawLog
from highcard.streams.report import Check
from highcard.streams.stream import is_game_id
from highcard.system.reading import read_limited
from highcard.system.ruleset_files import load_catalog
from highcard.text.decoding import decode_text

T = TypeVar("T")


class Evidence:
    """Pinned keys; a file of receipts, or a folder with one a game; a proof; a checkpoint.

    Its rulesets are the built-in and installed ones, and those of `ruleset_files`. It is
    pickled for the processes that share an audit.
    """

    def __init__(
        self,
        keys: Collection[str] = (),
        receipts: Path | None = None,
        proof: Path | None = None,
        checkpoint: Path | None = None,
        max_bytes: int = MAX_ARCHIVE_BYTES,
        ruleset_files: Sequence[Path] = (),
    ) -> None:
        self.keys = keys
        self.rulesets = load_catalog(ruleset_files)
        self.receipts = receipts
        self.proof = _read(proof, Proof.parse, "proof") if proof else None
        self.checkpoint = _read(checkpoint, Checkpoint.parse, "checkpoint") if checkpoint else None
        if self.proof:
            # A ledger that extends a proof's checkpoint still holds the proof's entry.
            self.checkpoint = self.proof.checkpoint
        self._max_bytes = max_bytes
        self._folder = receipts if receipts and receipts.is_dir() else None
        self._by_game: dict[str, list[Note]] = defaultdict(list)
        if receipts and not self._folder:
            for kept in self._read_notes(receipts):
                self._by_game[kept.game].append(kept)

    def notes(self, game_id: str) -> Sequence[Note]:
        if path := self._folder and receipts_in(self._folder, game_id):
            return self._read_notes(path)
        return self._by_game.get(game_id, ())

    def with_proof(self, report: Report, raw: RawLog, *, if_its_own: bool = False) -> Report:
        if not self.proof or (if_its_own and not self.proof.sealing_of(raw.id)):
            return report
        return replace(report, checks=[*report.checks, check_proof(self.proof, raw, self.keys)])

    def of_absent(self, game_id: str) -> Check | None:
        """Return the failure that it is, if a game of which there is evidence cannot be found."""
        gone = f"game {game_id} is not there, running or ended"
        if self.notes(game_id):
            return Check("receipts", "failed", f"{gone}, though you hold its receipts")
        if self.proof and self.proof.sealing_of(game_id):
            return Check("ledger", "failed", f"{gone}, though you hold its proof")
        return None

    def kept_copy(self, game_id: str) -> tuple[RawLog, Path] | None:
        """Return the archive that a client saved beside its receipts, when it found a fault."""
        if not (self.receipts and self.notes(game_id)):
            return None
        path = (self._folder or self.receipts.parent) / f"{game_id}{COPY_SUFFIX}"
        if not path.is_file():
            return None
        data = read_limited(path, self._max_bytes, "--max-archive-bytes")
        try:
            return parse_archive(data), path
        except BadInput as error:
            raise BadInput(f"cannot read {path}: {error}") from None

    def games_played(self) -> Iterator[tuple[str, Collection[str]]]:
        """Yield each game that has receipts, with the keys that its server showed."""
        kept = (path.name[:16] for path in self._folder.glob("*.jsonl")) if self._folder else ()
        for game_id in filter(is_game_id, dict.fromkeys(kept or self._by_game)):
            if notes := self.notes(game_id):
                yield game_id, signing_keys(notes)

    def _read_notes(self, path: Path) -> list[Note]:
        data = read_limited(path, self._max_bytes, "--max-archive-bytes")
        try:
            return parse_notes(data)
        except BadInput as error:
            raise BadInput(f"cannot read {path}: {error}") from None


def receipts_in(folder: Path, game_id: str | None) -> Path | None:
    """Find a game's receipts under the name that our programs, or the browser, give them."""
    # The id comes from the log under audit, and must not be able to name another path.
    names = (f"{game_id}.jsonl", f"{game_id}-receipts.jsonl") if is_game_id(game_id) else ()
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _read(path: Path, parse: Callable[[str], T], noun: str) -> T:
    data = read_limited(path, MAX_CHECKPOINT_BYTES)
    try:
        return parse(decode_text(data))
    except (BadInput, UnicodeDecodeError) as error:
        cause = error if isinstance(error, BadInput) else "it is not UTF-8 or UTF-16 text"
        kind = what_it_is(data)
        other = f"; {kind}" if kind and f"is a {noun}" not in kind else ""
        raise BadInput(f"cannot read {path}: {cause}{other}") from None
