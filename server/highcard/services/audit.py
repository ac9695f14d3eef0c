"""Auditing one record of a source, or all of them and its ledger."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from highcard.audit import Report, audit
from highcard.errors import BadInput, Refusal, Withdrawn
from highcard.ledger.entries import Sealing, game_sealed, tournament_sealed
from highcard.ledger.report import LedgerReport
from highcard.services.evidence import Evidence
from highcard.services.ledger import LedgerAudit, Sealed
from highcard.services.parallel import in_order, jobs_for
from highcard.services.scratch import Scratch
from highcard.services.source import Batch, Record, Source, Withdrawal
from highcard.streams.finding import whole_id
from highcard.streams.log import RawLog
from highcard.streams.report import skipped
from highcard.streams.signing import Seal
from highcard.system.stages import Progress, Stage, unwatched
from highcard.tournaments.audit import TournamentAudit, TournamentReport

# Two sound logs are the same exactly when these are: the last hash, and the seal.
Fingerprint = tuple[bytes, Seal | None]


class Audited(NamedTuple):
    """What is kept of a record's audit. Its report holds no log."""

    report: Report
    place: str | None
    fingerprint: Fingerprint
    sealed: Sealed | None
    is_unlisted: bool
    # A game whose tournament's report speaks for it.
    in_tournament: bool

    @classmethod
    def of(cls, record: Record, report: Report) -> "Audited":
        raw, fingerprint = record.raw, fingerprint_of(record.raw)
        due, is_unlisted = _entry_due(raw, report)
        sealed = None
        if raw.seal:
            own_key = None if raw.imported else raw.seal.key
            sealed = Sealed(raw.id, record.kind, fingerprint[0], due, record.withdrawn, own_key)
        report = replace(report, log=None)
        return cls(report, record.place, fingerprint, sealed, is_unlisted, record.in_tournament)


def fingerprint_of(raw: RawLog) -> Fingerprint:
    return raw.rows[-1][2] if raw.rows else b"", raw.seal


def audit_game(record: Record, evidence: Evidence) -> Report:
    notes = evidence.notes(record.raw.id)
    return audit(
        record.raw,
        keys=evidence.keys,
        notes=notes,
        beside=record.beside,
        rulesets=evidence.rulesets,
    )


async def audit_tournament(
    source: Source, record: Record, evidence: Evidence
) -> AsyncGenerator[Audited]:
    """Yield the games that a scan has left to it, and last the tournament itself."""
    auditor = TournamentAudit(record.raw, evidence.keys, must_end=not record.check_derived)
    async for game in source.fetch_games(auditor.games):
        if isinstance(game, Withdrawal):
            auditor.add_withdrawn(game.id)
            continue
        auditor.add_game(report := audit_game(game, evidence))
        if game.in_tournament:
            yield Audited.of(game, report)
    report = auditor.report()
    if record.check_derived and report.tournament:
        report.checks.append(record.check_derived(report.tournament))
    yield Audited.of(record, report)


async def audit_record(source: Source, record: Record, evidence: Evidence) -> Report:
    if record.kind == "game":
        return audit_game(record, evidence)
    return [one async for one in audit_tournament(source, record, evidence)][-1].report


async def audit_one(source: Source, text: str, evidence: Evidence) -> Report:
    """Audit the game or tournament that a user names. Evidence can outlast the record."""
    try:
        record = await source.named(text)
    except Refusal as refusal:
        game_id = whole_id(text)
        if game_id and isinstance(refusal, Withdrawn):
            if kept := _audit_kept_copy(game_id, evidence):
                return kept.report
        elif game_id and refusal.code == "unknown_game" and (gone := evidence.of_absent(game_id)):
            return Report(game_id, 0, False, None, False, [gone], [], None)
        raise
    report = evidence.with_proof(await audit_record(source, record, evidence), record.raw)
    if record.withdrawn:
        copy = f"it is {record.withdrawn} on its server; this is the mirror's copy"
        report.checks.append(skipped("ledger", copy))
    return report


async def audit_all(
    source: Source, evidence: Evidence, jobs: int | None = None, progress: Progress = unwatched
) -> AsyncGenerator[Audited | BadInput | LedgerReport]:
    """Yield the games, the tournaments and then the ledger. What cannot be read gives its error."""
    ledger = await source.ledger()
    # With a ledger, a proof stands for its checkpoint, and not for any one game.
    findings = _audit_records(source, evidence, jobs, progress, prove=not ledger)
    with Scratch[Sealed]() as doubts:
        matching = LedgerAudit(ledger, evidence, doubts) if ledger else None
        async with aclosing(findings):
            async for found in findings:
                if matching and isinstance(found, Audited):
                    if found.sealed:
                        matching.add(found.sealed)
                    # An unlisted record's id is the key to it, so only a fault gives it away.
                    if found.is_unlisted and found.report.ok:
                        found = found._replace(report=replace(found.report, game=None))
                yield found
        if ledger and matching:
            for game_id in await matching.conclude():
                kept = _audit_kept_copy(game_id, evidence)
                ledger.report.withdrew_played(game_id, has_copy=bool(kept))
                if kept:
                    yield kept
            yield ledger.report


async def _audit_records(
    source: Source, evidence: Evidence, jobs: int | None, progress: Progress, *, prove: bool
) -> AsyncGenerator[Audited | BadInput]:
    total = await source.count()
    stage = Stage(progress, "Auditing", total if source.counts_exactly else None)
    work = partial(_audit_batch, evidence, prove)
    async with aclosing(in_order(work, source.scan_games(), jobs or jobs_for(total))) as batches:
        async for batch in batches:
            stage.advance(len(batch))
            for found in batch:
                yield found
    async for record in source.scan_tournaments():
        async for found in audit_tournament(source, record, evidence):
            if prove and not found.in_tournament:
                found = found._replace(report=evidence.with_proof(found.report, record.raw))
            stage.advance(found.in_tournament)
            yield found


async def _audit_batch(evidence: Evidence, prove: bool, batch: Batch) -> list[Audited | BadInput]:
    def audited(record: Record) -> Audited:
        report = audit_game(record, evidence)
        return Audited.of(record, evidence.with_proof(report, record.raw) if prove else report)

    return [audited(one) if isinstance(one, Record) else one for one in await batch.records()]


def _audit_kept_copy(game_id: str, evidence: Evidence) -> Audited | None:
    """Hold what a player's client saved of a game, since withdrawn, to that player's receipts."""
    if not (kept := evidence.kept_copy(game_id)):
        return None
    record = Record(kept[0], place=str(kept[1]))
    report = evidence.with_proof(audit_game(record, evidence), record.raw, if_its_own=True)
    withdrawn = f"the operator has withdrawn the game, so this is your copy, {record.place}"
    report.checks.append(skipped("ledger", withdrawn))
    return Audited.of(record, report)


def _entry_due(raw: RawLog, report: Report) -> tuple[Sealing | None, bool]:
    """Return the entry that a record should have, if its log shows it, and if it is unlisted."""
    head = fingerprint_of(raw)[0]
    if isinstance(report, TournamentReport) and (state := report.tournament):
        unlisted = state.settings.unlisted
        due = tournament_sealed(raw.id, state.at, head, unlisted=unlisted, version=state.version)
        return due, unlisted
    if not report.log:
        return None, False
    game, imported = report.log.state, bool(raw.imported)
    unlisted, number = game.created.unlisted, game.created.format
    entry = game_sealed(raw.id, game.at, head, unlisted=unlisted, imported=imported, format=number)
    return entry, unlisted
