"""The work of `export` and `import`."""

import asyncio
import sys
from collections.abc import Collection, Sequence

from highcard.errors import HighcardError, Refusal
from highcard.record.archive import parse_archive
from highcard.record.audit import audit
from highcard.record.log import Log, RawLog
from highcard_clients.cli.output import note, result
from highcard_clients.cli.records.files import read_file
from highcard_clients.cli.records.places import Place
from highcard_clients.cli.records.printing import print_json_lines


def export_game(place: Place, game: str) -> None:
    view = asyncio.run(place.view(game))
    if not (view.has_ended or view.failure):
        raise Refusal("not_finished", f"game {view.game_id} has not ended, so it has no archive")
    view.note_origin()
    print_json_lines(view.lines, exactly=not sys.stdout.isatty())
    # What a dishonest server sent is evidence, so it is written all the same.
    view.raise_failure()


def import_files(
    files: Sequence[str], db: str | None, keys: Collection[str], max_bytes: int
) -> None:
    logs: dict[str, tuple[str, Log]] = {}
    failures = 0
    for name in files:
        report = audit(read_file(name, max_bytes, parse_archive), keys=keys)
        if not (report.ok and report.log):
            note(f"{name} fails its audit: {report.failure}")
            failures += 1
            continue
        log = report.log
        log.imported = True
        first_name, first = logs.setdefault(log.game.id, (name, log))
        if not _is_same(first.raw(), log.raw()):
            raise _refused(f"{first_name} and {name} are different games with the id {log.game.id}")
    if failures:
        raise _refused("only archives that pass their audit are stored")
    known = asyncio.run(_store(logs, db))
    for game_id, (_, log) in logs.items():
        outcome = "is already here" if game_id in known else "imported"
        result(f"{game_id} {outcome}, signed by {log.seal.key if log.seal else 'nobody'}\n")
    if not keys and len(known) < len(logs):
        note("No key was pinned, so nothing shows whose signature that is; --key HEX checks it.")


async def _store(logs: dict[str, tuple[str, Log]], db: str | None) -> set[str]:
    """Store the games that are new, and return the ids of the others."""
    from highcard.store.opening import open_store

    async with open_store(db, write=True) as store:
        known = await store.fetch(logs)
        for game_id, stored in known.items():
            name, log = logs[game_id]
            if not _is_same(stored.raw, log.raw()):
                raise _refused(
                    f"{name} has the id {game_id}, and the database holds a different game, "
                    "or the same with another seal, under that id"
                )
        await store.add(log for game_id, (_, log) in logs.items() if game_id not in known)
    return set(known)


def _is_same(one: RawLog, other: RawLog) -> bool:
    return one.seal == other.seal and one.rows == other.rows


def _refused(reason: str) -> HighcardError:
    return HighcardError(f"nothing was imported: {reason}")
