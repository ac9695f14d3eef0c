"""`import`."""

import asyncio
from typing import Annotated

import typer

from highcard.services.audit import Audited
from highcard.services.evidence import Evidence
from highcard.services.file_source import FileSource
from highcard.services.importing import import_files
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard_clients.cli.audit_text import rules_unchecked
from highcard_clients.cli.options import (
    PATHS_HELP,
    Db,
    Keys,
    MaxBytes,
    RulesetFiles,
    database_of,
)
from highcard_clients.cli.output import note, result
from highcard_clients.cli.progress import ProgressBar

app = typer.Typer()


@app.command("import")
def import_(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help=f"Any {PATHS_HELP}.")],
    keys: Keys = None,
    rulesets: RulesetFiles = None,
    db: Db = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Audit archives, and store them if all of them pass."""

    def say_why(failed: Audited) -> None:
        with bar.aside():
            note(f"{failed.place} fails its audit: {failed.report.failure}")

    async def run() -> None:
        evidence = Evidence(keys or [], ruleset_files=rulesets or [])
        any_new, without_rules = False, 0
        async for one in import_files(files, database_of(db), evidence, say_why, bar):
            bar.clear()
            if one.lacks:
                note(
                    f"Tournament {one.id} was left out: it lacks game {one.lacks}, which its "
                    "server has withdrawn. A database takes a tournament only with all its games."
                )
                continue
            outcome, seal = "imported" if one.is_new else "is already here", one.fingerprint[1]
            kind = " (a tournament)" if one.kind == "tournament" else ""
            result(f"{one.id}{kind} {outcome}, signed by {seal.key if seal else 'nobody'}\n")
            any_new |= one.is_new
            without_rules += not one.rules_checked
        if without_rules:
            note(rules_unchecked(without_rules))
        if any_new and not keys:
            note(
                "No key was pinned, so nothing shows whose signature that is; --key HEX checks it."
            )

    with FileSource(paths, max_bytes) as files, ProgressBar() as bar:
        asyncio.run(run())
