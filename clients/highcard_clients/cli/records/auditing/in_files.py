"""Auditing every record in some files. A tournament's games may come before it or after it."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Final, NamedTuple

from msgspec.structs import replace

from highcard.audit import Report, audit
from highcard.errors import BadInput
from highcard.streams.archive import parse_archive
from highcard.streams.log import RawLog
from highcard.streams.signing import Seal
from highcard.tournaments.archive import parse_tournament
from highcard.tournaments.audit import TournamentAudit
from highcard_clients.cli.records.archive_files import ArchiveFiles, Part
from highcard_clients.cli.records.auditing.parallel import in_order, jobs_for
from highcard_clients.cli.records.evidence import Evidence
from highcard_clients.cli.records.scratch import Scratch

# Two sound logs are the same exactly when these are: the last hash, and the seal.
Fingerprint = tuple[bytes, Seal | None]

_BYTES_A_TASK: Final = 2**20


class Audited(NamedTuple):
    place: str
    report: Report
    fingerprint: Fingerprint
    # A game that came after its tournament, whose report speaks for it.
    in_tournament: bool = False


def fingerprint_of(raw: RawLog) -> Fingerprint:
    return raw.rows[-1][2] if raw.rows else b"", raw.seal


def parsed(part: Part) -> RawLog:
    parse = parse_tournament if part.piece.is_tournament else parse_archive
    try:
        return parse(part.piece.data, part.piece.first_line)
    except BadInput as error:
        raise BadInput(f"cannot read {part.file}: {error}") from None


def audit_files(
    files: ArchiveFiles, evidence: Evidence, jobs: int | None = None
) -> Generator[Audited | BadInput]:
    """Yield the games in order, and then the tournaments. What cannot be read gives its error."""
    with Scratch[Part]() as logs, Scratch[Part | None]() as games:
        tournaments = _Tournaments(logs, games, evidence)
        tasks = _in_tasks(tournaments.set_aside(files.parts()))
        jobs = jobs or jobs_for(files.rough_count())
        with closing(in_order(partial(_audit_games, evidence), tasks, jobs)) as results:
            for audited in results:
                yield from audited
        yield from tournaments.audit(files.parts)


def _in_tasks(parts: Iterable[Part | BadInput]) -> Iterator[list[Part | BadInput]]:
    task: list[Part | BadInput] = []
    size = 0
    for part in parts:
        task.append(part)
        size += len(part.piece.data) if isinstance(part, Part) else 0
        if size >= _BYTES_A_TASK:
            yield task
            task, size = [], 0
    yield task


def _audit_games(evidence: Evidence, task: list[Part | BadInput]) -> list[Audited | BadInput]:
    found = (_audit_game(part, evidence) if isinstance(part, Part) else part for part in task)
    return [_without_log(each) if isinstance(each, Audited) else each for each in found]


def _audit_game(part: Part, evidence: Evidence, *, with_proof: bool = True) -> Audited | BadInput:
    try:
        raw = parsed(part)
        report = audit(raw, keys=evidence.keys, notes=evidence.notes(raw.id))
    except BadInput as error:
        return error
    report = evidence.with_proof(report, raw) if with_proof else report
    return Audited(part.place, report, fingerprint_of(raw))


def _without_log(audited: Audited) -> Audited:
    return audited._replace(report=replace(audited.report, log=None))


class _Tournaments:
    """Holds tournaments back until every file has been read, and with them the games they need."""

    def __init__(
        self, logs: Scratch[Part], games: Scratch[Part | None], evidence: Evidence
    ) -> None:
        self._logs = logs
        # None for a game that is needed and has not been met since its tournament.
        self._games = games
        self._evidence = evidence

    def set_aside(self, parts: Iterable[Part | BadInput]) -> Iterator[Part | BadInput]:
        """Yield the parts that belong to no tournament so far."""
        for number, part in enumerate(parts):
            if isinstance(part, BadInput):
                yield part
            elif part.piece.is_tournament:
                try:
                    needed = TournamentAudit(parsed(part), self._evidence.keys).games
                except BadInput as error:
                    yield error
                    continue
                self._logs[str(number)] = part
                for game_id in needed:
                    self._games[game_id] = self._games.get(game_id)
            elif self._is_awaited(part):
                self._games[part.piece.record_id] = part
            else:
                yield part

    def audit(
        self, reread: Callable[[], Iterable[Part | BadInput]]
    ) -> Iterator[Audited | BadInput]:
        with Scratch[Part]() as earlier:
            if any(part is None for _, part in self._games.items()):
                for part in reread():
                    if isinstance(part, Part) and self._is_awaited(part):
                        earlier[part.piece.record_id] = part
            for _, log in self._logs.items():
                yield from self._audit_one(log, earlier)

    def _audit_one(self, log: Part, earlier: Scratch[Part]) -> Iterator[Audited | BadInput]:
        raw = parsed(log)
        auditor = TournamentAudit(raw, self._evidence.keys)
        for game_id in auditor.games:
            later = self._games.get(game_id)
            if not (part := later or earlier.get(game_id)):
                continue
            game = _audit_game(part, self._evidence, with_proof=False)
            if isinstance(game, Audited):
                auditor.add_game(game.report)
                game = _without_log(game)._replace(in_tournament=True)
            if later:
                yield game
        report = self._evidence.with_proof(auditor.report(), raw)
        yield Audited(log.place, report, fingerprint_of(raw))

    def _is_awaited(self, part: Part) -> bool:
        game_id = part.piece.record_id
        return game_id in self._games and self._games.get(game_id) is None
