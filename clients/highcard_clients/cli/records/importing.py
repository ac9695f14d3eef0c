"""The work of `import`: audit every record, and then read the files again to store them."""

import asyncio
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, Final, NamedTuple

from msgspec.structs import replace

from highcard.errors import BadInput, HighcardError
from highcard.streams.log import Log, RawLog, read_game
from highcard.system.progress import Bar, progress_bar
from highcard.tournaments.audit import TournamentReport
from highcard_clients.cli.output import note, result
from highcard_clients.cli.records.archive_files import ArchiveFiles
from highcard_clients.cli.records.auditing.in_files import (
    Fingerprint,
    audit_files,
    fingerprint_of,
    parsed,
)
from highcard_clients.cli.records.evidence import Evidence
from highcard_clients.cli.records.scratch import Scratch

if TYPE_CHECKING:
    from highcard.store.store import Store

_LOOKED_UP_AT_ONCE: Final = 64


class _Sound(NamedTuple):
    place: str
    fingerprint: Fingerprint
    is_tournament: bool


def import_files(
    paths: Sequence[str], db: str | None, keys: Collection[str], max_bytes: int
) -> None:
    with (
        ArchiveFiles(paths, max_bytes) as files,
        Scratch[_Sound]() as sound,
        Scratch[None]() as known,
    ):
        _audit(files, Evidence(keys), sound)
        asyncio.run(_store(files, db, sound, known))
        for record_id, (_, (_, seal), is_tournament) in sound.items():
            outcome = "is already here" if record_id in known else "imported"
            kind = " (a tournament)" if is_tournament else ""
            result(f"{record_id}{kind} {outcome}, signed by {seal.key if seal else 'nobody'}\n")
        if not keys and len(known) < len(sound):
            note(
                "No key was pinned, so nothing shows whose signature that is; --key HEX checks it."
            )


def _audit(files: ArchiveFiles, evidence: Evidence, sound: Scratch[_Sound]) -> None:
    failures = 0
    with (
        progress_bar("Auditing", files.count() if sys.stderr.isatty() else None) as bar,
        closing(audit_files(files, evidence)) as findings,
    ):
        for finding in findings:
            if isinstance(finding, BadInput):
                raise BadInput(f"nothing was imported: {finding}")
            place, report, fingerprint, _ = finding
            bar.advance()
            if not (report.ok and report.game):
                with bar.aside():
                    note(f"{place} fails its audit: {report.failure}")
                failures += 1
            elif not (first := sound.get(report.game)):
                sound[report.game] = _Sound(
                    place, fingerprint, isinstance(report, TournamentReport)
                )
            elif first.fingerprint != fingerprint:
                twins = f"{first.place} and {place} are different games with the id {report.game}"
                raise _refused(twins)
    if failures:
        raise _refused("only archives that pass their audit are stored")


async def _store(
    files: ArchiveFiles, db: str | None, sound: Scratch[_Sound], known: Scratch[None]
) -> None:
    # SQLAlchemy takes long to import, and a file that is refused should not wait for it.
    from highcard.store.opening import open_store
    from highcard.store.tournaments.writing import add_sealed

    async with open_store(db, write=True) as store:
        await _find_known(store, sound, known)
        with (
            Scratch[RawLog]() as tournaments,
            progress_bar("Storing", len(sound) - len(known)) as bar,
        ):
            # One transaction, however long, since release 0.1.0 promises all or none.
            async with store.database.writing() as writer:
                await store.add_within(writer, _new_games(files, sound, known, tournaments, bar))
                for _, raw in tournaments.items():
                    await add_sealed(store, writer, raw)


async def _find_known(store: "Store", sound: Scratch[_Sound], known: Scratch[None]) -> None:
    from highcard.store.tournaments.reading import fetch_sealed

    records = sound.items()
    while page := dict(islice(records, _LOOKED_UP_AT_ONCE)):
        games = await store.fetch(page, hidden=True)
        stored = await fetch_sealed(store, page) | {one: game.raw for one, game in games.items()}
        for record_id, raw in stored.items():
            if fingerprint_of(raw) != page[record_id].fingerprint:
                raise _refused(
                    f"{page[record_id].place} has the id {record_id}, and the database holds a "
                    "different game, or the same with another seal, under that id"
                )
            known[record_id] = None


def _new_games(
    files: ArchiveFiles,
    sound: Scratch[_Sound],
    known: Scratch[None],
    tournaments: Scratch[RawLog],
    bar: Bar,
) -> Iterator[Log]:
    """Yield each game that is new once, and put each new tournament aside."""
    with Scratch[None]() as done:
        for part in files.parts() if len(known) < len(sound) else ():
            if isinstance(part, BadInput):
                raise part
            raw = replace(parsed(part), imported=True)
            audited = sound.get(raw.id)
            # Reading a log checks its chain, so the last hash vouches for all of it.
            if not audited or audited.fingerprint != fingerprint_of(raw):
                raise _refused(f"{part.file} changed while it was being read")
            if raw.id in known or raw.id in done:
                continue
            done[raw.id] = None
            bar.advance()
            if audited.is_tournament:
                tournaments[raw.id] = raw
            else:
                yield read_game(raw)
        if len(done) + len(known) < len(sound):
            raise _refused("a file changed while it was being read")


def _refused(reason: str) -> HighcardError:
    return HighcardError(f"nothing was imported: {reason}")
