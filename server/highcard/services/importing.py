"""Importing: audit every record, and then read the files again to store them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing
from itertools import islice
from typing import Final, NamedTuple

from msgspec.structs import replace

from highcard.errors import BadInput, HighcardError
from highcard.rulesets.formats import read_game
from highcard.services.audit import Audited, Fingerprint, audit_all, fingerprint_of
from highcard.services.evidence import Evidence
from highcard.services.file_source import FileSource
from highcard.services.scratch import Scratch
from highcard.services.source import Kind, Record
from highcard.store.opening import open_store
from highcard.store.projection import PAUSE_SECONDS
from highcard.store.store import Store
from highcard.store.tournaments import add_sealed
from highcard.system.stages import Progress, Stage, unwatched
from highcard.text.wording import counted
from highcard.tournaments.audit import TournamentReport

_LOOKED_UP_AT_ONCE: Final = 64
# Few enough that a server's plays wait only some milliseconds behind one commit.
_STORED_AT_ONCE: Final = 16


class Imported(NamedTuple):
    id: str
    kind: Kind
    place: str | None
    fingerprint: Fingerprint
    rules_checked: bool
    # Of a tournament that is left out: a game that its server has withdrawn.
    lacks: str | None = None
    is_new: bool = True


async def import_files(
    files: FileSource,
    db: str | None,
    evidence: Evidence,
    on_failure: Callable[[Audited], None],
    progress: Progress = unwatched,
) -> AsyncIterator[Imported]:
    """Store nothing unless every record passes and fits the database. Then yield each."""
    with Scratch[Imported]() as sound, Scratch[Imported]() as passed_over:
        await _audit(files, evidence, sound, on_failure, progress)
        async with open_store(db, write=True, progress=progress) as store:
            await _pass_over(store, sound, passed_over)
            stage = Stage(progress, "Storing", len(sound) - len(passed_over))
            await _store(store, _new_records(files, sound, passed_over), stage)
        for record_id, imported in sound.items():
            yield passed_over.get(record_id) or imported


async def _audit(
    files: FileSource,
    evidence: Evidence,
    sound: Scratch[Imported],
    on_failure: Callable[[Audited], None],
    progress: Progress,
) -> None:
    has_failed = False
    async with aclosing(audit_all(files, evidence, progress=progress)) as findings:
        async for found in findings:
            if not isinstance(found, Audited):
                raise BadInput(f"nothing was imported: {found}")
            report = found.report
            if not (report.ok and report.game):
                on_failure(found)
                has_failed = True
            elif not (first := sound.get(report.game)):
                kind: Kind = "game"
                lacks = None
                if isinstance(report, TournamentReport) and report.tournament:
                    kind, games = "tournament", report.tournament.decided_games()
                    lacks = next((game for game in games if game not in sound), None)
                sound[report.game] = Imported(
                    report.game, kind, found.place, found.fingerprint, report.rules_checked, lacks
                )
            elif first.fingerprint != found.fingerprint:
                twins = f"{first.place} and {found.place} are different games"
                raise _refused(f"{twins} with the id {report.game}")
    if has_failed:
        raise _refused("only archives that pass their audit are stored")


async def _store(store: Store, records: Iterator[Record], stage: Stage) -> None:
    """Store all or none, unless a server's plays would have to wait for that."""
    stored, is_last = 0, False
    try:
        while not is_last:
            async with store.database.writing() as writer:
                is_served = await store.database.is_served(writer)
                while batch := list(islice(records, _STORED_AT_ONCE)):
                    logs = [read_game(one.raw) for one in batch if one.kind == "game"]
                    await store.add_within(writer, logs)
                    for tournament in (one.raw for one in batch if one.kind == "tournament"):
                        await add_sealed(store, writer, tournament)
                    stage.advance(len(batch))
                    if is_served:
                        break
            stored, is_last = stored + len(batch), not batch
            await asyncio.sleep(PAUSE_SECONDS)
    except HighcardError as error:
        if not stored:
            raise
        done = f"{counted(stored, 'record')} had been stored; import again for the rest"
        raise HighcardError(f"{error} ({done})") from None


async def _pass_over(
    store: Store, sound: Scratch[Imported], passed_over: Scratch[Imported]
) -> None:
    """Find the records that are here already, and the tournaments that lack a game.

    A ledger that entered such a tournament could not account for that game, so its mirrors would
    take the game for one that it had dropped.
    """
    records = sound.items()
    while page := dict(islice(records, _LOOKED_UP_AT_ONCE)):
        games = await store.fetch(page, None, hidden=True)
        stored = {one: game.raw for one, game in games.items()}
        for record_id, raw in stored.items():
            if fingerprint_of(raw) != page[record_id].fingerprint:
                raise _refused(
                    f"{page[record_id].place} has the id {record_id}, and the database holds a "
                    "different game, or the same with another seal, under that id"
                )
            passed_over[record_id] = page[record_id]._replace(is_new=False, lacks=None)
        for record_id, one in page.items():
            if one.lacks and record_id not in stored:
                passed_over[record_id] = one._replace(is_new=False)
        for game_id, head in (await store.pruned_heads(page)).items():
            if head != page[game_id].fingerprint[0]:
                raise _refused(f"a different game with the id {game_id} was pruned here")


def _new_records(
    files: FileSource, sound: Scratch[Imported], passed_over: Scratch[Imported]
) -> Iterator[Record]:
    """Yield each once. Tournaments come last, so that none is ever stored without its games."""
    changed = HighcardError("a file changed while it was being read")
    with Scratch[None]() as done, Scratch[Record]() as tournaments:
        for record in files.records() if len(passed_over) < len(sound) else ():
            if isinstance(record, BadInput):
                raise record
            raw = replace(record.raw, imported=True)
            audited = sound.get(raw.id)
            # Reading a log checks its chain, so the last hash vouches for all of it.
            if not audited or audited.fingerprint != fingerprint_of(raw):
                raise changed
            if raw.id in passed_over or raw.id in done:
                continue
            done[raw.id] = None
            if record.kind == "tournament":
                tournaments[raw.id] = Record(raw, record.kind)
            else:
                yield Record(raw)
        if len(done) + len(passed_over) < len(sound):
            raise changed
        yield from (tournament for _, tournament in tournaments.items())


def _refused(reason: str) -> HighcardError:
    return HighcardError(f"nothing was imported: {reason}")
